#include "scenario/plan/plan.hpp"

#include "scenario/data/host_data.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

void planCopies(const Scenario& scenario, const DeviceProfile& device, Plan& plan) {
    Copy copy = statedCopy(scenario, device);
    const bool perSlice = copy.call == CopyCall::Memcpy3D && scenario.upload.method == CopyMethod::PerSlice;
    // More slices than any array has: the allocation fails, and no copy is made.
    const std::size_t repeats = perSlice ? std::min<std::size_t>(plan.levels[0].size[2], 32768) : 1;
    for (std::size_t slice = 0; slice < repeats; ++slice) {
        plan.copies.push_back(copy);
        copy.hostOffset += saturatingProduct({plan.hostRows.pitch, plan.hostRows.rows});
        copy.dstPos[2] += scenario.upload.dstStep;
    }
    for (std::size_t level = 1; level < plan.levels.size(); ++level) {
        Copy& next = plan.copies.emplace_back(plan.plainCopy(level));
        next.hostOffset += plan.hostRows.end - plan.storage.bytes(plan.levels[0].size);
    }
    for (const Copy& each : plan.copies) {
        // A copy that is too large is refused before it reads anything.
        if (plan.hasRoomFor(each)) plan.readBytes = std::max(plan.readBytes, sourceOf(each, plan.storage).end());
    }
}

void planMemory(const Scenario& scenario, const DeviceProfile& device, Plan& plan) {
    const Resource& resource = scenario.resource;
    const Extent size = heldSize(scenario);
    const bool pitched = resource.type == ResourceType::Pitch2D;
    plan.offset = resource.offsetInBytes;
    plan.rowBytes = plan.storage.rowBytes(size[0]);
    plan.sizeInBytes = pitched ? 0 : resource.sizeInBytes.value_or(plan.rowBytes);
    plan.pitch = texturePitch(scenario, device);
    const std::size_t copyPitch = statedCopy(scenario, device).dstPitch;
    plan.ownPitch = !pitched || resource.pitchInBytes || plan.offset != 0 || copyPitch > plan.pitch;
    // There is room for all that the texture can reach, so that no fetch leaves the allocation.
    plan.allocatedBytes =
        plan.offset + saturatingProduct({std::max({plan.pitch, plan.rowBytes, copyPitch, plan.sizeInBytes}), size[1]});
}

/// Level 0 goes where its rows really lie, and the other levels follow it.
Bytes withPadding(const Plan& plan, const Buffer& packed) {
    Bytes whole = packed.copy();
    whole.resize(plan.packedBytes());
    Bytes padded(plan.readBytes);
    const SourceBox level0 = sourceOf(plan.plainCopy(0), plan.storage);
    for (std::size_t z = 0; z < level0.slices; ++z) {
        for (std::size_t y = 0; y < level0.rows; ++y) {
            std::copy_n(&whole[z * level0.slicePitch + y * level0.pitch], level0.rowBytes,
                        &padded[plan.hostRows.first + (z * plan.hostRows.rows + y) * plan.hostRows.pitch]);
        }
    }
    std::ranges::copy(std::span(whole).subspan(level0.end()), std::span(padded).subspan(plan.hostRows.end).begin());
    return padded;
}

} // namespace

std::size_t Plan::packedBytes() const { return bytesOfLevels(storage, levels); }

Transfer Plan::transferOf(const Copy& copy) const {
    Transfer transfer{.shape = copiesRows(copy.call) ? TransferShape::Rows : TransferShape::Flat,
                      .stated = copy.extent,
                      .box = copy.extent,
                      .from = TransferSide{.pitch = copy.srcPitch}};
    if (isArray()) {
        transfer.to = arraySide(storage, levels[copy.level].size, landingOf(copy, storage));
    } else {
        const std::size_t skipped = std::min(allocatedBytes, offset + memoryOffset(copy));
        transfer.to = {.kind = MemoryKind::Device, .pitch = copy.dstPitch, .bytesLeft = allocatedBytes - skipped};
    }
    if (copy.call != CopyCall::Memcpy3D) return transfer;
    transfer.shape = TransferShape::Slices;
    transfer.from->rowsInSlice = copy.srcRows;
    transfer.from->position = copy.srcPos;
    countInTexels(transfer, storage);
    return transfer;
}

bool Plan::hasRoomFor(const Copy& copy) const {
    return std::ranges::none_of(judgeTransfer(transferOf(copy)).faults, &TransferFault::lacksRoom);
}

Copy Plan::plainCopy(std::size_t level) const {
    const Extent& size = levels[level].size;
    return {.level = level,
            .hostOffset = bytesOfLevels(storage, std::span(levels).first(level)),
            .srcPitch = storage.rowBytes(size[0]),
            .srcRows = storage.rows(size[1]),
            .extent = size};
}

