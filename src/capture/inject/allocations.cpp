#include "allocations.hpp"

#include "guarded.hpp"

#include <array>
#include <map>

namespace texelscope::inject {
namespace {

struct Allocations {
    std::map<std::uintptr_t, std::pair<CUcontext, Json>> byStart;
};

Json notedAt(std::uintptr_t start) {
    const Guarded<Allocations> allocations;
    const auto found = allocations->byStart.find(start);
    return found != allocations->byStart.end() ? found->second.second : Json::object();
}

} // namespace

void noteAllocation(std::uintptr_t start, Json described, std::size_t call) {
    described["allocatedBy"] = call;
    CUcontext context = currentContext();
    Guarded<Allocations>()->byStart[start] = {context, std::move(described)};
}

void forgetAllocation(std::uintptr_t start) { Guarded<Allocations>()->byStart.erase(start); }

void forgetAllocationsOf(CUcontext context) {
    const Guarded<Allocations> allocations;
    std::erase_if(allocations->byStart, [&](const auto& entry) { return entry.second.first == context; });
}

Json memoryAt(std::uintptr_t address) {
    unsigned type = 0;
    unsigned isManaged = 0;
    CUdeviceptr start = 0;
    std::size_t bytes = 0;
    std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                          CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    std::array<void*, attributes.size()> answers{&type, &isManaged, &start, &bytes};
    DRIVER(cuPointerGetAttributes)(attributes.size(), attributes.data(), answers.data(), address);
    if (type == 0) return {{"kind", "Host"}, {"isArrayHandle", notedAt(address).value("kind", "") == "Array"}};
    Json memory{{"start", start}, {"bytes", bytes}};
    memory.update(notedAt(start));
    memory.update({{"kind", isManaged != 0               ? "Managed"
                            : type == CU_MEMORYTYPE_HOST ? "Pinned"
                                                         : "Device"},
                   {"offset", address - start}});
    return memory;
}

Json notedArray(std::uintptr_t handle) {
    Json memory = notedAt(handle);
    memory["kind"] = "Array";
    return memory;
}

Json memoryOf(CUarray array) {
    const auto handle = reinterpret_cast<std::uintptr_t>(array);
    const Json shape = describeArray(array);
    Json memory = notedArray(handle);
    if (shape.is_null()) return memory;
    const auto bits = shape.at("bits").get<std::array<std::size_t, 4>>();
    const auto size = shape.at("size").get<std::array<std::size_t, 3>>();
    const std::size_t texelBytes = (bits[0] + bits[1] + bits[2] + bits[3]) / 8;
    const std::size_t rowBytes = size[0] * texelBytes;
    const std::size_t rows = std::max<std::size_t>(size[1], 1) * std::max<std::size_t>(size[2], 1);
    memory.update({{"start", handle},
                   {"bytes", rowBytes * rows},
                   {"texelBytes", texelBytes},
                   {"rowPitch", rowBytes},
                   {"rowBytes", rowBytes},
                   {"rows", rows}});
    return memory;
}

} // namespace texelscope::inject
