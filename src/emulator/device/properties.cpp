#include "emulator/device/properties.hpp"

#include "emulator/device/memory.hpp"
#include "emulator/device/refusal.hpp"

namespace texelscope::emulator {

cudaDeviceProp cardProperties() {
    cudaDeviceProp all{.name = "Texelscope's model of an H100", .totalGlobalMem = totalMemory};
    all.unifiedFunctionPointers = 1;
#define TEXELSCOPE_ATTRIBUTE(name, number, value)
#define TEXELSCOPE_PROPERTY(name, number, member, value) all.member = value;
#include <texelscope/attributes.inc>
#undef TEXELSCOPE_PROPERTY
#undef TEXELSCOPE_ATTRIBUTE
    return all;
}

std::optional<int> cardAttribute(cudaDeviceAttr attribute) {
    using Row = std::pair<cudaDeviceAttr, int>;
    static constexpr auto rows = std::to_array<Row>({
#define TEXELSCOPE_ATTRIBUTE(name, number, value) {name, value},
#define TEXELSCOPE_PROPERTY(name, number, member, value) {name, value},
#include <texelscope/attributes.inc>
#undef TEXELSCOPE_PROPERTY
#undef TEXELSCOPE_ATTRIBUTE
    });
    const auto* found = std::ranges::find(rows, attribute, &Row::first);
    if (found != rows.end()) return found->second;
    // The numbers between are the driver's, and programs that list every attribute ask for them too.
    return attribute > 0 && attribute < cudaDevAttrMax ? std::optional(0) : std::nullopt;
}

void requireDevice(int ordinal) {
    if (ordinal != 0) reject({.reason = BadArgument::Reason::NoSuchDevice, .given = ordinal}, cudaErrorInvalidDevice);
}

} // namespace texelscope::emulator
