#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

Pointee identifyManaged(const void* pointer, Operand operand) {
    Pointee pointee = identifyUsable(device(), pointer, operand);
    if (pointee.kind != MemoryKind::Managed) reject({BadArgument::Reason::NotManaged, operand, pointee.seen});
    return pointee;
}

Range managedRange(const void* pointer, std::size_t bytes) {
    const Pointee pointee = identifyManaged(pointer, Operand::Memory);
    if (bytes == 0) reject({BadArgument::Reason::NoBytes});
    if (const std::size_t room = pointee.bytesLeft.value_or(0); bytes > room)
        reject({BadArgument::Reason::PastBlock, Operand::Memory, pointee.seen, static_cast<std::int64_t>(bytes),
                static_cast<std::int64_t>(room)});
    return {pointee.address, bytes};
}

void requireLocationType(const cudaMemLocation& stated, cudaMemLocationType last = cudaMemLocationTypeHostNumaCurrent) {
    requireChoice(stated.type, cudaMemLocationTypeDevice, last, "the location's type");
}

Advice::Location adviceLocationOf(const cudaMemLocation& stated, cudaError_t forUnknownDevice) {
    requireLocationType(stated);
    if (stated.type == cudaMemLocationTypeHost) return {stated.type, cudaCpuDeviceId};
    if (stated.type == cudaMemLocationTypeDevice && stated.id != 0)
        reject({.reason = BadArgument::Reason::NoSuchDevice, .given = stated.id}, forUnknownDevice);
    if (stated.type == cudaMemLocationTypeHostNuma) requireChoice(stated.id, 0, 0, "the location's node");
    return {stated.type == cudaMemLocationTypeDevice ? stated.type : cudaMemLocationTypeHostNuma, 0};
}

void follow(Advice& advice, cudaMemoryAdvise change, const Advice::Location& location) {
    bool& isAccessed = location.type == cudaMemLocationTypeDevice ? advice.isAccessedByDevice : advice.isAccessedByHost;
    switch (change) {
    case cudaMemAdviseSetReadMostly: advice.isReadMostly = true; break;
    case cudaMemAdviseUnsetReadMostly: advice.isReadMostly = false; break;
    case cudaMemAdviseSetPreferredLocation: advice.preferred = location; break;
    case cudaMemAdviseUnsetPreferredLocation: advice.preferred = {}; break;
    case cudaMemAdviseSetAccessedBy: isAccessed = true; break;
    case cudaMemAdviseUnsetAccessedBy: isAccessed = false; break;
    }
}

/// The older attributes know only devices, and the host as one of them.
int ordinalOf(const Advice::Location& location) {
    return location.type == cudaMemLocationTypeHostNuma ? cudaCpuDeviceId : location.id;
}

std::vector<int> valuesOf(const Advice& advice, cudaMemRangeAttribute attribute) {
    switch (attribute) {
    case cudaMemRangeAttributeReadMostly: return {advice.isReadMostly ? 1 : 0};
    case cudaMemRangeAttributePreferredLocation: return {ordinalOf(advice.preferred)};
    case cudaMemRangeAttributePreferredLocationType: return {advice.preferred.type};
    case cudaMemRangeAttributePreferredLocationId: return {advice.preferred.id};
    case cudaMemRangeAttributeLastPrefetchLocation: return {ordinalOf(advice.lastPrefetch)};
    case cudaMemRangeAttributeLastPrefetchLocationType: return {advice.lastPrefetch.type};
    case cudaMemRangeAttributeLastPrefetchLocationId: return {advice.lastPrefetch.id};
    case cudaMemRangeAttributeAccessedBy: break;
    }
    std::vector<int> ordinals;
    if (advice.isAccessedByDevice) ordinals.push_back(0);
    if (advice.isAccessedByHost) ordinals.push_back(cudaCpuDeviceId);
    return ordinals;
}

