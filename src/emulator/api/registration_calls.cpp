// How a compiled file makes its kernels and variables known, before any of the program's own code runs.

#include "emulator/api/call.hpp"

#include <texelscope/compiled_code.h>

using namespace texelscope;
using namespace texelscope::emulator;
using texelscope_rt::DeviceFile;

/// By the symbols that the host's side asks for.
struct texelscope_rt::DeviceFile {
    std::map<std::string_view, KernelEntry> kernels;
    std::map<std::string_view, Address> variables;
};

DeviceFile* texelscopeAddFile() {
    device().modules.add(addressOf(__builtin_return_address(0)));
    return new DeviceFile;
}

void texelscopeAddKernel(DeviceFile* file, const texelscope_rt::Kernel* kernel) {
    const std::scoped_lock lock(device().lock);
    RegisteredKernel registered{.entry = kernel->runThread,
                                .name = kernel->name,
                                .parameters = {kernel->parameters, kernel->parameterCount},
                                .sharedBytes = kernel->sharedBytes,
                                .constantBytes = kernel->constantBytes,
                                .warpEntry = kernel->runWarp,
                                .hasBarrier = kernel->hasBarrier != 0};
    if (kernel->mostThreads != 0) registered.mostThreads = std::min(kernel->mostThreads, registered.mostThreads);
    device().kernels.add(registered);
    file->kernels[kernel->symbol] = kernel->runThread;
}

void texelscopeAddVariable(DeviceFile* file, const char* symbol, const char* name, void* address, size_t bytes,
                           texelscope_rt::VariableKind kind, int startsAsZeros, int isReadOnly,
                           texelscope_rt::TypeFacts element, size_t rowBytes) {
    using texelscope_rt::VariableKind;
    const std::scoped_lock lock(device().lock);
    Variable variable{.name = name,
                      .range = {addressOf(address), bytes},
                      .kind = kind == VariableKind::Managed ? MemoryKind::Managed : MemoryKind::Variable,
                      .declaredAt = device().modules.placeOf(addressOf(__builtin_return_address(0))),
                      .isConstant = kind == VariableKind::Constant || kind == VariableKind::UnsetConstant,
                      .isReadOnly = isReadOnly != 0,
                      .startsUnset = kind == VariableKind::UnsetConstant,
                      .awaitsValue = kind == VariableKind::UnsetConstant,
                      .type = element,
                      .rowBytes = rowBytes};
    if (startsAsZeros == 0) variable.firstValue.assign(at(variable.range.first), at(variable.range.end()));
    device().variables.add(variable);
    file->variables[symbol] = addressOf(address);
}

size_t texelscopeAddShared(const char* name, size_t bytes, size_t elementBytes) {
    const std::scoped_lock lock(device().lock);
    std::vector<SharedDeclaration>& all = device().sharedDeclarations;
    if (all.size() + 1 == SharedMemory::mostVariables)
        device().stopAsUncovered({seen::Uncovered::Feature::ManySharedVariables});
    const Place place = device().modules.placeOf(addressOf(__builtin_return_address(0)));
    all.push_back({{SeenMemory::Kind::Shared, bytes, place, name}, elementBytes});
    return all.size() * SharedMemory::slotBytes;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
DeviceFile* __cudaRegisterFatBinary(const texelscope_rt::DeviceFileLink* link) { return *link->file; }

// The two sides may differ in what they have, where the source tests __CUDA_ARCH__.

void __cudaRegisterFunction(DeviceFile* file, const void* onHost, const char* symbol) {
    const std::scoped_lock lock(device().lock);
    if (file->kernels.contains(symbol)) device().kernels.addHostFunction(onHost, file->kernels.at(symbol));
}

void __cudaRegisterVar(DeviceFile* file, void* onHost, const char* symbol) {
    const std::scoped_lock lock(device().lock);
    if (file->variables.contains(symbol)) device().variables.addHostCopy(addressOf(onHost), file->variables.at(symbol));
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return call("cudaGetSymbolAddress", "", Timing::Queued, [&] {
        Variable& variable = device().variables.symbolAt(addressOf(symbol));
        required(pointer) = at(variable.range.first);
        variable.awaitsValue = false;
        if (variable.kind == MemoryKind::Variable) device().hostChecks.addDeviceVariable(variable.range);
    });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return call("cudaGetSymbolSize", "", Timing::Queued,
                [&] { required(bytes) = device().variables.symbolAt(addressOf(symbol)).range.bytes; });
}