Plan planFor(const Scenario& scenario, const DeviceProfile& device) {
    const Resource& resource = scenario.resource;
    Plan plan{.type = resource.type,
              .channel = givenChannel(scenario),
              .storage = storageOf(scenario),
              .levels = textureLevels(scenario),
              .hostBytes = bytesOfLevels(hostStorage(scenario.data), hostLevels(scenario))};
    plan.hostRows = hostRowsOf(scenario);
    const std::size_t padding = plan.hostRows.end - plan.storage.bytes(heldSize(scenario));
    plan.padsHost = padding != 0;
    plan.readBytes = std::min(plan.packedBytes() + padding, tooLarge);
    if (isArray(resource)) {
        plan.extent = scenario.data.size;
        plan.flags = (resource.layered ? 1U : 0U) | (resource.surfaceLoadStore ? 2U : 0U) |
                     (resource.cubemap ? 4U : 0U) | (resource.textureGather ? 8U : 0U);
        plan.requestedLevels = resource.type == ResourceType::MipmappedArray ? resource.levels : 1;
    } else {
        planMemory(scenario, device, plan);
    }
    planCopies(scenario, device, plan);
    plan.fillsEverything =
        scenario.upload == Upload{} && plan.pitch >= plan.rowBytes && plan.sizeInBytes <= plan.rowBytes;
    return plan;
}

Buffer stagedBytes(const Scenario& scenario, const Plan& plan) {
    Buffer host = hostBytes(scenario);
    if (!plan.padsHost && host.size() >= plan.readBytes) return host;
    checkDataBytes(plan.readBytes, "the upload");
    if (plan.padsHost) return Buffer(withPadding(plan, host));
    Bytes padded = host.copy();
    padded.resize(plan.readBytes);
    return Buffer(std::move(padded));
}

Call allocationCall(const Plan& plan) {
    if (!plan.isArray()) {
        if (plan.ownPitch) return {"cudaMalloc", fmt::format("{} bytes", plan.allocatedBytes)};
        return {"cudaMallocPitch",
                fmt::format("{} bytes x {} rows, giving pitch {}", plan.rowBytes, plan.levels[0].size[1], plan.pitch)};
    }
    const std::string arguments =
        fmt::format("channel ({}, {}), extent ({}), flags {}", fmt::join(plan.channel.bits, ", "),
                    keyOf(plan.channel.kind), fmt::join(plan.extent, ", "), plan.flags);
    if (plan.type == ResourceType::Array) return {"cudaMalloc3DArray", arguments};
    return {"cudaMallocMipmappedArray", fmt::format("{}, {} levels", arguments, plan.requestedLevels)};
}

Call copyCall(const Plan& plan, const Copy& copy) {
    Call call{std::string(nameOf(copy.call))};
    const auto [width, height, depth] = copy.extent;
    switch (copy.call) {
    case CopyCall::Memcpy3D:
        call.arguments = fmt::format("level {}, dstPos ({}), extent ({}), source pitch {}", copy.level,
                                     fmt::join(copy.dstPos, ", "), fmt::join(copy.extent, ", "), copy.srcPitch);
        if (copy.srcRows != plan.storage.rows(height)) call.arguments += fmt::format(", source rows {}", copy.srcRows);
        break;
    case CopyCall::Memcpy2DToArray:
        call.arguments = fmt::format("wOffset {}, hOffset {}, spitch {}, width {} bytes, height {}", copy.dstPos[0],
                                     copy.dstPos[1], copy.srcPitch, width, height);
        break;
    case CopyCall::MemcpyToArray: call.arguments = fmt::format("{} bytes", width); break;
    case CopyCall::Memcpy2D:
        call.arguments =
            fmt::format("dpitch {}, spitch {}, width {} bytes, height {}", copy.dstPitch, copy.srcPitch, width, height);
        if (copy.dstPos != Extent{})
            call.arguments += fmt::format(", to offset {}", plan.offset + Plan::memoryOffset(copy));
        break;
    case CopyCall::Memcpy:
        call.arguments = fmt::format("{} bytes to offset {}", width, plan.offset + Plan::memoryOffset(copy));
        break;
    }
    if (copy.srcPos != Extent{}) call.arguments += fmt::format(", srcPos ({})", fmt::join(copy.srcPos, ", "));
    return call;
}

Call creationCall(const Scenario& scenario) {
    const Texture& texture = scenario.texture;
    return {"cudaCreateTextureObject",
            fmt::format("{}, address ({}, {}, {}), filter {}, read {}, normalizedCoords {}",
                        keyOf(scenario.resource.type), keyOf(texture.addressMode[0]), keyOf(texture.addressMode[1]),
                        keyOf(texture.addressMode[2]), keyOf(texture.filterMode), keyOf(texture.readMode),
                        texture.normalizedCoords)};
}

Call launchCall(const Fetch& fetch, const Launch& launch) {
    return {"cudaLaunchKernel", fmt::format("{}<{}>, grid ({}), block ({})", keyOf(fetch.function), keyOf(fetch.type),
                                            fmt::join(launch.grid, ", "), fmt::join(launch.block, ", "))};
}

} // namespace texelscope
