#pragma once

// The intrinsics on the four bytes or the two halves of a word at once.

#include "abi.h"

namespace texelscope_rt {

template <class Lane> TEXELSCOPE_BOTH int laneOf(unsigned word, int lane) {
    return (Lane)(word >> 8 * sizeof(Lane) * lane);
}

template <class Lane> TEXELSCOPE_DEVICE int saturated(int value) {
    constexpr int values = 1 << 8 * sizeof(Lane), least = (Lane)-1 < 0 ? -values / 2 : 0;
    return value < least ? least : value >= least + values ? least + values - 1 : value;
}

enum class LaneOperation {
    Sum,
    SaturatedSum,
    Difference,
    SaturatedDifference,
    Distance,
    SaturatedDistance,
    Mean,
    LowerMean,
    Least,
    Most,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual
};

/// A comparison gives all ones where it holds.
template <class Lane> TEXELSCOPE_DEVICE int inLane(LaneOperation operation, int a, int b) {
    switch (operation) {
    case LaneOperation::Sum: return a + b;
    case LaneOperation::SaturatedSum: return saturated<Lane>(a + b);
    case LaneOperation::Difference: return a - b;
    case LaneOperation::SaturatedDifference: return saturated<Lane>(a - b);
    case LaneOperation::Distance: return a < b ? b - a : a - b;
    case LaneOperation::SaturatedDistance: return saturated<Lane>(a < b ? b - a : a - b);
    case LaneOperation::Mean: return (a + b + (a + b >= 0)) >> 1;
    case LaneOperation::LowerMean: return (a + b) >> 1;
    case LaneOperation::Least: return a < b ? a : b;
    case LaneOperation::Most: return a < b ? b : a;
    case LaneOperation::Equal: return -(a == b);
    case LaneOperation::Unequal: return -(a != b);
    case LaneOperation::Less: return -(a < b);
    case LaneOperation::LessOrEqual: return -(a <= b);
    case LaneOperation::Greater: return -(a > b);
    default: return -(a >= b);
    }
}

template <class Lane> TEXELSCOPE_DEVICE unsigned inLanes(LaneOperation operation, unsigned a, unsigned b) {
    constexpr int bits = 8 * sizeof(Lane);
    unsigned word = 0;
    for (int lane = 0; lane < 32 / bits; ++lane)
        word |= (inLane<Lane>(operation, laneOf<Lane>(a, lane), laneOf<Lane>(b, lane)) & ((1U << bits) - 1))
                << bits * lane;
    return word;
}

/// Adds to `sum` the products of all of `a`'s lanes with the lowest of `b`'s.
template <class First, class Second> TEXELSCOPE_DEVICE unsigned dotProduct(unsigned a, unsigned b, unsigned sum) {
    for (int lane = 0; lane < 4 / (int)sizeof(First); ++lane) sum += laneOf<First>(a, lane) * laneOf<Second>(b, lane);
    return sum;
}

/// The greater or the lesser of each pair of lanes, of a word or of its halves. A flag tells that `a` was taken.
template <class Lane>
TEXELSCOPE_BOTH unsigned chosen(bool most, unsigned a, unsigned b, bool* high = nullptr, bool* low = nullptr) {
    const bool takesLow = most ? (Lane)a >= (Lane)b : (Lane)a <= (Lane)b;
    if (low != nullptr) *low = takesLow;
    if (sizeof(Lane) == 4) return takesLow ? a : b;
    const bool takesHigh = most ? (Lane)(a >> 16) >= (Lane)(b >> 16) : (Lane)(a >> 16) <= (Lane)(b >> 16);
    if (high != nullptr) *high = takesHigh;
    return ((takesHigh ? a : b) & 0xFFFF0000) | ((takesLow ? a : b) & 0xFFFF);
}

template <class Lane> TEXELSCOPE_BOTH unsigned laneSums(unsigned a, unsigned b) {
    return sizeof(Lane) == 4 ? a + b : ((a & 0xFFFF0000) + (b & 0xFFFF0000)) | ((a + b) & 0xFFFF);
}

} // namespace texelscope_rt

#define TEXELSCOPE_LANES(name, Lane, operation)                                                                        \
    TEXELSCOPE_DEVICE unsigned name(unsigned a, unsigned b) {                                                          \
        return texelscope_rt::inLanes<Lane>(texelscope_rt::LaneOperation::operation, a, b);                            \
    }
