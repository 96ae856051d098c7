// The linker sends the program's calls of these library functions here; program/toolchain.cpp lists them.

#include "emulator/api/process.hpp"
#include "emulator/checks/access_checks.hpp"
#include "emulator/checks/leftovers.hpp"

#include <csignal>
#include <cstdarg>
#include <texelscope/types.h>

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

void* allocateOrThrow(std::size_t bytes, Address caller) {
    void* const block = device().heap.allocate(bytes, caller, false);
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

void* move(void* to, const void* from, std::size_t bytes, Address caller) {
    checkAnyAccess(device(), {addressOf(from), bytes, Use::Read, caller});
    checkAnyAccess(device(), {addressOf(to), bytes, Use::Write, caller});
    return std::memmove(to, from, bytes);
}

void* fill(void* to, int byte, std::size_t bytes, Address caller) {
    checkAnyAccess(device(), {addressOf(to), bytes, Use::Write, caller});
    return std::memset(to, byte, bytes);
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

void* __wrap_malloc(std::size_t bytes) { return device().heap.allocate(bytes, CALLER, false); }
void* __wrap_calloc(std::size_t count, std::size_t bytes) {
    return device().heap.allocate(saturatingProduct({count, bytes}), CALLER, true);
}

/// `operator new[]`
void* __wrap__Znam(std::size_t bytes) { return allocateOrThrow(bytes, CALLER); }

/// `operator new`. An object may hold a descriptor that nobody clears, which the pattern then shows.
void* __wrap__Znwm(std::size_t bytes) {
    constexpr std::size_t largestObject = 4096;
    void* const block = allocateOrThrow(bytes, CALLER);
    return bytes >= sizeof(cudaTextureDesc) && bytes <= largestObject ? std::memset(block, gccLeftover, bytes) : block;
}

void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) { return move(to, from, bytes, CALLER); }
void* __wrap_memmove(void* to, const void* from, std::size_t bytes) { return move(to, from, bytes, CALLER); }
void* __wrap_memset(void* to, int byte, std::size_t bytes) { return fill(to, byte, bytes, CALLER); }
void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) { return move(to, from, bytes, CALLER); }
void* __tsan_memmove(void* to, const void* from, std::size_t bytes) { return move(to, from, bytes, CALLER); }
void* __tsan_memset(void* to, int byte, std::size_t bytes) { return fill(to, byte, bytes, CALLER); }

__attribute__((format(printf, 1, 2))) int __wrap_printf(const char* format, ...) {
    Worker* const worker = runningWorker;
    if (worker != nullptr) worker->scheduler.converge(CALLER, false);
    std::va_list arguments;
    va_start(arguments, format);
    char* text = nullptr;
    const int length = worker != nullptr ? ::vasprintf(&text, format, arguments) : std::vprintf(format, arguments);
    va_end(arguments);
    if (worker == nullptr || length < 0) return length;
    device().output.print(*worker, {text, static_cast<std::size_t>(length)});
    __libc_free(text);
    return length;
}

[[noreturn]] void __wrap___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    if (runningWorker == nullptr) {
        std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
        device().stop(seen::HostCrash{seen::HostCrash::Reason::Assertion, condition}, SIGABRT);
    }
    const auto describe = [&] { return seen::ThreadCrash{seen::ThreadCrash::Reason::Assertion, condition}; };
    runningWorker->fault(runningWorker->observe(CALLER, describe), cudaErrorAssert);
}

[[noreturn]] void __wrap__exit(int status) {
    shutdown().endNormally();
    ::_exit(status);
}
[[noreturn]] void __wrap__Exit(int status) { __wrap__exit(status); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
