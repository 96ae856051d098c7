#include "base/text.hpp"
#include "diagnose/rules/rules.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/edits.hpp"

namespace texelscope {

namespace {

Fix changeResource(std::string label, const Scenario& scenario, ResourceType type) {
    Scenario next = scenario;
    next.resource = {.type = type};
    return {std::move(label), withMatchingFetch(scenario, next)};
}

/// For faces that were stacked into a strip, or whose count is in the wrong place.
std::optional<Fix> reshapedAsCube(const Scenario& scenario) {
    const std::size_t side = scenario.data.size[0];
    const std::size_t texels = texelCount(scenario.data.size);
    const std::size_t cube = saturatingProduct({side, side, facesPerCube});
    if (isCompressed(scenario.data) || texels % cube != 0 || (texels > cube && !scenario.resource.layered))
        return std::nullopt;
    const Extent size{side, side, texels / cube * facesPerCube};
    return fixBy(fmt::format("Set the size to {}", describe(size)), scenario,
                 [&](Scenario& s) { s.data = withLayout(s.data, {.size = size}); });
}

void checkShape(const Scenario& scenario, Findings& findings) {
    const Resource& resource = scenario.resource;
    if (!gatherFlagFits(scenario)) {
        findings.push_back(
            {FindingId::ArrayShapeInvalid,
             Severity::Error,
             Verdict::Rejected,
             FieldId::ResourceTextureGather,
             fmt::format("the array has the flag cudaArrayTextureGather, but it is {}. Only plain 2D arrays can be "
                         "gathered from. Drop the flag",
                         describe(geometryOf(scenario))),
             {fixBy("Drop the gather flag", scenario, [](Scenario& s) { s.resource.textureGather = false; })}});
    }
    if (shapeSuitsFlags(scenario)) return;
    Finding finding{FindingId::ArrayShapeInvalid, Severity::Error, Verdict::Rejected, FieldId::DataSize};
    const std::string size =
        fmt::format("({}, {}, {})", scenario.data.size[0], scenario.data.size[1], scenario.data.size[2]);
    Scenario next = scenario;
    if (resource.cubemap) {
        finding.message =
            fmt::format("the extent {} cannot be a cubemap. A cube has six square faces, so the width and "
                        "height must be equal, and the depth {}. Give the size of one face",
                        size, resource.layered ? "a multiple of 6" : "6");
        if (auto cube = reshapedAsCube(scenario)) finding.fixes.push_back(std::move(*cube));
        next.resource.cubemap = false;
        next.resource.layered = scenario.data.size[2] != 0;
        finding.fixes.push_back({"Drop the cubemap flag", withMatchingFetch(scenario, next)});
    } else if (resource.layered) {
        finding.message = fmt::format("the extent {} gives this layered array no layers. CUDA takes their number from "
                                      "the depth, even for 1D layers, whose height is 0. Put the layer count there",
                                      size);
        const bool rowsAreLayers = info(scenario.fetch.function).geometry == Geometry::Layered1D;
        const auto [width, height, depth] = scenario.data.size;
        next.data =
            withLayout(scenario.data, {.size = rowsAreLayers ? Extent{width, 0, std::max<std::size_t>(height, 1)}
                                                             : Extent{width, height, 1}});
        finding.fixes.push_back(
            {rowsAreLayers ? "Move the layer count from height to depth" : "Set the depth to one layer", next});
    } else {
        finding.message =
            fmt::format("the extent {} has a depth but no height. Only a stack of 1D layers may have that shape. Add "
                        "the flag cudaArrayLayered, or give a height",
                        size);
        next.resource.layered = true;
        finding.fixes.push_back({"Make the array layered", next});
    }
    findings.push_back(std::move(finding));
}

void checkResourceOfKind(const Scenario& scenario, Findings& findings) {
    const KindInfo& kind = info(writtenChannel(scenario).kind);
    const auto add = [&](FindingId id, FieldId field, std::string message, std::vector<Fix> fixes) {
        findings.push_back({id, Severity::Error, Verdict::Rejected, field, std::move(message), std::move(fixes)});
    };
    if (kindNeedsArray(scenario)) {
        std::vector<Fix> fixes;
        if (kind.family == KindFamily::Normalized) {
            const ChannelKind plain = kind.isSigned ? ChannelKind::Signed : ChannelKind::Unsigned;
            fixes.push_back(fixBy(fmt::format("Use the kind {}, which normalizedFloat reads alike", keyOf(plain)),
                                  scenario, [&](Scenario& s) {
                                      s.channel.bits = kind.bits;
                                      s.channel.kind = plain;
                                      s.texture.readMode = ReadMode::NormalizedFloat;
                                  }));
        }
        fixes.push_back(changeResource("Use an array", scenario, ResourceType::Array));
        add(FindingId::ChannelInvalid, FieldId::ResourceType,
            fmt::format(
                "the channel has the kind {}, but the resource is {}. CUDA takes that kind only in arrays. Copy "
                "the data to an array",
                kind.key, describe(geometryOf(scenario))),
            fixes);
    }
    if (blocksLackRows(scenario) && shapeSuitsFlags(scenario)) {
        Scenario next = scenario;
        next.data = withLayout(scenario.data, {.size = Extent{scenario.data.size[0], 1, scenario.data.size[2]}});
        add(FindingId::ArrayShapeInvalid, FieldId::DataSize,
            fmt::format("{} blocks are squares of 4 x 4 texels, so their array needs a height, but this is {}. Give it "
                        "a height of at least 1",
                        kind.key, describe(geometryOf(scenario))),
            {{"Set the height to 1", withMatchingFetch(scenario, next)}});
    }
    if (blocksHaveSurfaceFlag(scenario)) {
        add(FindingId::ArrayShapeInvalid, FieldId::ResourceSurfaceLoadStore,
            fmt::format("a surface reads and writes single texels, which {} blocks do not have, so their array cannot "
                        "take cudaArraySurfaceLoadStore. Drop the flag",
                        kind.key),
            {fixBy("Drop the surface flag", scenario, [](Scenario& s) { s.resource.surfaceLoadStore = false; })});
    }
}

void checkSize(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    if (withinSizeLimit(scenario, evidence.device)) return;
    const Extent size = evidence.plan.levels[0].size;
    const Extent limit = sizeLimit(scenario, evidence.device);
    std::size_t axis = 0;
    while (size[axis] <= limit[axis]) ++axis;
    const std::array<std::string_view, 3> sides{"width", "height", scenario.resource.layered ? "layer count" : "depth"};
    const Geometry geometry = geometryOf(scenario);
    std::vector<Fix> fixes;
    if (geometry == Geometry::Array1D)
        fixes.push_back(changeResource("Use linear memory and tex1Dfetch", scenario, ResourceType::Linear));
    if (geometry == Geometry::Pitched || (geometry == Geometry::Array2D && scenario.resource != Resource{})) {
        fixes.push_back(changeResource("Use a plain 2D array", scenario, ResourceType::Array));
    }
    if (geometry == Geometry::Layered1D || geometry == Geometry::Layered2D)
        fixes.push_back({"Use a 3D array", withLayers(scenario, false)});
    if (geometry == Geometry::Array3D) fixes.push_back({"Use layers", withLayers(scenario, true)});
    findings.push_back({FindingId::SizeOverLimit, Severity::Error, Verdict::Rejected, FieldId::DataSize,
                        fmt::format("the {} {} is over the limit of {} for {} on {}. Each kind of resource has its own "
                                    "limits. Use a kind that allows this size, or split the data into several textures",
                                    sides[axis], size[axis], limit[axis], describe(geometry), evidence.device.name),
                        fixes});
}

void checkAlignment(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    const Plan& plan = evidence.plan;
    const DeviceProfile& device = evidence.device;
    if (plan.offset % device.addressAlignment != 0) {
        const std::size_t aligned = roundUp(plan.offset, device.addressAlignment);
        findings.push_back(
            {FindingId::PointerMisaligned,
             Severity::Error,
             Verdict::Rejected,
             FieldId::ResourceOffsetInBytes,
             fmt::format("the texture starts {} bytes into the allocation. Its address must be a multiple of "
                         "{}, so it cannot start at just any element. Move the data (the next offset that "
                         "works is {}), or start at the allocation and add the offset to each fetch",
                         plan.offset, device.addressAlignment, aligned),
             {fixBy(fmt::format("Put the data at offset {}", aligned), scenario,
                    [&](Scenario& s) { s.resource.offsetInBytes = aligned; }),
              fixBy("Start at the allocation's own address", scenario,
                    [](Scenario& s) { s.resource.offsetInBytes = 0; })}});
    }
    if (plan.type != ResourceType::Pitch2D || !scenario.resource.pitchInBytes) return;
    const std::size_t enough = roundUp(
        plan.pitch > device.maxPitch ? plan.rowBytes : std::max(plan.pitch, plan.rowBytes), device.pitchAlignment);
    const std::vector fixes{
        fixBy(fmt::format("Pad rows to a pitch of {}", enough), scenario,
              [&](Scenario& s) { s.resource.pitchInBytes = enough; }),
        fixBy("Let cudaMallocPitch choose", scenario, [](Scenario& s) { s.resource.pitchInBytes.reset(); })};
    const auto add = [&](FindingId id, std::string message) {
        findings.push_back(
            {id, Severity::Error, Verdict::Rejected, FieldId::ResourcePitchInBytes, std::move(message), fixes});
    };
    // Where the copy has another pitch, CUDA takes a short one here.
    if (plan.pitch < plan.rowBytes && plan.copies[0].dstPitch == plan.pitch &&
        copyFault(plan, plan.copies[0]) == CopyFault::MemoryPitch) {
        add(FindingId::PitchMisaligned,
            fmt::format("pitch {} is less than a row's {} bytes{}. The pitch is the distance in bytes from one row to "
                        "the next, so "
                        "the rows would overlap. The first that works is {}",
                        plan.pitch, plan.rowBytes,
                        plan.pitch == plan.levels[0].size[0] ? ": it counts texels where bytes are wanted" : "",
                        enough));
    } else if (plan.pitch % device.pitchAlignment != 0) {
        add(FindingId::PitchMisaligned,
            fmt::format("pitch {} is not a multiple of {}; the next that works is {}. Each row of "
                        "a texture must start at an aligned address. Pad the rows, or let "
                        "cudaMallocPitch choose",
                        plan.pitch, device.pitchAlignment, enough));
    }
    if (plan.pitch > device.maxPitch)
        add(FindingId::SizeOverLimit,
            fmt::format("pitch {} is over the limit of {} on {}. Pad the rows less, or use an array", plan.pitch,
                        device.maxPitch, device.name));
}

void checkSizeInBytes(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    const Plan& plan = evidence.plan;
    if (plan.type != ResourceType::Linear || plan.sizeInBytes == plan.rowBytes) return;
    const std::size_t held = heldSize(scenario)[0];
    const std::size_t covered = plan.levels[0].size[0];
    const AffectedArgument between = [from = static_cast<double>(std::min(held, covered)),
                                      to = static_cast<double>(std::max(held, covered))](std::size_t k, double index) {
        return k == 0 && index >= from && index < to;
    };
    const bool reached =
        evidence.userChoseRange() &&
        std::ranges::any_of(evidence.coordinates.axis(0), [&](double index) { return between(0, index); });
    const bool countsElements = plan.sizeInBytes == held;
    // A texture over the first part of a buffer is sound, while the fetches stay in that part.
    const bool mayBeMeant = plan.sizeInBytes < plan.rowBytes && plan.sizeInBytes != 0 && !countsElements && !reached;
    if (mayBeMeant && evidence.userChoseRange()) return;
    const Severity unreached = mayBeMeant ? Severity::Note : Severity::Warning;
    std::string message = fmt::format("sizeInBytes is {}, but the {} take {} bytes", plan.sizeInBytes,
                                      counted(held, "element"), plan.rowBytes);
    if (countsElements) message += ": it counts elements where bytes are wanted";
    if (plan.sizeInBytes > plan.rowBytes || hasNoEnd(scenario))
        message += fmt::format(". CUDA does not check this, so an index from {} on reads outside the buffer. That is "
                               "undefined in a real program, and 0 here",
                               held);
    else if (covered < held)
        message +=
            fmt::format(". The texture ends after {}, and every later index reads 0", counted(covered, "element"));
    message += ". Give the size of the data in bytes";
    findings.push_back({FindingId::SizeInBytesMismatch,
                        reached ? Severity::Error : unreached,
                        Verdict::Silent,
                        FieldId::ResourceSizeInBytes,
                        message,
                        {fixBy(fmt::format("Set sizeInBytes to the whole buffer, {}", plan.rowBytes), scenario,
                               [](Scenario& s) { s.resource.sizeInBytes.reset(); })},
                        between});
}

} // namespace

Fix moveToArray(const Scenario& scenario) {
    Scenario flat = scenario;
    flat.data = withLayout(scenario.data, {.size = Extent{texelCount(scenario.data.size), 0, 0}});
    return changeResource("Use a 1D array", flat, ResourceType::Array);
}

void checkResource(const Evidence& evidence, Findings& findings) {
    checkSizeInBytes(evidence, findings);
    checkShape(evidence.scenario, findings);
    checkResourceOfKind(evidence.scenario, findings);
    if (shapeSuitsFlags(evidence.scenario)) checkSize(evidence, findings);
    if (!isArray(evidence.scenario.resource)) checkAlignment(evidence, findings);
}

} // namespace texelscope
