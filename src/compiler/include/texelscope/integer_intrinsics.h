#pragma once

// The intrinsics on whole integers. Those on a word's parts are in packed_intrinsics.h.

#include "packed_intrinsics.h"

namespace texelscope_rt {

/// With no branch, so that a value that nothing set is reported only where the result is used.
template <class Integer> TEXELSCOPE_BOTH Integer eitherOf(bool takesFirst, Integer first, Integer second) {
    return second ^ ((first ^ second) & -(Integer)takesFirst);
}

} // namespace texelscope_rt

// As in CUDA, mixed arguments take their common type.
#define TEXELSCOPE_ORDER(least, most, First, Second, Common)                                                           \
    TEXELSCOPE_BOTH Common least(First a, Second b) {                                                                  \
        return texelscope_rt::eitherOf<Common>((Common)b < (Common)a, b, a);                                           \
    }                                                                                                                  \
    TEXELSCOPE_BOTH Common most(First a, Second b) {                                                                   \
        return texelscope_rt::eitherOf<Common>((Common)b > (Common)a, b, a);                                           \
    }
#define TEXELSCOPE_ORDERS(Signed)                                                                                      \
    TEXELSCOPE_ORDER(min, max, Signed, Signed, Signed)                                                                 \
    TEXELSCOPE_ORDER(min, max, unsigned Signed, unsigned Signed, unsigned Signed)                                      \
    TEXELSCOPE_ORDER(min, max, Signed, unsigned Signed, unsigned Signed)                                               \
    TEXELSCOPE_ORDER(min, max, unsigned Signed, Signed, unsigned Signed)
TEXELSCOPE_ORDERS(int)
TEXELSCOPE_ORDERS(long)
TEXELSCOPE_ORDERS(long long)
TEXELSCOPE_ORDER(umin, umax, unsigned, unsigned, unsigned)
TEXELSCOPE_ORDER(llmin, llmax, long long, long long, long long)
TEXELSCOPE_ORDER(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
#undef TEXELSCOPE_ORDERS
#undef TEXELSCOPE_ORDER

TEXELSCOPE_DEVICE int __popc(unsigned bits) { return __builtin_popcount(bits); }
TEXELSCOPE_DEVICE int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
TEXELSCOPE_DEVICE int __ffs(int bits) { return __builtin_ffs(bits); }
TEXELSCOPE_DEVICE int __ffsll(long long bits) { return __builtin_ffsll(bits); }
TEXELSCOPE_DEVICE int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
TEXELSCOPE_DEVICE int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
TEXELSCOPE_DEVICE unsigned __brev(unsigned bits) { return __builtin_bitreverse32(bits); }
TEXELSCOPE_DEVICE unsigned long long __brevll(unsigned long long bits) { return __builtin_bitreverse64(bits); }
TEXELSCOPE_BOTH unsigned short __nv_bswap16(unsigned short bytes) { return __builtin_bswap16(bytes); }
TEXELSCOPE_BOTH unsigned __nv_bswap32(unsigned bytes) { return __builtin_bswap32(bytes); }
TEXELSCOPE_BOTH unsigned long long __nv_bswap64(unsigned long long bytes) { return __builtin_bswap64(bytes); }

/// Where the `count`th set bit from `start` on lies, downwards for a negative count. All ones if there is none.
TEXELSCOPE_DEVICE unsigned __fns(unsigned bits, unsigned start, int count) {
    if (count == 0) return start < 32 && (bits >> start & 1) != 0 ? start : ~0U;
    const int step = count < 0 ? -1 : 1;
    for (unsigned place = start; place < 32; place += step)
        if ((bits >> place & 1) != 0 && (count -= step) == 0) return place;
    return ~0U;
}

TEXELSCOPE_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    const unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; ++i) result |= (unsigned)(bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
    return result;
}

TEXELSCOPE_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return ((unsigned long long)high << 32 | low) << min(shift, 32U) >> 32;
}
TEXELSCOPE_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return ((unsigned long long)high << 32 | low) >> min(shift, 32U);
}
TEXELSCOPE_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift & 31);
}
TEXELSCOPE_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift & 31);
}

TEXELSCOPE_DEVICE int __mul24(int a, int b) {
    return (int)((long long)((int)((unsigned)a << 8) >> 8) * ((int)((unsigned)b << 8) >> 8));
}
TEXELSCOPE_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
TEXELSCOPE_DEVICE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
TEXELSCOPE_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
TEXELSCOPE_DEVICE long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
TEXELSCOPE_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
TEXELSCOPE_DEVICE int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
TEXELSCOPE_DEVICE int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
TEXELSCOPE_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return ((unsigned long long)a + b) >> 1; }
TEXELSCOPE_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return ((unsigned long long)a + b + 1) >> 1; }
TEXELSCOPE_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
TEXELSCOPE_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }
