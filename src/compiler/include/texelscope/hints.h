#pragma once

// The compiler wraps some of the host's expressions in these, to tell the emulator what only the source knows. Each
// returns its first argument. Valid C.

#include "specifiers.h"

#include <stddef.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
/// For a pointer that a later call is given. `bytesLeft` is all ones where it is not known, and `type` is a TypeFacts.
void texelscopeDescribe(const void* address, size_t bytesLeft, unsigned type);
/// For a variable whose address may go to cudaLaunchKernel. `type` is an ArgumentType.
void* texelscopeDescribeArgument(const void* address, unsigned long long type);
/// Wrap is 0, so only this tells address modes that were chosen from those that clearing the descriptor left.
void* texelscopeChooseModes(const void* first, unsigned count);
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

TEXELSCOPE_INLINE void* texelscopeDescribed(const void* address, unsigned type) {
    texelscopeDescribe(address, __builtin_object_size(address, 0), type);
    return (void*)address;
}
