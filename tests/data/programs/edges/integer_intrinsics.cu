// The integer intrinsics, and those on packed bytes and halves of a word. The .txt beside it is what an H100 printed.
// clang-format off: it would run the lists of cases together.
#include "edges.h"

#define TWO(name) EXACT2(uint, uint, name(a, b))
#define THREE(name) EXACT3(uint, uint, uint, name(a, b, c))
#define PACKED1(name) EXACT1(uint, name##2(a)) EXACT1(uint, name##4(a))
#define PACKED(name) TWO(name##2) TWO(name##4)
#define BOTH_SIGNS(name) PACKED(name##s) PACKED(name##u)
#define COMPARISONS(name)                                                                                              \
    PACKED(name##eq) PACKED(name##ne) BOTH_SIGNS(name##ge) BOTH_SIGNS(name##gt) BOTH_SIGNS(name##le)                   \
    BOTH_SIGNS(name##lt)
#define EVERY_FORM(name)                                                                                               \
    THREE(name##_s32) THREE(name##_u32) THREE(name##_s16x2) THREE(name##_u16x2) THREE(name##_s32_relu)                 \
    THREE(name##_s16x2_relu)
#define WITH_FLAGS(name, ...)                                                                                          \
    RUN(#name, Nothing, x, uint, a, uint, b, ([=] {                                                                    \
            bool high = false, low = false;                                                                            \
            const uint chosen = name(a, b, __VA_ARGS__);                                                               \
            return exactly(chosen * 4ULL + high * 2 + low);                                                            \
        }()))
#define ORDER(name)                                                                                                    \
    TWO(__vi##name##_s32_relu) TWO(__vi##name##_s16x2_relu) EVERY_FORM(__vi##name##3) EVERY_FORM(__viadd##name)        \
    WITH_FLAGS(__vib##name##_s32, &low) WITH_FLAGS(__vib##name##_u32, &low)                                            \
    WITH_FLAGS(__vib##name##_s16x2, &high, &low) WITH_FLAGS(__vib##name##_u16x2, &high, &low)
#define PRODUCTS(name, Signed, Unsigned)                                                                               \
    EXACT3(int, int, int, name(a, b, c)) THREE(name) EXACT3(Signed, char4, int, name(a, b, c))                         \
    EXACT3(Unsigned, uchar4, uint, name(a, b, c))

__global__ void whole(Report report) {
    EXACT1(uint, __popc(a)) EXACT1(ullong, __popcll(a)) EXACT1(int, __clz(a)) EXACT1(llong, __clzll(a))
    EXACT1(int, __ffs(a)) EXACT1(llong, __ffsll(a)) EXACT1(uint, __brev(a)) EXACT1(ullong, __brevll(a))
    EXACT1(ushort, __nv_bswap16(a)) EXACT1(uint, __nv_bswap32(a)) EXACT1(ullong, __nv_bswap64(a))
    TWO(__mul24) TWO(__umul24) TWO(__mulhi) TWO(__umulhi) TWO(__rhadd) TWO(__uhadd) TWO(__urhadd) TWO(umin) TWO(umax)
    EXACT2(int, int, __hadd(a, b)) EXACT2(llong, llong, __mul64hi(a, b)) EXACT2(ullong, ullong, __umul64hi(a, b))
    EXACT2(llong, llong, llmin(a, b)) EXACT2(llong, llong, llmax(a, b)) EXACT2(ullong, ullong, ullmin(a, b))
    EXACT2(ullong, ullong, ullmax(a, b))
    THREE(__sad) THREE(__usad) THREE(__byte_perm) THREE(__funnelshift_l) THREE(__funnelshift_lc) THREE(__funnelshift_r)
    THREE(__funnelshift_rc) EXACT3(uint, uint, Small, __fns(a, b % 32, c)) EXACT2(uint, Small, __fns(a, 16, b * 4))
    PRODUCTS(__dp4a, char4, uchar4) PRODUCTS(__dp2a_lo, short2, ushort2) PRODUCTS(__dp2a_hi, short2, ushort2)
}

__global__ void packed(Report report) {
    PACKED1(__vabs) PACKED1(__vabsss) PACKED1(__vneg) PACKED1(__vnegss)
    PACKED(__vadd) PACKED(__vaddss) PACKED(__vaddus) PACKED(__vsub) PACKED(__vsubss) PACKED(__vsubus) PACKED(__vhaddu)
    BOTH_SIGNS(__vavg) BOTH_SIGNS(__vabsdiff) BOTH_SIGNS(__vmin) BOTH_SIGNS(__vmax) BOTH_SIGNS(__vsad)
    COMPARISONS(__vcmp) COMPARISONS(__vset) ORDER(min) ORDER(max)
}

int main() { return print(whole) | print(packed); }
