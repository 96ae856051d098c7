#pragma once

#include <stdlib.h>

// As in CUDA, mixed arguments take their common type.
#define TEXELSCOPE_ORDER(First, Second, Common)                                                                        \
    constexpr Common min(First a, Second b) { return (Common)b < (Common)a ? (Common)b : (Common)a; }                  \
    constexpr Common max(First a, Second b) { return (Common)b > (Common)a ? (Common)b : (Common)a; }
#define TEXELSCOPE_ORDERS(Signed)                                                                                      \
    TEXELSCOPE_ORDER(Signed, Signed, Signed)                                                                           \
    TEXELSCOPE_ORDER(unsigned Signed, unsigned Signed, unsigned Signed)                                                \
    TEXELSCOPE_ORDER(Signed, unsigned Signed, unsigned Signed)                                                         \
    TEXELSCOPE_ORDER(unsigned Signed, Signed, unsigned Signed)
TEXELSCOPE_ORDERS(int)
TEXELSCOPE_ORDERS(long)
TEXELSCOPE_ORDERS(long long)
#undef TEXELSCOPE_ORDERS
#undef TEXELSCOPE_ORDER

inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

inline unsigned long long __brevll(unsigned long long bits) {
    unsigned long long reversed = 0;
    for (int i = 0; i < 64; ++i, bits >>= 1) reversed = reversed << 1 | (bits & 1);
    return reversed;
}
inline unsigned __brev(unsigned bits) { return __brevll(bits) >> 32; }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    const unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; ++i) result |= (unsigned)(bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
    return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return ((unsigned long long)high << 32 | low) << min(shift, 32U) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return ((unsigned long long)high << 32 | low) >> min(shift, 32U);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift & 31);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift & 31);
}

inline int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
inline int __mulhi(int a, int b) { return (long long)a * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
inline int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
inline int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
inline unsigned __uhadd(unsigned a, unsigned b) { return ((unsigned long long)a + b) >> 1; }
inline unsigned __urhadd(unsigned a, unsigned b) { return ((unsigned long long)a + b + 1) >> 1; }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + (max(a, b) - min(a, b)); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (max(a, b) - min(a, b)); }

inline int __dp4a(int a, int b, int sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += (signed char)(a >> shift) * (signed char)(b >> shift);
    return sum;
}
inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += (a >> shift & 0xFF) * (b >> shift & 0xFF);
    return sum;
}

// Four bytes or two halves of a word at once.
#define TEXELSCOPE_LANES(name, Lane, combined)                                                                         \
    inline unsigned name(unsigned first, unsigned second) {                                                            \
        constexpr int largest = (Lane) - 1;                                                                            \
        unsigned result = 0;                                                                                           \
        for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Lane)) {                                              \
            const int a = (Lane)(first >> shift), b = (Lane)(second >> shift);                                         \
            result |= (unsigned)((combined) & largest) << shift;                                                       \
        }                                                                                                              \
        return result;                                                                                                 \
    }
#define TEXELSCOPE_PACKED(name, combined)                                                                              \
    TEXELSCOPE_LANES(name##2, unsigned short, combined) TEXELSCOPE_LANES(name##4, unsigned char, combined)
TEXELSCOPE_PACKED(__vadd, a + b)
TEXELSCOPE_PACKED(__vsub, a - b)
TEXELSCOPE_PACKED(__vaddus, min(a + b, largest))
TEXELSCOPE_PACKED(__vsubus, max(a - b, 0))
TEXELSCOPE_PACKED(__vabsdiffu, abs(a - b))
TEXELSCOPE_PACKED(__vavgu, (a + b + 1) / 2)
TEXELSCOPE_PACKED(__vminu, min(a, b))
TEXELSCOPE_PACKED(__vmaxu, max(a, b))
TEXELSCOPE_PACKED(__vcmpeq, -(a == b))
#undef TEXELSCOPE_PACKED
#undef TEXELSCOPE_LANES
inline unsigned __vsadu4(unsigned a, unsigned b) { return __dp4a(__vabsdiffu4(a, b), 0x01010101U, 0U); }
