// The compiler sends the host's calls of some library functions here; compiler/passes/host_links.cpp lists them.

#include "emulator/api/process.hpp"
#include "emulator/checks/leftovers.hpp"

#include <csignal>
#include <texelscope/types.h>

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

void* allocateOrThrow(std::size_t bytes, Address caller) {
    void* const block = device().heap.allocate(bytes, caller, false);
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

} // namespace

#define CALLER addressOf(__builtin_return_address(0))

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __libc_free(void* block);
void* __libc_realloc(void* block, std::size_t bytes);

// Libraries free what the program allocated, so these two replace the C library's own for everyone. Their
// parameters are named as it declares them.
void free(void* __ptr) noexcept {
    if (heapMemory.contains(addressOf(__ptr))) {
        device().heap.free(addressOf(__ptr));
    } else if (cudaMemory.contains(addressOf(__ptr))) {
        device().stop(seen::HostCrash{seen::HostCrash::Reason::FreedCudaMemory}, SIGSEGV);
    } else {
        __libc_free(__ptr);
    }
}

void* realloc(void* __ptr, std::size_t __size) noexcept {
    if (!heapMemory.contains(addressOf(__ptr))) return __libc_realloc(__ptr, __size);
    void* const moved = device().heap.allocate(__size, heapHeaderAt(addressOf(__ptr)).allocatedAt, false);
    if (moved == nullptr) return nullptr;
    std::memcpy(moved, __ptr, std::min(__size, heapHeaderAt(addressOf(__ptr)).bytes));
    device().heap.free(addressOf(__ptr));
    return moved;
}

void* texelscopeMalloc(std::size_t bytes) { return device().heap.allocate(bytes, CALLER, false); }
void* texelscopeCalloc(std::size_t count, std::size_t bytes) {
    return device().heap.allocate(saturatingProduct({count, bytes}), CALLER, true);
}

void* texelscopeNewArray(std::size_t bytes) { return allocateOrThrow(bytes, CALLER); }

/// An object may hold a descriptor that nobody clears, which the pattern then shows.
void* texelscopeNew(std::size_t bytes) {
    constexpr std::size_t largestObject = 4096;
    void* const block = allocateOrThrow(bytes, CALLER);
    return bytes >= sizeof(cudaTextureDesc) && bytes <= largestObject ? std::memset(block, leftover, bytes) : block;
}

[[noreturn]] void texelscopeHostAssert(const char* condition, const char* file, unsigned line, const char* function) {
    std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    device().stop(seen::HostCrash{seen::HostCrash::Reason::Assertion, condition}, SIGABRT);
}

/// Programs written on Windows end by waiting for a key, which a check should not.
int texelscopeSystem(const char* command) {
    return command != nullptr && ::strcasecmp(command, "pause") == 0 ? 0 : std::system(command);
}

[[noreturn]] void texelscopeExit(int status) {
    shutdown().endNormally();
    ::_exit(status);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