#define TEXELSCOPE_PACKED(name, sign, operation)                                                                       \
    TEXELSCOPE_LANES(name##2, sign short, operation) TEXELSCOPE_LANES(name##4, sign char, operation)
#define TEXELSCOPE_BOTH_SIGNS(name, operation)                                                                         \
    TEXELSCOPE_PACKED(name##s, signed, operation) TEXELSCOPE_PACKED(name##u, unsigned, operation)
TEXELSCOPE_PACKED(__vadd, unsigned, Sum)
TEXELSCOPE_PACKED(__vaddss, signed, SaturatedSum)
TEXELSCOPE_PACKED(__vaddus, unsigned, SaturatedSum)
TEXELSCOPE_PACKED(__vsub, unsigned, Difference)
TEXELSCOPE_PACKED(__vsubss, signed, SaturatedDifference)
TEXELSCOPE_PACKED(__vsubus, unsigned, SaturatedDifference)
TEXELSCOPE_PACKED(__vhaddu, unsigned, LowerMean)
TEXELSCOPE_BOTH_SIGNS(__vabsdiff, Distance)
TEXELSCOPE_BOTH_SIGNS(__vavg, Mean)
TEXELSCOPE_BOTH_SIGNS(__vmin, Least)
TEXELSCOPE_BOTH_SIGNS(__vmax, Most)

#define TEXELSCOPE_COMPARISON(name, sign, operation)                                                                   \
    TEXELSCOPE_PACKED(__vcmp##name, sign, operation)                                                                   \
    TEXELSCOPE_DEVICE unsigned __vset##name##2(unsigned a, unsigned b) { return __vcmp##name##2(a, b) & 0x00010001; }  \
    TEXELSCOPE_DEVICE unsigned __vset##name##4(unsigned a, unsigned b) { return __vcmp##name##4(a, b) & 0x01010101; }
#define TEXELSCOPE_COMPARISONS(name, operation)                                                                        \
    TEXELSCOPE_COMPARISON(name##s, signed, operation) TEXELSCOPE_COMPARISON(name##u, unsigned, operation)
TEXELSCOPE_COMPARISON(eq, unsigned, Equal)
TEXELSCOPE_COMPARISON(ne, unsigned, Unequal)
TEXELSCOPE_COMPARISONS(lt, Less)
TEXELSCOPE_COMPARISONS(le, LessOrEqual)
TEXELSCOPE_COMPARISONS(gt, Greater)
TEXELSCOPE_COMPARISONS(ge, GreaterOrEqual)
#undef TEXELSCOPE_COMPARISONS
#undef TEXELSCOPE_COMPARISON
#undef TEXELSCOPE_BOTH_SIGNS
#undef TEXELSCOPE_PACKED
#undef TEXELSCOPE_LANES

#define TEXELSCOPE_DERIVED(lanes, Lane)                                                                                \
    TEXELSCOPE_DEVICE unsigned __vneg##lanes(unsigned a) { return __vsub##lanes(0, a); }                               \
    TEXELSCOPE_DEVICE unsigned __vnegss##lanes(unsigned a) { return __vsubss##lanes(0, a); }                           \
    TEXELSCOPE_DEVICE unsigned __vabs##lanes(unsigned a) { return __vabsdiffs##lanes(a, 0); }                          \
    TEXELSCOPE_DEVICE unsigned __vabsss##lanes(unsigned a) {                                                           \
        return texelscope_rt::inLanes<signed Lane>(texelscope_rt::LaneOperation::SaturatedDistance, a, 0);             \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE unsigned __vsads##lanes(unsigned a, unsigned b) {                                                \
        return texelscope_rt::dotProduct<unsigned Lane, unsigned char>(__vabsdiffs##lanes(a, b), 0x01010101, 0);       \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE unsigned __vsadu##lanes(unsigned a, unsigned b) {                                                \
        return texelscope_rt::dotProduct<unsigned Lane, unsigned char>(__vabsdiffu##lanes(a, b), 0x01010101, 0);       \
    }
TEXELSCOPE_DERIVED(2, short)
TEXELSCOPE_DERIVED(4, char)
#undef TEXELSCOPE_DERIVED

#define TEXELSCOPE_DOT_PRODUCT(name, sign, Lane, Lanes, Bytes, skippedBits)                                            \
    TEXELSCOPE_DEVICE sign name(sign a, sign b, sign sum) {                                                            \
        return texelscope_rt::dotProduct<sign Lane, sign char>(a, b >> skippedBits, sum);                              \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE sign name(Lanes a, Bytes b, sign sum) {                                                          \
        return name(__builtin_bit_cast(sign, a), __builtin_bit_cast(sign, b), sum);                                    \
    }
TEXELSCOPE_DOT_PRODUCT(__dp4a, signed, char, char4, char4, 0)
TEXELSCOPE_DOT_PRODUCT(__dp4a, unsigned, char, uchar4, uchar4, 0)
TEXELSCOPE_DOT_PRODUCT(__dp2a_lo, signed, short, short2, char4, 0)
TEXELSCOPE_DOT_PRODUCT(__dp2a_lo, unsigned, short, ushort2, uchar4, 0)
TEXELSCOPE_DOT_PRODUCT(__dp2a_hi, signed, short, short2, char4, 16)
TEXELSCOPE_DOT_PRODUCT(__dp2a_hi, unsigned, short, ushort2, uchar4, 16)
#undef TEXELSCOPE_DOT_PRODUCT

// The minima and maxima for dynamic programming. The relu forms give 0 in place of a negative result.
#define TEXELSCOPE_CHOICES(name, most, form, Word, Lane)                                                               \
    TEXELSCOPE_BOTH Word __vi##name##3##form(Word a, Word b, Word c) {                                                 \
        return texelscope_rt::chosen<Lane>(most, texelscope_rt::chosen<Lane>(most, a, b), c);                          \
    }                                                                                                                  \
    TEXELSCOPE_BOTH Word __viadd##name##form(Word a, Word b, Word c) {                                                 \
        return texelscope_rt::chosen<Lane>(most, texelscope_rt::laneSums<Lane>(a, b), c);                              \
    }
#define TEXELSCOPE_RELU(name, most, form, Word, Lane)                                                                  \
    TEXELSCOPE_BOTH Word __vi##name##form##_relu(Word a, Word b) {                                                     \
        return texelscope_rt::chosen<Lane>(true, texelscope_rt::chosen<Lane>(most, a, b), 0);                          \
    }                                                                                                                  \
    TEXELSCOPE_BOTH Word __vi##name##3##form##_relu(Word a, Word b, Word c) {                                          \
        return texelscope_rt::chosen<Lane>(true, __vi##name##3##form(a, b, c), 0);                                     \
    }                                                                                                                  \
    TEXELSCOPE_BOTH Word __viadd##name##form##_relu(Word a, Word b, Word c) {                                          \
        return texelscope_rt::chosen<Lane>(true, __viadd##name##form(a, b, c), 0);                                     \
    }
#define TEXELSCOPE_SIGN(name, most, letter, sign)                                                                      \
    TEXELSCOPE_CHOICES(name, most, _##letter##32, sign, sign)                                                          \
    TEXELSCOPE_CHOICES(name, most, _##letter##16x2, unsigned, sign short)                                              \
    TEXELSCOPE_BOTH sign __vib##name##_##letter##32(sign a, sign b, bool* isFirst) {                                   \
        return texelscope_rt::chosen<sign>(most, a, b, nullptr, isFirst);                                              \
    }                                                                                                                  \
    TEXELSCOPE_BOTH unsigned __vib##name##_##letter##16x2(unsigned a, unsigned b, bool* highIsFirst,                   \
                                                          bool* lowIsFirst) {                                          \
        return texelscope_rt::chosen<sign short>(most, a, b, highIsFirst, lowIsFirst);                                 \
    }
#define TEXELSCOPE_ORDER(name, most)                                                                                   \
    TEXELSCOPE_SIGN(name, most, s, signed)                                                                             \
    TEXELSCOPE_SIGN(name, most, u, unsigned)                                                                           \
    TEXELSCOPE_RELU(name, most, _s32, int, int)                                                                        \
    TEXELSCOPE_RELU(name, most, _s16x2, unsigned, short)
TEXELSCOPE_ORDER(min, false)
TEXELSCOPE_ORDER(max, true)
#undef TEXELSCOPE_ORDER
#undef TEXELSCOPE_SIGN
#undef TEXELSCOPE_RELU
#undef TEXELSCOPE_CHOICES
