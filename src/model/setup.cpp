#include "model/setup.hpp"

namespace texelscope {

namespace {

constexpr std::string_view invalidValue = "cudaErrorInvalidValue";
constexpr std::string_view invalidChannel = "cudaErrorInvalidChannelDescriptor";
constexpr std::string_view invalidPitch = "cudaErrorInvalidPitchValue";

bool fitsIn(const Extent& size, const Extent& limit) {
    return size[0] <= limit[0] && size[1] <= limit[1] && size[2] <= limit[2];
}

bool isArrayOfBlocks(const Scenario& scenario) {
    return isArray(scenario.resource) && info(writtenChannel(scenario).kind).family == KindFamily::Blocks;
}

std::string_view arrayStatus(const Scenario& scenario, const Plan& plan, const DeviceProfile& device) {
    if (!shapeSuitsFlags(scenario)) return invalidValue;
    if (!storageFormat(plan.channel)) return invalidChannel;
    if (blocksLackRows(scenario)) return invalidValue;
    if (blocksHaveSurfaceFlag(scenario)) return "cudaErrorNotSupported";
    return gatherFlagFits(scenario) && withinSizeLimit(scenario, device) ? successStatus : invalidValue;
}

std::string_view copyStatus(const Plan& plan, const Copy& copy) {
    if (copyFault(plan, copy) == CopyFault::None) return successStatus;
    // The runtime's own check compares the pitch with the width, even where that counts texels. The driver finds the
    // rest.
    const auto [width, height, depth] = copy.extent;
    const std::size_t pitch = copy.call == CopyCall::Memcpy2D ? std::min(copy.srcPitch, copy.dstPitch) : copy.srcPitch;
    const bool blamesPitch =
        (height > 1 || depth > 1) && (pitch < width || (depth > 1 && copy.srcRows < plan.storage.rows(height)));
    return blamesPitch ? invalidPitch : invalidValue;
}

std::string_view creationStatus(const Scenario& scenario, const Plan& plan, const DeviceProfile& device) {
    if (!storageFormat(plan.channel)) return invalidChannel;
    if (filtersIntegers(scenario)) return "cudaErrorInvalidFilterSetting";
    if (readModeIsInvalid(scenario) || kindRefusesReadMode(scenario)) return "cudaErrorInvalidNormSetting";
    if (seamlessIsInvalid(scenario) || kindNeedsSrgb(scenario) || kindNeedsArray(scenario)) return invalidValue;
    if (isArray(scenario.resource)) return successStatus;
    const bool pitchFits = plan.pitch % device.pitchAlignment == 0 && plan.pitch <= device.maxPitch;
    const bool aligned = plan.offset % device.addressAlignment == 0 && (plan.type == ResourceType::Linear || pitchFits);
    return aligned && withinSizeLimit(scenario, device) ? successStatus : invalidValue;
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
    const SourceBox box = sourceOf(copy, plan.storage);
    if (box.empty()) return CopyFault::None;
    if (!plan.hasRoomFor(copy)) return CopyFault::NoRoom;
    if (!copiesRows(copy.call)) return CopyFault::None;
    const std::size_t blockBytes = plan.storage.blockBytes;
    if (copy.call == CopyCall::Memcpy2DToArray && plan.storage.blockSide > 1 &&
        (copy.dstPos[0] % blockBytes != 0 || box.rowBytes % blockBytes != 0))
        return CopyFault::SplitsBlocks;
    // A single row or slice needs no distance to the next, so that may be 0.
    const auto tooShort = [](std::size_t stated, std::size_t needed, bool single) {
        return stated < needed && (stated != 0 || !single);
    };
    const bool oneRow = copy.extent[1] == 1 && box.slices == 1;
    const bool box3D = copy.call == CopyCall::Memcpy3D;
    if (tooShort(copy.srcPitch, (box3D ? copy.srcPos[0] * blockBytes : 0) + box.rowBytes, oneRow))
        return CopyFault::SourcePitch;
    if (box3D && tooShort(copy.srcRows, copy.srcPos[1] + box.rows, box.slices == 1)) return CopyFault::SourceRows;
    return copy.call == CopyCall::Memcpy2D && tooShort(copy.dstPitch, box.rowBytes, oneRow) ? CopyFault::MemoryPitch
                                                                                            : CopyFault::None;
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
    for (const Copy& copy : plan.copies) add(copyCall(plan, copy), copyStatus(plan, copy));
    prediction.hasTexture = add(creationCall(scenario), creationStatus(scenario, plan, device));
    return prediction;
}

} // namespace texelscope
