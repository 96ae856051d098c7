#include "diagnose/rules/rules.hpp"
#include "scenario/edits/edits.hpp"

namespace texelscope {

namespace {

Fix useFunction(const Scenario& scenario, Function function) {
    return {fmt::format("Use {}", keyOf(function)), withFunction(scenario, function)};
}

/// The function for this shape of resource that chooses its level as the user's does.
Function suitableFunction(const Scenario& scenario) {
    const bool mipmapped = scenario.resource.type == ResourceType::MipmappedArray;
    const FunctionInfo& function = info(scenario.fetch.function);
    // Anisotropy puts gradients to use even on a single level.
    if (mipmapped || spreadsFetches(scenario)) return functionLike(geometryOf(scenario), function);
    return functionFor(geometryOf(scenario), false);
}

/// The other cure: keep the function and change the resource.
std::optional<Fix> resourceFor(const Scenario& scenario) {
    const FunctionInfo& function = info(scenario.fetch.function);
    const Geometry geometry = geometryOf(scenario);
    const auto editIf = [&](bool possible, const char* label, Resource resource) -> std::optional<Fix> {
        if (!possible) return std::nullopt;
        return fixBy(label, scenario, [&](Scenario& s) { s.resource = resource; });
    };
    // Mip levels would be new data, which no fix invents.
    if (function.choosesLevel()) return std::nullopt;
    if (function.gathers)
        return editIf(!info(geometry).hasSlices, "Use an array with the gather flag", {.textureGather = true});
    switch (function.geometry) {
    case Geometry::Linear: return editIf(true, "Use linear memory", {.type = ResourceType::Linear});
    case Geometry::Array1D: return geometry == Geometry::Linear ? std::optional(moveToArray(scenario)) : std::nullopt;
    case Geometry::Array2D:
        return editIf(geometry == Geometry::Linear && scenario.data.size[1] != 0, "Use pitched memory",
                      {.type = ResourceType::Pitch2D});
    case Geometry::Array3D: return editIf(scenario.data.size[2] != 0, "Use a 3D array", {});
    case Geometry::Layered2D: return editIf(geometry == Geometry::Array3D, "Make the array layered", {.layered = true});
    case Geometry::Cubemap: return editIf(true, "Make the array a cubemap", {.cubemap = true});
    default: return std::nullopt;
    }
}

std::string whatHappensInstead(const Scenario& scenario) {
    const FunctionInfo& function = info(scenario.fetch.function);
    if (function.takes(Role::Lod) && scenario.resource.type != ResourceType::MipmappedArray)
        return "there are no mip levels, so the level is ignored";
    if (function.takesGradients() && scenario.resource.type != ResourceType::MipmappedArray &&
        !spreadsFetches(scenario))
        return "there are no mip levels, so the gradients are ignored";
    if (scenario.resource.layered && !function.takes(Role::Layer)) return "only layer 0 is ever read";
    if (function.takes(Role::Layer) && !scenario.resource.layered)
        return "there are no layers, so the layer is ignored";
    if (!function.takes(Role::Y) && heldSize(scenario)[1] > 1)
        return "it reads at y = 0, so it never gets past the first row";
    return "CUDA does not promise that it works, as it happens to on the measured hardware";
}

/// Pairs that CUDA does not document, but that programs use and that read just what they say.
bool isSoundHabit(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    const FunctionInfo& function = info(scenario.fetch.function);
    const Geometry geometry = geometryOf(scenario);
    const bool oneRow = heldSize(scenario)[1] == 1;
    const bool readsItsRow =
        (function.geometry == Geometry::Array1D && info(geometry).fetchedAs == Geometry::Array2D) ||
        (function.geometry == Geometry::Layered1D && geometry == Geometry::Layered2D);
    const bool suitsShape = function.geometry == info(geometry).fetchedAs || (oneRow && readsItsRow);
    if (!suitsShape || function.gathers || !canRead(function.id, geometry)) return false;
    if (!function.choosesLevel() || scenario.resource.type == ResourceType::MipmappedArray) return true;
    const auto level = function.position(Role::Lod);
    return level && std::ranges::all_of(evidence.coordinates.axis(*level), [](double v) { return v == 0; });
}

void checkFunction(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    const Function function = scenario.fetch.function;
    const Geometry geometry = geometryOf(scenario);
    const bool gathers = info(function).gathers && geometry == Geometry::Array2D;
    if (function == suitableFunction(scenario) || (gathers && scenario.resource.textureGather) ||
        isSoundHabit(evidence))
        return;

    Finding finding{FindingId::FetchFunctionMismatch,
                    Severity::Warning,
                    Verdict::Silent,
                    FieldId::FetchFunction,
                    "",
                    {useFunction(scenario, suitableFunction(scenario))},
                    everySample};
    if (const auto other = resourceFor(scenario))
        finding.fixes.insert(info(function).gathers ? finding.fixes.begin() : finding.fixes.end(), *other);
    if (!canRead(function, geometry)) {
        finding.severity = Severity::Error;
        finding.message =
            fmt::format("{} cannot read {}, so every fetch returns 0, with no error. Each kind of resource "
                        "has its own fetch function, and nothing checks that the two match. Read this one "
                        "with {}, or change the resource to suit the function",
                        keyOf(function), describe(geometry), keyOf(suitableFunction(scenario)));
    } else {
        finding.message = fmt::format(
            "{} is not meant for {}{}. No call fails, but {}. {}", keyOf(function), describe(geometry),
            gathers ? " made without cudaArrayTextureGather" : "", whatHappensInstead(scenario),
            gathers ? "Give the array that flag" : fmt::format("Read it with {}", keyOf(suitableFunction(scenario))));
    }
    findings.push_back(std::move(finding));
}

/// A fetched word that the fetch type turns into another number.
std::string misreadExample(const Evidence& evidence, ChannelKind real, ChannelKind asked) {
    const FetchType type = evidence.scenario.fetch.type;
    if (!evidence.knowsCoordinates() || (real == asked && !isNarrow(type))) return {};
    for (const Words& words : evidence.results()) {
        for (const std::uint32_t word : std::span(words).first(componentsOf(type))) {
            if (wordValue(real, word) != wordValue(asked, narrowed(type, word)))
                return fmt::format(": {} comes back as {}", number(wordValue(real, word)),
                                   number(wordValue(asked, narrowed(type, word))));
        }
    }
    return {};
}

void checkType(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    const TexelFormat format = texelOf(scenario);
    if (!info(format.type).inTextures) return;
    const ChannelKind real = resultKind(scenario);
    const ChannelKind asked = kindOf(scenario.fetch.type);
    const std::size_t components = componentsOf(scenario.fetch.type);
    const bool gathers = info(scenario.fetch.function).gathers;
    const auto fetchAs = [&](FetchType type) {
        return fixBy(fmt::format("Fetch as {}", keyOf(type)), scenario, [&](Scenario& s) { s.fetch.type = type; });
    };
    const auto add = [&](Severity severity, FieldId field, std::string message, std::vector<Fix> fixes) {
        findings.push_back({FindingId::FetchTypeMismatch, severity, Verdict::Silent, field, std::move(message),
                            std::move(fixes), everySample});
    };
    const std::size_t width = gathers ? 4 : std::min(components, format.channels);
    const std::string example = misreadExample(evidence, real, asked);
    const bool narrowIntegers = isNarrow(scenario.fetch.type) && real != ChannelKind::Float;
    const auto rightType = [&](std::size_t count) {
        return narrowIntegers ? typeHolding(format.type, count) : fetchType(real, count);
    };
    const std::size_t keptBytes = bytesOf(scalarOf(scenario.fetch.type));
    if (narrowIntegers && keptBytes < bytesOf(format.type)) {
        add(example.empty() ? Severity::Warning : Severity::Error, FieldId::FetchType,
            fmt::format("{} keeps only the low {} bits of these {} texels{}. Fetch them as a type that is wide enough",
                        keyOf(scenario.fetch.type), 8 * keptBytes, keyOf(format.type),
                        example.empty() ? ", so a larger value would come back wrong" : example),
            {fetchAs(rightType(width))});
    } else if ((real == ChannelKind::Float) != (asked == ChannelKind::Float) || !example.empty()) {
        std::vector fixes{fetchAs(rightType(width))};
        // Halves under an integer descriptor are no fractions of the largest integer.
        if (scenario.data.type == ScalarType::Float16 && real != ChannelKind::Float) {
            if (auto halves = convertToFloats(evidence)) fixes.insert(fixes.begin(), std::move(*halves));
        } else if (info(format.type).normalizable && (real == ChannelKind::Float || asked == ChannelKind::Float)) {
            const ReadMode other = asked == ChannelKind::Float ? ReadMode::NormalizedFloat : ReadMode::ElementType;
            const Fix reread = fixBy(fmt::format("Read as {}", keyOf(other)), scenario,
                                     [&](Scenario& s) { s.texture.readMode = other; });
            fixes.insert(asked == ChannelKind::Float ? fixes.begin() : fixes.end(), reread);
        }
        add(Severity::Error, FieldId::FetchType,
            fmt::format("this texture returns {} values, but they are fetched as {}. The type in angle brackets "
                        "converts nothing, so the bits are reinterpreted{}. Fetch the type that the texture returns, "
                        "and convert afterwards",
                        real == ChannelKind::Float ? "float" : fmt::format("{} integer", keyOf(real)),
                        keyOf(scenario.fetch.type), example),
            fixes);
    } else if (gathers && static_cast<std::size_t>(scenario.fetch.component) >= format.channels) {
        add(Severity::Error, FieldId::FetchComponent,
            fmt::format("component {} does not exist in a texture of {}, so it reads {}. Components count "
                        "from 0: gather one that the texels have",
                        scenario.fetch.component, describe(storageOf(scenario)),
                        channelCodec(scenario, static_cast<std::size_t>(scenario.fetch.component)).alwaysOne ? 1 : 0),
            {fixBy("Gather component 0", scenario, [](Scenario& s) { s.fetch.component = 0; })});
    } else if (!gathers && !channelCodec(scenario, 3).alwaysOne &&
               components > roundUp(format.channels, format.channels == 3 ? 4 : 1)) {
        add(Severity::Warning, FieldId::FetchType,
            fmt::format("{} asks for {} channels of a texture that has {}. The missing ones read 0, alpha too. Fetch "
                        "only as many as there are",
                        keyOf(scenario.fetch.type), components, format.channels),
            {fetchAs(rightType(format.channels))});
    }
}

} // namespace

void checkFetch(const Evidence& evidence, Findings& findings) {
    if (!evidence.knowsFunction()) return;
    checkFunction(evidence, findings);
    checkType(evidence, findings);
}

} // namespace texelscope
