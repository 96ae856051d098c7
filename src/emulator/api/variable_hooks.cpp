// What compiled code calls, on either side, where its own check of a variable fails.

#include "emulator/api/process.hpp"
#include "emulator/checks/argument_checks.hpp"
#include "emulator/checks/shared_checks.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

SeenVariable variableOf(const texelscope_rt::Declared& declared) {
    return {declared.name,
            declared.line != 0 ? placeAt({declared.file, static_cast<std::uint32_t>(declared.line)}) : Place()};
}

SeenVariable variableAt(texelscope_rt::Bits origin) {
    return variableOf(*at<texelscope_rt::Declared>(origin & ~texelscope_rt::computedFromUnset));
}

template <class Describe> void observeOnEitherSide(Address caller, Describe describe) {
    if (runningWorker != nullptr) runningWorker->observe(caller, describe);
    else device().hostChecks.observeOnce(caller, describe);
}

} // namespace

#define CALLER addressOf(__builtin_return_address(0))

void texelscopeOutsideArray(const texelscope_rt::Declared* array, texelscope_rt::ArrayPart part, long long index,
                            size_t count, unsigned subscript, int writes) {
    observeOnEitherSide(CALLER, [&] {
        return seen::IndexOutside{static_cast<seen::IndexOutside::Reason>(part),
                                  variableOf(*array),
                                  writes != 0 ? Use::Write : Use::Read,
                                  index,
                                  count,
                                  subscript};
    });
}

void texelscopeUseUnset(texelscope_rt::Bits origin) {
    observeOnEitherSide(CALLER, [&] { return seen::UnsetValue{variableAt(origin)}; });
}

void texelscopeStoreUnset(texelscope_rt::Bits origin, const void* pointer, size_t bytes) {
    Worker& worker = *runningWorker;
    const Address address = addressOf(pointer);
    const bool isCopy = (origin & texelscope_rt::computedFromUnset) == 0;
    if (isCopy && worker.shared.addresses().contains(address))
        markSharedUnset(worker, {address, bytes}, variableAt(origin));
    else if (!isCopy || !worker.scheduler.stacks().contains(address))
        worker.observe(CALLER, [&] { return seen::UnsetValue{variableAt(origin)}; });
}

void texelscopePassUnset(texelscope_rt::Bits origin, const void* slot) {
    describeUnsetArgument(addressOf(slot), variableAt(origin));
}

void texelscopeUseDynamicArray(const texelscope_rt::Declared* array, const void* pointer, size_t bytes, int writes) {
    runningWorker->dynamicArrays.use(*array, {addressOf(pointer), bytes, writes != 0 ? Use::Write : Use::Read, CALLER});
}
