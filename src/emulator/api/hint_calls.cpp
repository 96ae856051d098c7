#include "emulator/api/process.hpp"
#include "emulator/checks/argument_checks.hpp"

#include <texelscope/hints.h>

using namespace texelscope;
using namespace texelscope::emulator;

void texelscopeDescribe(const void* address, size_t bytesLeft, unsigned type) {
    const bool isKnown = bytesLeft != std::numeric_limits<std::size_t>::max();
    describePointer(addressOf(address), isKnown ? std::optional(bytesLeft) : std::nullopt,
                    std::bit_cast<texelscope_rt::TypeFacts>(type));
}

void* texelscopeDescribeArgument(const void* address, unsigned long long type) {
    describeArgument(addressOf(address), std::bit_cast<texelscope_rt::ArgumentType>(type));
    return const_cast<void*>(address);
}

void* texelscopeChooseModes(const void* first, unsigned count) {
    for (unsigned axis = 0; axis < count; ++axis)
        device().chosenModes.add(addressOf(first) + axis * sizeof(cudaTextureAddressMode));
    return const_cast<void*>(first);
}
