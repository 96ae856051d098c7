#pragma once

// The parts of the C and C++ libraries that device code has, besides the maths.

#include "abi.h"

#include <assert.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C" TEXELSCOPE_DEVICE_ONLY int printf(const char* format, ...);

// Clang lets a device function stand beside the host's of the same name.
#define TEXELSCOPE_BESIDE_HOST static TEXELSCOPE_DEVICE
TEXELSCOPE_BESIDE_HOST void* malloc(size_t bytes) { return texelscopeKernelMalloc(bytes); }
TEXELSCOPE_BESIDE_HOST void free(void* block) { texelscopeKernelFree(block); }
TEXELSCOPE_BESIDE_HOST void* memcpy(void* to, const void* from, size_t bytes) {
    return __builtin_memmove(to, from, bytes);
}
TEXELSCOPE_BESIDE_HOST void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
TEXELSCOPE_BESIDE_HOST clock_t clock() { return texelscopeClock(); }
TEXELSCOPE_BESIDE_HOST int abs(int value) { return __builtin_elementwise_abs(value); }
TEXELSCOPE_BESIDE_HOST long abs(long value) { return __builtin_elementwise_abs(value); }
TEXELSCOPE_BESIDE_HOST long long abs(long long value) { return __builtin_elementwise_abs(value); }
TEXELSCOPE_BESIDE_HOST long labs(long value) { return abs(value); }
TEXELSCOPE_BESIDE_HOST long long llabs(long long value) { return abs(value); }
TEXELSCOPE_BESIDE_HOST void __assert_fail(const char* condition, const char*, unsigned, const char*) {
    texelscopeKernelAssert(condition);
}
#undef TEXELSCOPE_BESIDE_HOST

namespace std {
using ::abs;
using ::clock;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"
TEXELSCOPE_DEVICE void* operator new(size_t bytes) { return texelscopeKernelMalloc(bytes); }
TEXELSCOPE_DEVICE void* operator new[](size_t bytes) { return texelscopeKernelMalloc(bytes); }
TEXELSCOPE_DEVICE void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
    return texelscopeKernelMalloc(bytes);
}
TEXELSCOPE_DEVICE void* operator new[](size_t bytes, const std::nothrow_t&) noexcept {
    return texelscopeKernelMalloc(bytes);
}
TEXELSCOPE_DEVICE void* operator new(size_t, void* place) noexcept { return place; }
TEXELSCOPE_DEVICE void* operator new[](size_t, void* place) noexcept { return place; }
TEXELSCOPE_DEVICE void operator delete(void* block) noexcept { texelscopeKernelFree(block); }
TEXELSCOPE_DEVICE void operator delete[](void* block) noexcept { texelscopeKernelFree(block); }
TEXELSCOPE_DEVICE void operator delete(void* block, size_t) noexcept { texelscopeKernelFree(block); }
TEXELSCOPE_DEVICE void operator delete[](void* block, size_t) noexcept { texelscopeKernelFree(block); }
TEXELSCOPE_DEVICE void operator delete(void*, void*) noexcept {}
TEXELSCOPE_DEVICE void operator delete[](void*, void*) noexcept {}
#pragma clang diagnostic pop