void readAdvice(void* result, std::size_t resultBytes, cudaMemRangeAttribute attribute, const Range& range) {
    requireChoice(attribute, cudaMemRangeAttributeReadMostly, cudaMemRangeAttributeLastPrefetchLocationId,
                  "the attribute");
    const std::size_t count = attribute == cudaMemRangeAttributeAccessedBy ? resultBytes / sizeof(int) : 1;
    if (count == 0 || resultBytes != count * sizeof(int))
        reject({.reason = BadArgument::Reason::ResultSize, .given = static_cast<std::int64_t>(resultBytes)});
    const std::span results(&required(static_cast<int*>(result)), count);
    const std::vector<int> values = valuesOf(device().advice.commonTo(range), attribute);
    for (std::size_t i = 0; i < count; ++i) results[i] = i < values.size() ? values[i] : cudaInvalidDeviceId;
}

} // namespace

cudaError_t cudaMemPrefetchAsync(const void* managed, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
    return call("cudaMemPrefetchAsync", bytesText(bytes), Timing::Queued, [&] {
        requireNoFlags(flags);
        device().streams.require(stream);
        const Advice::Location target = adviceLocationOf(location, cudaErrorInvalidDevice);
        device().advice.change(managedRange(managed, bytes), [&](Advice& advice) { advice.lastPrefetch = target; });
    });
}

cudaError_t cudaMemAdvise(const void* managed, size_t bytes, cudaMemoryAdvise change, cudaMemLocation location) {
    return call("cudaMemAdvise", bytesText(bytes), Timing::Queued, [&] {
        requireChoice(change, cudaMemAdviseSetReadMostly, cudaMemAdviseUnsetAccessedBy, "the advice");
        const bool isAboutAccess = change == cudaMemAdviseSetAccessedBy || change == cudaMemAdviseUnsetAccessedBy;
        requireLocationType(location, isAboutAccess ? cudaMemLocationTypeHost : cudaMemLocationTypeHostNumaCurrent);
        const bool usesLocation = isAboutAccess || change == cudaMemAdviseSetPreferredLocation;
        const Advice::Location target =
            usesLocation ? adviceLocationOf(location, cudaErrorInvalidValue) : Advice::Location();
        device().advice.change(managedRange(managed, bytes), [&](Advice& advice) { follow(advice, change, target); });
    });
}

cudaError_t cudaMemRangeGetAttribute(void* result, size_t resultBytes, cudaMemRangeAttribute attribute,
                                     const void* managed, size_t bytes) {
    return call("cudaMemRangeGetAttribute", bytesText(bytes), Timing::Queued,
                [&] { readAdvice(result, resultBytes, attribute, managedRange(managed, bytes)); });
}

cudaError_t cudaMemRangeGetAttributes(void** results, size_t* resultBytes, cudaMemRangeAttribute* attributes,
                                      size_t count, const void* managed, size_t bytes) {
    return call("cudaMemRangeGetAttributes", bytesText(bytes), Timing::Queued, [&] {
        if (count == 0) reject({.reason = BadArgument::Reason::NotPositive, .member = "the number of attributes"});
        required(results);
        required(resultBytes, Operand::Second);
        required(attributes, Operand::Third);
        const Range range = managedRange(managed, bytes);
        for (std::size_t i = 0; i < count; ++i) readAdvice(results[i], resultBytes[i], attributes[i], range);
    });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* managed, size_t bytes, unsigned flags) {
    return call("cudaStreamAttachMemAsync", "", Timing::Queued, [&] {
        using Reason = BadArgument::Reason;
        device().streams.require(stream);
        if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle)
            reject({.reason = Reason::AttachFlags, .given = flags});
        if (flags == cudaMemAttachSingle && stream == nullptr) reject({Reason::AttachedToDefaultStream});
        const Pointee pointee = identifyManaged(managed, Operand::Second);
        if (!pointee.block) return;
        const Range& whole = pointee.block->range;
        if (pointee.address != whole.first) reject({Reason::InsideBlock, Operand::Second, pointee.seen});
        if (bytes != 0 && bytes != whole.bytes)
            reject({Reason::PartOfBlock, Operand::Second, pointee.seen, static_cast<std::int64_t>(bytes),
                    static_cast<std::int64_t>(whole.bytes)});
    });
}
