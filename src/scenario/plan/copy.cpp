#include "scenario/plan/copy.hpp"

#include <algorithm>

namespace texelscope {
namespace {

Extent hostOriginOf(const Scenario& scenario) {
    return scenario.resource.type == ResourceType::Linear ? Extent{} : scenario.upload.hostOrigin;
}

} // namespace

std::string_view nameOf(CopyCall call) {
    constexpr auto names = std::to_array<std::string_view>(
        {"cudaMemcpy3D", "cudaMemcpy2DToArray", "cudaMemcpyToArray", "cudaMemcpy2D", "cudaMemcpy"});
    return names[static_cast<std::size_t>(call)];
}

HostRows hostRowsOf(const Scenario& scenario) {
    const StorageFormat storage = storageOf(scenario);
    const Extent size = heldSize(scenario);
    const Extent origin = hostOriginOf(scenario);
    const std::size_t left = saturatingProduct({origin[0], storage.blockBytes});
    const bool hasRows = scenario.resource.type != ResourceType::Linear;
    const std::size_t pitch =
        std::max(hasRows ? scenario.upload.hostPitch.value_or(0) : 0, left + storage.rowBytes(size[0]));
    const std::size_t rows = origin[1] + storage.rows(size[1]);
    return {.first = left + saturatingProduct({origin[2] * rows + origin[1], pitch}),
            .pitch = pitch,
            .rows = rows,
            .end = saturatingProduct({pitch, rows, origin[2] + size[2]})};
}

bool methodSuits(const Scenario& scenario) {
    const CopyMethod method = scenario.upload.method;
    return method == CopyMethod::Whole || isArray(scenario.resource) != (method == CopyMethod::Flat);
}

CopyCall copyCallOf(const Scenario& scenario) {
    const CopyMethod method = scenario.upload.method;
    if (!isArray(scenario.resource))
        return scenario.resource.type == ResourceType::Linear || method == CopyMethod::Flat ? CopyCall::Memcpy
                                                                                            : CopyCall::Memcpy2D;
    if (method == CopyMethod::Rows) return CopyCall::Memcpy2DToArray;
    return method == CopyMethod::Legacy ? CopyCall::MemcpyToArray : CopyCall::Memcpy3D;
}

std::size_t texturePitch(const Scenario& scenario, const DeviceProfile& device) {
    const std::size_t rowBytes = storageOf(scenario).rowBytes(heldSize(scenario)[0]);
    if (scenario.resource.type != ResourceType::Pitch2D) return rowBytes;
    return scenario.resource.pitchInBytes.value_or(roundUp(rowBytes, device.allocationPitch));
}

Copy rightCopy(const Scenario& scenario, const DeviceProfile& device) {
    const StorageFormat storage = storageOf(scenario);
    const HostRows host = hostRowsOf(scenario);
    const Extent size = heldSize(scenario);
    Copy copy{.call = copyCallOf(scenario),
              .srcPitch = host.pitch,
              .srcRows = host.rows,
              .srcPos = hostOriginOf(scenario),
              .extent = size};
    if (copy.call == CopyCall::Memcpy3D) {
        if (scenario.upload.method == CopyMethod::PerSlice) copy.extent[2] = 1;
        return copy;
    }
    copy.srcPos[0] = saturatingProduct({copy.srcPos[0], storage.blockBytes});
    copy.extent = copiesRows(copy.call) ? Extent{storage.rowBytes(size[0]), storage.rows(size[1]), 1}
                                        : Extent{storage.bytes(size), 1, 1};
    if (!isArray(scenario.resource)) copy.dstPitch = texturePitch(scenario, device);
    return copy;
}

Copy statedCopy(const Scenario& scenario, const DeviceProfile& device) {
    const Upload& upload = scenario.upload;
    Copy copy = rightCopy(scenario, device);
    if (copy.call == CopyCall::MemcpyToArray) return copy;
    copy.dstPos = upload.dstPos;
    copy.srcPos = upload.srcPos.value_or(copy.srcPos);
    copy.extent = upload.extent.value_or(copy.extent);
    if (copiesRows(copy.call)) copy.srcPitch = upload.srcPitch.value_or(copy.srcPitch);
    else copy.extent = {saturatingProduct({copy.extent[0], copy.extent[1], copy.extent[2]}), 1, 1};
    if (copy.call == CopyCall::Memcpy2D) copy.dstPitch = upload.dstPitch.value_or(copy.dstPitch);
    if (copy.call == CopyCall::Memcpy3D) {
        copy.srcRows = upload.srcRows.value_or(copy.srcRows);
    } else {
        copy.extent[2] = 1;
        copy.dstPos[2] = 0;
    }
    return copy;
}

std::size_t SourceBox::end() const {
    if (empty()) return 0;
    return std::min(first + saturatingProduct({slices - 1, slicePitch}) + saturatingProduct({rows - 1, pitch}) +
                        rowBytes,
                    tooLarge);
}

SourceBox sourceOf(const Copy& copy, const StorageFormat& storage) {
    SourceBox box{.pitch = copy.srcPitch, .rowBytes = copy.extent[0], .rows = copy.extent[1], .slices = copy.extent[2]};
    std::size_t left = copy.srcPos[0];
    std::size_t rowsApart = copy.srcRows;
    if (copy.call == CopyCall::Memcpy3D) {
        box.rowBytes = storage.rowBytes(copy.extent[0]);
        box.rows = storage.rows(copy.extent[1]);
        // CUDA's documents say that this x counts bytes, but the runtime scales it by the array's element.
        left = saturatingProduct({left, storage.blockBytes});
        // The driver takes a 0 to mean "just enough".
        if (box.pitch == 0) box.pitch = left + box.rowBytes;
        if (rowsApart == 0) rowsApart = copy.srcPos[1] + box.rows;
    }
    box.slicePitch = saturatingProduct({box.pitch, rowsApart});
    box.first = copy.hostOffset + left + saturatingProduct({copy.srcPos[1], box.pitch}) +
                saturatingProduct({copy.srcPos[2], box.slicePitch});
    return box;
}

Extent landingOf(const Copy& copy, const StorageFormat& storage) {
    if (copy.call != CopyCall::Memcpy3D) return copy.dstPos;
    return {copy.dstPos[0] / storage.blockSide * storage.blockBytes, copy.dstPos[1] / storage.blockSide,
            copy.dstPos[2]};
}

} // namespace texelscope
