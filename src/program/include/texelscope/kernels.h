#pragma once

// What the rewriter's output names, and the built-in variables.

#include "abi.h"

#include <type_traits>

// Constant for as long as one thread's code can tell, which spares their reads the access hooks.
#define TEXELSCOPE_BUILT_IN(name)                                                                                      \
    extern __thread const uint3 name __asm__("texelscope_" #name) __attribute__((tls_model("initial-exec")));
TEXELSCOPE_BUILT_IN(threadIdx)
TEXELSCOPE_BUILT_IN(blockIdx)
TEXELSCOPE_BUILT_IN(blockDim)
TEXELSCOPE_BUILT_IN(gridDim)
#undef TEXELSCOPE_BUILT_IN
constexpr int warpSize = 32;

namespace texelscope_rt {

template <class Body> TEXELSCOPE_DEVICE_CODE __attribute__((noinline)) void runCopy(Body body) { body(); }

/// Each thread gets its own arguments. As on a GPU, they are copied as bytes and never destroyed.
template <class Body> __attribute__((no_sanitize("thread"))) void runThread(const void* arguments) {
    if constexpr (std::is_trivially_copyable<Body>::value) {
        runCopy<Body>(*(const Body*)arguments);
    } else {
        struct alignas(Body) Bytes {
            unsigned char bytes[sizeof(Body)];
        };
        Bytes copy = *(const Bytes*)arguments;
        (*(Body*)&copy)();
    }
}

template <class Body> TEXELSCOPE_INLINE void launch(const char* name, int mostThreads, const Body& body) {
    const Kernel kernel{name, mostThreads, runThread<Body>, &body, std::is_empty<Body>::value ? 0 : sizeof body};
    texelscopeLaunch(&kernel);
}

template <class... Rest> constexpr int launchBounds(int mostThreads, Rest...) { return mostThreads; }

template <class Variable> TEXELSCOPE_INLINE Variable& sharedVariable(const char* name) {
    return *(Variable*)texelscopeSharedVariable(name, sizeof(Variable),
                                                sizeof(typename std::remove_all_extents<Variable>::type));
}
template <class Variable> TEXELSCOPE_INLINE Variable& dynamicShared() { return *(Variable*)texelscopeDynamicShared(); }

} // namespace texelscope_rt
