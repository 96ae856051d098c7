#include "model/setup.hpp"

#include <ranges>

namespace texelscope {

namespace {

constexpr std::string_view invalidChannel = "cudaErrorInvalidChannelDescriptor";

bool fitsIn(const Extent& size, const Extent& limit) {
    return size[0] <= limit[0] && size[1] <= limit[1] && size[2] <= limit[2];
}

bool isArrayOfBlocks(const Scenario& scenario) {
    return isArray(scenario.resource) && info(writtenChannel(scenario).kind).family == KindFamily::Blocks;
}

std::string_view arrayStatus(const Scenario& scenario, const Plan& plan, const DeviceProfile& device) {
    if (!shapeSuitsFlags(scenario)) return invalidValueStatus;
    if (!storageFormat(plan.channel)) return invalidChannel;
    if (blocksLackRows(scenario)) return invalidValueStatus;
    if (blocksHaveSurfaceFlag(scenario)) return "cudaErrorNotSupported";
    return gatherFlagFits(scenario) && withinSizeLimit(scenario, device) ? successStatus : invalidValueStatus;
}

std::string_view creationStatus(const Scenario& scenario, const Plan& plan, const DeviceProfile& device) {
    if (!storageFormat(plan.channel)) return invalidChannel;
    if (filtersIntegers(scenario)) return "cudaErrorInvalidFilterSetting";
    if (readModeIsInvalid(scenario) || kindRefusesReadMode(scenario)) return "cudaErrorInvalidNormSetting";
    if (seamlessIsInvalid(scenario) || kindNeedsSrgb(scenario) || kindNeedsArray(scenario)) return invalidValueStatus;
    if (isArray(scenario.resource)) return successStatus;
    const bool pitchFits = plan.pitch % device.pitchAlignment == 0 && plan.pitch <= device.maxPitch;
    const bool aligned = plan.offset % device.addressAlignment == 0 && (plan.type == ResourceType::Linear || pitchFits);
    return aligned && withinSizeLimit(scenario, device) ? successStatus : invalidValueStatus;
}

} // namespace

bool shapeSuitsFlags(const Scenario& scenario) {
    const auto [width, height, depth] = scenario.data.size;
    const Resource& resource = scenario.resource;
    if (!isArray(resource)) return true;
    if (resource.cubemap)
        return width == height && depth != 0 && (resource.layered ? depth % facesPerCube == 0 : depth == facesPerCube);
    return resource.layered ? depth != 0 : height != 0 || depth == 0;
}

bool gatherFlagFits(const Scenario& scenario) {
    return !isArray(scenario.resource) || !scenario.resource.textureGather || geometryOf(scenario) == Geometry::Array2D;
}

Extent sizeLimit(const Scenario& scenario, const DeviceProfile& device) {
    const bool mipmapped = scenario.resource.type == ResourceType::MipmappedArray;
    // With this flag, a 1D array has the limit of a mipmapped one, and a narrow 3D array may be no deeper than others.
    const bool forSurfaces = scenario.resource.surfaceLoadStore;
    switch (geometryOf(scenario)) {
    case Geometry::Linear: {
        const auto sizeClass = static_cast<std::size_t>(std::bit_width(storageOf(scenario).blockBytes - 1));
        return {device.linearTexels[std::min(sizeClass, device.linearTexels.size() - 1)], 1, 1};
    }
    case Geometry::Pitched: return device.pitched;
    case Geometry::Array1D: return mipmapped || forSurfaces ? device.mipmapped1D : device.array1D;
    case Geometry::Array2D:
        if (scenario.resource.textureGather) return device.gather;
        return mipmapped ? device.mipmapped2D : device.array2D;
    case Geometry::Array3D:
        return !forSurfaces && fitsIn(scenario.data.size, device.narrow3D) ? device.narrow3D : device.array3D;
    case Geometry::Layered1D: return device.layered1D;
    case Geometry::Layered2D: return device.layered2D;
    case Geometry::Cubemap: return device.cubemap;
    case Geometry::LayeredCubemap: break;
    }
    return device.layeredCubemap;
}

bool withinSizeLimit(const Scenario& scenario, const DeviceProfile& device) {
    return fitsIn(textureLevels(scenario)[0].size, sizeLimit(scenario, device));
}

bool kindNeedsArray(const Scenario& scenario) {
    return info(writtenChannel(scenario).kind).needsArray() && !isArray(scenario.resource);
}

bool blocksLackRows(const Scenario& scenario) { return isArrayOfBlocks(scenario) && scenario.data.size[1] == 0; }

bool blocksHaveSurfaceFlag(const Scenario& scenario) {
    return isArrayOfBlocks(scenario) && scenario.resource.surfaceLoadStore;
}

bool kindRefusesReadMode(const Scenario& scenario) {
    const std::optional<ReadMode> only = readModeOf(writtenChannel(scenario).kind);
    return only && *only != scenario.texture.readMode;
}

bool kindNeedsSrgb(const Scenario& scenario) {
    return info(writtenChannel(scenario).kind).sRGB && !scenario.texture.sRGB;
}

bool filtersIntegers(const Scenario& scenario) {
    return scenario.texture.filterMode == FilterMode::Linear && resultKind(scenario) != ChannelKind::Float;
}

bool readModeIsInvalid(const Scenario& scenario) {
    return scenario.texture.readMode == ReadMode::NormalizedFloat && !info(texelOf(scenario).type).normalizable;
}

bool seamlessIsInvalid(const Scenario& scenario) {
    return scenario.texture.seamlessCubemap && !info(geometryOf(scenario)).cube;
}

CopyFault copyFault(const Plan& plan, const Copy& copy) {
    const auto keyToBlame = [](const TransferFault& fault) {
        switch (fault.kind) {
        case TransferFault::Kind::SplitsBlocks: return CopyFault::SplitsBlocks;
        case TransferFault::Kind::PitchTooShort:
            return fault.end == TransferEnd::Source ? CopyFault::SourcePitch : CopyFault::MemoryPitch;
        case TransferFault::Kind::SliceTooShort: return CopyFault::SourceRows;
        default: return CopyFault::NoRoom;
        }
    };
    const std::vector<TransferFault> faults = judgeTransfer(plan.transferOf(copy)).faults;
    return faults.empty() ? CopyFault::None : std::ranges::min(faults | std::views::transform(keyToBlame));
}

SetupPrediction predictSetup(const Scenario& scenario, const Plan& plan, const DeviceProfile& device) {
    SetupPrediction prediction;
    const auto add = [&](Call call, std::string_view status) {
        call.status = status;
        prediction.calls.push_back(std::move(call));
        return status == successStatus;
    };
    if (!add(allocationCall(plan), plan.isArray() ? arrayStatus(scenario, plan, device) : successStatus))
        return prediction;
    for (const Copy& copy : plan.copies) add(copyCall(plan, copy), judgeTransfer(plan.transferOf(copy)).status);
    prediction.hasTexture = add(creationCall(scenario), creationStatus(scenario, plan, device));
    return prediction;
}

} // namespace texelscope
