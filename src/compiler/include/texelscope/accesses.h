#pragma once

// Address spaces, and loads and stores with a hint for the cache.

#include "abi.h"

#include <type_traits>

namespace texelscope_rt {

/// Programs keep an address in shared memory in 32 bits, so it is counted from a place there.
TEXELSCOPE_DEVICE char* sharedOrigin() {
    extern __shared__ __align__(16) char texelscopeSharedOrigin[];
    return texelscopeSharedOrigin;
}

} // namespace texelscope_rt

#define TEXELSCOPE_SPACE(Name)                                                                                         \
    TEXELSCOPE_DEVICE unsigned __is##Name(const void* pointer) {                                                       \
        return texelscopeSpaceOf(pointer) == texelscope_rt::Space::Name;                                               \
    }
TEXELSCOPE_SPACE(Global)
TEXELSCOPE_SPACE(Shared)
TEXELSCOPE_SPACE(Constant)
TEXELSCOPE_SPACE(Local)
#undef TEXELSCOPE_SPACE
TEXELSCOPE_DEVICE unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }
TEXELSCOPE_DEVICE unsigned __isClusterShared(const void* pointer) { return __isShared(pointer); }
TEXELSCOPE_DEVICE unsigned __isGridConstant(const void*) { return texelscopeNotCovered("__isGridConstant"), 0; }

#define TEXELSCOPE_SAME_ADDRESS(space)                                                                                 \
    TEXELSCOPE_DEVICE size_t __cvta_generic_to_##space(const void* pointer) { return (size_t)pointer; }                \
    TEXELSCOPE_DEVICE void* __cvta_##space##_to_generic(size_t address) { return (void*)address; }
TEXELSCOPE_SAME_ADDRESS(global)
TEXELSCOPE_SAME_ADDRESS(constant)
TEXELSCOPE_SAME_ADDRESS(grid_constant)
TEXELSCOPE_SAME_ADDRESS(local)
#undef TEXELSCOPE_SAME_ADDRESS
TEXELSCOPE_DEVICE size_t __cvta_generic_to_shared(const void* pointer) {
    return (unsigned)((size_t)pointer - (size_t)texelscope_rt::sharedOrigin());
}
TEXELSCOPE_DEVICE void* __cvta_shared_to_generic(size_t address) {
    return (void*)((size_t)texelscope_rt::sharedOrigin() + (int)address);
}

// The cache hints change no value.
#define TEXELSCOPE_LOAD(name)                                                                                          \
    template <class Value> TEXELSCOPE_DEVICE Value name(const Value* address) { return *address; }
#define TEXELSCOPE_STORE(name)                                                                                         \
    template <class Value> TEXELSCOPE_DEVICE void name(Value* address, typename std::remove_cv<Value>::type value) {   \
        *address = value;                                                                                              \
    }
TEXELSCOPE_LOAD(__ldg)
TEXELSCOPE_LOAD(__ldca)
TEXELSCOPE_LOAD(__ldcg)
TEXELSCOPE_LOAD(__ldcs)
TEXELSCOPE_LOAD(__ldlu)
TEXELSCOPE_LOAD(__ldcv)
TEXELSCOPE_STORE(__stwb)
TEXELSCOPE_STORE(__stcg)
TEXELSCOPE_STORE(__stcs)
TEXELSCOPE_STORE(__stwt)
#undef TEXELSCOPE_LOAD
#undef TEXELSCOPE_STORE
