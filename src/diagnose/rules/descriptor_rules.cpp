#include "diagnose/rules/rules.hpp"

namespace texelscope {

namespace {

void checkFilterOfIntegers(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    if (!filtersIntegers(scenario)) return;
    const ScalarType type = texelOf(scenario).type;
    std::vector fixes{usePointFilter(scenario)};
    const auto offer = [&](Fix fix) {
        const bool wantsFloats = kindOf(scenario.fetch.type) == ChannelKind::Float;
        fixes.insert(wantsFloats ? fixes.end() - 1 : fixes.end(), std::move(fix));
    };
    // Floats that only travel as integers are no fractions of the largest integer.
    const bool holdsFloats = kindOf(scenario.data.type) == ChannelKind::Float;
    if (info(type).normalizable && !holdsFloats) {
        offer(fixBy("Read as normalizedFloat", scenario, [](Scenario& s) {
            s.texture.readMode = ReadMode::NormalizedFloat;
            s.fetch.type = fetchType(ChannelKind::Float, componentsOf(s.fetch.type));
        }));
    }
    if (auto floats = convertToFloats(evidence)) offer(std::move(*floats));
    findings.push_back(
        {FindingId::FilterNeedsFloat, Severity::Error, Verdict::Rejected, FieldId::TextureFilterMode,
         fmt::format(
             "the texture asks for a linear filter, but its {} texels come back as integers. A blend of two "
             "texels is seldom whole, so CUDA filters only results that are floats. {}, or use the point filter",
             keyOf(type),
             info(type).normalizable && !holdsFloats
                 ? fmt::format("Read them as normalizedFloat, which divides them by {}", number(highestOf(type)))
                 : "Store them as floats"),
         fixes});
}

void checkReadAndFilter(const Scenario& scenario, Findings& findings) {
    if (readModeIsInvalid(scenario)) {
        const ScalarType type = texelOf(scenario).type;
        Fix fix =
            fixBy("Read as elementType", scenario, [](Scenario& s) { s.texture.readMode = ReadMode::ElementType; });
        if (kindOf(type) != ChannelKind::Float)
            fix.followUp = "Values then come back as the stored integers; scale them in the kernel.";
        findings.push_back({FindingId::ReadModeInvalid,
                            Severity::Error,
                            Verdict::Rejected,
                            FieldId::TextureReadMode,
                            fmt::format("the read mode is normalizedFloat, but these texels are {}. That mode turns "
                                        "8-bit and 16-bit integers into fractions, and takes nothing else. Read them "
                                        "as elementType",
                                        keyOf(type)),
                            {fix}});
    }
    if (seamlessIsInvalid(scenario)) {
        findings.push_back(
            {FindingId::SeamlessNeedsCubemap,
             Severity::Error,
             Verdict::Rejected,
             FieldId::TextureSeamlessCubemap,
             fmt::format("seamlessCubemap is set, but the resource is {}. The flag joins the faces of a cube, so only "
                         "a cubemap can have it. Clear it",
                         describe(geometryOf(scenario))),
             {fixBy("Clear seamlessCubemap", scenario, [](Scenario& s) { s.texture.seamlessCubemap = false; })}});
    }
    if (scenario.resource.type == ResourceType::Linear && scenario.texture.filterMode == FilterMode::Linear &&
        !filtersIntegers(scenario)) {
        findings.push_back({FindingId::FilterIgnored,
                            Severity::Warning,
                            Verdict::Silent,
                            FieldId::TextureFilterMode,
                            "the linear filter has no effect here. Linear memory is read by a whole index, which gives "
                            "that one texel and never a blend. To blend between texels, copy the data to an array",
                            {usePointFilter(scenario), moveToArray(scenario)}});
    }
}

void checkBorderBleed(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const bool oneDimensional = info(scenario.fetch.function).geometry == Geometry::Array1D;
    if (!oneDimensional || scenario.texture.filterMode != FilterMode::Linear ||
        scenario.texture.addressMode[1] != AddressMode::Border)
        return;
    const Fix fix =
        fixBy("Clamp the unused y axis", scenario, [](Scenario& s) { s.texture.addressMode[1] = AddressMode::Clamp; });
    if (evidence.changedBy(fix.result) == 0) return;
    findings.push_back({FindingId::BorderBleedsInto1D,
                        Severity::Error,
                        Verdict::Silent,
                        FieldId::TextureAddressMode,
                        fmt::format("every value is half texel and half border colour ({}). The hardware holds a 1D "
                                    "array as one row of a 2D one and reads it at y = 0, on the row's edge, where a "
                                    "linear filter blends in the border. Set addressMode[1] to clamp",
                                    number(scenario.texture.borderColor[0].value)),
                        {fix},
                        everySample});
}

void checkMipClamp(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const std::optional<std::size_t> level = info(scenario.fetch.function).position(Role::Lod);
    const Texture& texture = scenario.texture;
    const auto last = static_cast<float>(evidence.plan.levels.size() - 1);
    if (!evidence.knowsFunction() || !info(scenario.fetch.function).choosesLevel() ||
        !(texture.maxMipmapLevelClamp < last))
        return;
    // A clamp above 0 was chosen, so only fetches that the user chose can show it to be too low.
    if (!evidence.userChoseRange() && texture.maxMipmapLevelClamp > 0) return;
    const Fix fix = fixBy(fmt::format("Set maxMipmapLevelClamp to {}", last), scenario,
                          [&](Scenario& s) { s.texture.maxMipmapLevelClamp = last; });
    if (evidence.changedBy(fix.result) == 0) return;
    const double reachable = texture.maxMipmapLevelClamp - texture.mipmapLevelBias;
    std::string message =
        fmt::format("maxMipmapLevelClamp is {}, which holds the fetches back, though the array has levels up to {}",
                    number(texture.maxMipmapLevelClamp.value), last);
    if (evidence.userChoseRange() && level)
        message += fmt::format(" and the fetches ask for up to {}",
                               number(std::ranges::max(evidence.coordinates.axis(*level))));
    message +=
        ". The field caps the level that a fetch may read, and a zeroed descriptor leaves it at 0. Set it to the "
        "last level";
    findings.push_back(
        {FindingId::MipLevelClamped,
         Severity::Warning,
         Verdict::AsTold,
         FieldId::TextureMaxMipmapLevelClamp,
         message,
         {fix},
         [level, reachable](std::size_t k, double value) { return !level || (k == level && value > reachable); }});
}

} // namespace

Fix usePointFilter(const Scenario& scenario) {
    return fixBy("Use the point filter", scenario, [](Scenario& s) { s.texture.filterMode = FilterMode::Point; });
}

void checkDescriptor(const Evidence& evidence, Findings& findings) {
    checkReadAndFilter(evidence.scenario, findings);
    checkFilterOfIntegers(evidence, findings);
    checkBorderBleed(evidence, findings);
    checkMipClamp(evidence, findings);
}

} // namespace texelscope
