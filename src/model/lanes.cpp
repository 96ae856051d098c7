#include "model/lanes.hpp"

// One target for each vector width keeps the build short.
#define HWY_DISABLED_TARGETS                                                                                           \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/lanes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace texelscope::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using IntTag = hn::ScalableTag<std::int32_t>;
using FloatTag = hn::ScalableTag<float>;
using DoubleTag = hn::ScalableTag<double>;
using WideTag = hn::ScalableTag<std::int64_t>;
using Ints = hn::Vec<IntTag>;
using Doubles = hn::Vec<DoubleTag>;

HWY_INLINE Ints all(std::int32_t value) { return hn::Set(IntTag(), value); }

template <class T> HWY_INLINE Ints loadLanes(const std::byte* stored, std::size_t at) {
    const auto narrow = hn::LoadU(hn::Rebind<T, IntTag>(), reinterpret_cast<const T*>(stored) + at);
    if constexpr (sizeof(T) == 4) return narrow;
    else return hn::PromoteTo(IntTag(), narrow);
}

HWY_INLINE void storeLanes(Ints words, std::uint32_t* out) {
    hn::StoreU(words, IntTag(), reinterpret_cast<std::int32_t*>(out));
}

HWY_INLINE Ints dividedBy(Ints values, std::int32_t top) {
    const auto floats = hn::ConvertTo(FloatTag(), hn::Max(values, all(-top)));
    return hn::BitCast(IntTag(), hn::Div(floats, hn::Set(FloatTag(), static_cast<float>(top))));
}

template <class T> void decodeAs(bool normalized, const std::byte* stored, std::size_t count, std::uint32_t* out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(IntTag())) {
        const Ints values = loadLanes<T>(stored, i);
        storeLanes(normalized ? dividedBy(values, std::numeric_limits<T>::max()) : values, out + i);
    }
}

void decodeHalves(const std::byte* stored, std::size_t count, std::uint32_t* out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(IntTag())) {
        const Ints bits = loadLanes<std::uint16_t>(stored, i);
        const Ints magnitude = hn::And(bits, all(0x7FFF));
        const Ints rebias = hn::IfThenElse(hn::Ge(magnitude, all(0x7C00)), all(224 << 23), all(112 << 23));
        const Ints denormal =
            hn::BitCast(IntTag(), hn::Mul(hn::ConvertTo(FloatTag(), magnitude), hn::Set(FloatTag(), 0x1p-24F)));
        const Ints value =
            hn::IfThenElse(hn::Lt(magnitude, all(0x400)), denormal, hn::Add(hn::ShiftLeft<13>(magnitude), rebias));
        storeLanes(hn::Or(value, hn::ShiftLeft<16>(hn::And(bits, all(0x8000)))), out + i);
    }
}

HWY_INLINE std::array<Ints, 4> weightsOf(const QuadRun& quad, std::size_t at) {
    const auto part = [](Ints whole, Ints fraction, std::int32_t tie)
                          HWY_ATTR { return hn::ShiftRight<8>(hn::MulAdd(whole, fraction, all(tie))); };
    const Ints right = part(all(quad.total), hn::LoadU(IntTag(), quad.xFraction + at), 128);
    const Ints left = hn::Sub(all(quad.total), right);
    const Ints upperRight = part(right, all(quad.yFraction), 128);
    const Ints upperLeft = part(left, all(quad.yFraction), 127);
    return {hn::Sub(left, upperLeft), hn::Sub(right, upperRight), upperLeft, upperRight};
}

template <class T> bool blendIntegerLanes(std::span<const QuadRun> quads, std::size_t count, std::uint32_t* out) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(IntTag())) {
        Ints sum = all(0);
        for (const QuadRun& quad : quads) {
            const auto weights = weightsOf(quad, i);
            HWY_UNROLL(4)
            for (std::size_t k = 0; k < 4; ++k) sum = hn::MulAdd(loadLanes<T>(quad.texels[k], i), weights[k], sum);
        }
        if constexpr (std::is_same_v<T, std::uint8_t>) sum = hn::Add(sum, hn::ShiftLeft<8>(sum));
        if constexpr (std::is_same_v<T, std::int8_t>) {
            sum = hn::Add(sum,
                          hn::ShiftRight<3>(hn::Add(hn::Add(hn::ShiftRight<4>(sum), hn::ShiftRight<12>(sum)), all(4))));
        } else {
            sum = hn::ShiftRight<8>(hn::Add(sum, all(128)));
        }
        storeLanes(dividedBy(sum, std::is_signed_v<T> ? 32767 : 65535), out + i);
    }
    return false;
}

/// A quad's sum, high * 256 + low, which is too wide for one 32-bit lane, and its largest biased exponent.
struct QuadSum {
    Ints high;
    Ints low;
    Ints exponent;
};

template <bool Half> struct FloatLanes {
    using Stored = std::conditional_t<Half, std::uint16_t, std::int32_t>;
    static constexpr int fractionBits = Half ? 10 : 23;
    static constexpr int bias = Half ? 15 : 127;

    /// `worst` collects the largest exponent field seen.
    static HWY_INLINE QuadSum sumQuad(const QuadRun& quad, std::size_t at, Ints& worst) {
        const auto weights = weightsOf(quad, at);
        std::array<Ints, 4> bits{};
        std::array<Ints, 4> fields{};
        QuadSum sum{all(0), all(0), all(1)};
        HWY_UNROLL(4)
        for (std::size_t k = 0; k < 4; ++k) {
            bits[k] = loadLanes<Stored>(quad.texels[k], at);
            fields[k] = hn::And(hn::ShiftRight<fractionBits>(bits[k]), all(2 * bias + 1));
            worst = hn::Max(worst, fields[k]);
            sum.exponent = hn::Max(sum.exponent, hn::IfThenZeroElse(hn::Eq(weights[k], all(0)), fields[k]));
        }
        HWY_UNROLL(4)
        for (std::size_t k = 0; k < 4; ++k) {
            const Ints fraction = hn::And(bits[k], all((1 << fractionBits) - 1));
            const Ints whole = hn::IfThenElse(hn::Eq(fields[k], all(0)), Half ? fraction : all(0),
                                              hn::Or(fraction, all(1 << fractionBits)));
            const Ints shift = hn::Clamp(hn::Sub(sum.exponent, hn::Max(fields[k], all(1))), all(0), all(31));
            const Ints kept = hn::IfNegativeThenNegOrUndefIfZero(
                hn::Or(hn::ShiftLeft<(Half ? 16 : 0)>(bits[k]), all(1)), hn::Shr(hn::ShiftLeft<4>(whole), shift));
            sum.high = hn::MulAdd(hn::ShiftRight<8>(kept), weights[k], sum.high);
            sum.low = hn::MulAdd(hn::And(kept, all(255)), weights[k], sum.low);
        }
        return sum;
    }

    template <bool Upper, class Tag> static HWY_INLINE auto widened(Tag tag, Ints values) {
        if constexpr (Upper) return hn::PromoteUpperTo(tag, values);
        else return hn::PromoteLowerTo(tag, values);
    }

    template <bool Upper> static HWY_INLINE Doubles powerOfTwo(Ints exponent) {
        return hn::BitCast(DoubleTag(), hn::ShiftLeft<52>(widened<Upper>(WideTag(), hn::Add(exponent, all(1023)))));
    }

    template <bool Upper> static HWY_INLINE auto roundedSum(const QuadSum* sums, std::size_t quads, Ints common) {
        Doubles total = hn::Zero(DoubleTag());
        for (std::size_t q = 0; q < quads; ++q) {
            const Doubles sum = hn::MulAdd(widened<Upper>(DoubleTag(), sums[q].high), hn::Set(DoubleTag(), 256),
                                           widened<Upper>(DoubleTag(), sums[q].low));
            total = quads == 1
                        ? sum
                        : hn::Add(total, hn::Floor(hn::Mul(sum, powerOfTwo<Upper>(hn::Sub(sums[q].exponent, common)))));
        }
        total = hn::Mul(total, powerOfTwo<Upper>(hn::Sub(common, all(bias + fractionBits + 4 + 8))));
        // Adding half a unit to the magnitude's bits and cutting there rounds ties away from zero.
        constexpr std::int64_t unit = std::int64_t{1} << (52 - fractionBits);
        const auto bits =
            hn::And(hn::Add(hn::BitCast(WideTag(), total), hn::Set(WideTag(), unit / 2)), hn::Set(WideTag(), -unit));
        return hn::DemoteTo(hn::Half<FloatTag>(), hn::BitCast(DoubleTag(), bits));
    }

    template <std::size_t Most> static bool run(std::span<const QuadRun> quads, std::size_t count, std::uint32_t* out) {
        const std::size_t quadCount = Most == 1 ? 1 : quads.size();
        auto anyUnresolved = hn::MaskFalse(IntTag());
        for (std::size_t i = 0; i < count; i += hn::Lanes(IntTag())) {
            std::array<QuadSum, Most> sums{};
            Ints worst = all(0);
            Ints common = all(0);
            for (std::size_t q = 0; q < quadCount; ++q) {
                sums[q] = sumQuad(quads[q], i, worst);
                common = hn::Max(common, sums[q].exponent);
            }
            if (quadCount > 1) common = hn::Sub(common, hn::And(common, all(3)));
            const Ints result =
                hn::BitCast(IntTag(), hn::Combine(FloatTag(), roundedSum<true>(sums.data(), quadCount, common),
                                                  roundedSum<false>(sums.data(), quadCount, common)));

            const auto tiny = hn::Le(hn::And(result, all(0x7FFFFFFF)), all((128 - bias) << 23));
            const Ints firstSign = hn::ShiftLeft<(Half ? 16 : 0)>(loadLanes<Stored>(quads[0].texels[0], i));
            const auto plainZero = hn::And(hn::Eq(result, all(0)), hn::Ge(firstSign, all(0)));
            const auto unresolved = hn::Or(hn::Eq(worst, all(2 * bias + 1)), hn::AndNot(plainZero, tiny));
            anyUnresolved = hn::Or(anyUnresolved, unresolved);
            storeLanes(hn::Or(result, hn::VecFromMask(IntTag(), unresolved)), out + i);
        }
        return !hn::AllFalse(IntTag(), anyUnresolved);
    }
};

/// One quad of float32, the common case, in float arithmetic: each term is split in two, so that both sums are exact.
bool blendOneFloatQuad(const QuadRun& quad, std::size_t count, std::uint32_t* out) {
    const FloatTag tag;
    const auto constant = [tag](float value) HWY_ATTR { return hn::Set(tag, value); };
    const Ints smallestScalable = all(64 << 23);
    auto anyUnresolved = hn::MaskFalse(IntTag());
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
        // The wait for the next row's memory hides behind this row's arithmetic.
        if (i * sizeof(float) < quad.upcoming.size()) hwy::Prefetch(&quad.upcoming[i * sizeof(float)]);
        const auto weights = weightsOf(quad, i);
        std::array<Ints, 4> bits{};
        Ints worst = all(0);
        Ints top = all(0);
        HWY_UNROLL(4)
        for (std::size_t k = 0; k < 4; ++k) {
            const Ints stored = loadLanes<std::int32_t>(quad.texels[k], i);
            bits[k] = hn::IfThenZeroElse(hn::Eq(weights[k], all(0)), stored);
            worst = hn::Max(worst, hn::And(stored, all(0x7F800000)));
            top = hn::Max(top, hn::And(bits[k], all(0x7F800000)));
        }
        const Ints exponent = hn::Max(top, smallestScalable);
        const auto toFixed = hn::BitCast(tag, hn::Sub(all(217 << 23), hn::Sub(exponent, smallestScalable)));
        auto high = hn::Zero(tag);
        auto low = hn::Zero(tag);
        HWY_UNROLL(4)
        for (std::size_t k = 0; k < 4; ++k) {
            const auto kept = hn::Trunc(hn::Mul(hn::BitCast(tag, bits[k]), toFixed));
            const auto upper = hn::Trunc(hn::Mul(kept, constant(0x1p-12F)));
            const auto weight = hn::ConvertTo(tag, weights[k]);
            high = hn::MulAdd(upper, weight, high);
            low = hn::MulAdd(hn::NegMulAdd(upper, constant(0x1p12F), kept), weight, low);
        }
        const auto even = hn::MulAdd(high, constant(0x1p12F), low);
        // Where the sum needs rounding, a quarter more sends ties away from zero and moves nothing else.
        const auto away = hn::MulAdd(high, constant(0x1p12F), hn::Add(low, hn::CopySignToAbs(constant(0.25F), even)));
        const auto sum = hn::IfThenElse(hn::Ge(hn::Abs(even), constant(0x1p24F)), away, even);
        const Ints result = hn::BitCast(IntTag(), hn::Mul(sum, hn::BitCast(tag, hn::Sub(exponent, all(35 << 23)))));

        const auto zero = hn::Eq(hn::ShiftLeft<1>(result), all(0));
        const auto signedZero =
            hn::And(zero, hn::Lt(hn::Or(loadLanes<std::int32_t>(quad.texels[0], i), result), all(0)));
        const auto tiny = hn::And(hn::Gt(top, all(0)), hn::Lt(top, smallestScalable));
        const auto unresolved = hn::Or(hn::Eq(worst, all(0x7F800000)), hn::Or(signedZero, tiny));
        anyUnresolved = hn::Or(anyUnresolved, unresolved);
        storeLanes(hn::Or(result, hn::VecFromMask(IntTag(), unresolved)), out + i);
    }
    return !hn::AllFalse(IntTag(), anyUnresolved);
}

template <class T> void measureAs(std::span<const std::uint32_t> words, std::span<ComponentStatistics> components) {
    const hn::ScalableTag<T> tag;
    const std::size_t lanes = hn::Lanes(tag);
    auto lowest = hn::Set(tag, std::numeric_limits<T>::max());
    auto highest = hn::Set(tag, std::numeric_limits<T>::lowest());
    Ints zeros = all(0);
    Ints finites = all(0);
    const std::size_t rounds = words.size() / lanes;
    for (std::size_t i = 0; i < rounds; ++i) {
        const auto values = hn::BitCast(tag, hn::LoadU(hn::ScalableTag<std::uint32_t>(), &words[i * lanes]));
        auto finite = hn::Not(hn::MaskFalse(tag));
        if constexpr (std::is_floating_point_v<T>) finite = hn::IsFinite(values);
        lowest = hn::MaskedMinOr(lowest, finite, lowest, values);
        highest = hn::MaskedMaxOr(highest, finite, highest, values);
        zeros = hn::Sub(zeros, hn::BitCast(IntTag(), hn::VecFromMask(tag, hn::Eq(values, hn::Zero(tag)))));
        finites = hn::Sub(finites, hn::BitCast(IntTag(), hn::VecFromMask(tag, finite)));
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const auto finite = static_cast<std::size_t>(hn::ExtractLane(finites, lane));
        ComponentStatistics part{.zeros = static_cast<std::size_t>(hn::ExtractLane(zeros, lane)),
                                 .nonFinite = rounds - finite};
        if (finite > 0) {
            part.min = hn::ExtractLane(lowest, lane);
            part.max = hn::ExtractLane(highest, lane);
        }
        components[lane % components.size()].merge(part);
    }
    for (std::size_t i = rounds * lanes; i < words.size(); ++i)
        components[i % components.size()].add(std::bit_cast<T>(words[i]));
}

void decodeForTarget(const ChannelCodec& codec, const std::byte* stored, std::size_t count, std::uint32_t* out) {
    switch (codec.type) {
    case ScalarType::Float16: decodeHalves(stored, count, out); break;
    case ScalarType::Int8: decodeAs<std::int8_t>(codec.normalized, stored, count, out); break;
    case ScalarType::Uint8: decodeAs<std::uint8_t>(codec.normalized, stored, count, out); break;
    case ScalarType::Int16: decodeAs<std::int16_t>(codec.normalized, stored, count, out); break;
    case ScalarType::Uint16: decodeAs<std::uint16_t>(codec.normalized, stored, count, out); break;
    default: decodeAs<std::int32_t>(false, stored, count, out);
    }
}

bool blendForTarget(const ChannelCodec& codec, std::span<const QuadRun> quads, std::size_t count, std::uint32_t* out) {
    switch (codec.type) {
    case ScalarType::Float16:
        return quads.size() == 1 ? FloatLanes<true>::run<1>(quads, count, out)
                                 : FloatLanes<true>::run<4>(quads, count, out);
    case ScalarType::Int8: return blendIntegerLanes<std::int8_t>(quads, count, out);
    case ScalarType::Uint8: return blendIntegerLanes<std::uint8_t>(quads, count, out);
    case ScalarType::Int16: return blendIntegerLanes<std::int16_t>(quads, count, out);
    case ScalarType::Uint16: return blendIntegerLanes<std::uint16_t>(quads, count, out);
    default:
        return quads.size() == 1 ? blendOneFloatQuad(quads[0], count, out)
                                 : FloatLanes<false>::run<4>(quads, count, out);
    }
}

void measureForTarget(std::span<const std::uint32_t> words, ChannelKind kind,
                      std::span<ComponentStatistics> components) {
    if (kind == ChannelKind::Float) measureAs<float>(words, components);
    else if (kind == ChannelKind::Signed) measureAs<std::int32_t>(words, components);
    else measureAs<std::uint32_t>(words, components);
}

} // namespace
} // namespace texelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace texelscope {

HWY_EXPORT(decodeForTarget);
HWY_EXPORT(blendForTarget);
HWY_EXPORT(measureForTarget);

void decodeLanes(const ChannelCodec& codec, const std::byte* stored, std::size_t count, std::uint32_t* out) {
    HWY_DYNAMIC_DISPATCH(decodeForTarget)(codec, stored, count, out);
}

bool blendLanes(const ChannelCodec& codec, std::span<const QuadRun> quads, std::size_t count, std::uint32_t* out) {
    return HWY_DYNAMIC_DISPATCH(blendForTarget)(codec, quads, count, out);
}

void measureLanes(std::span<const std::uint32_t> words, ChannelKind kind, std::span<ComponentStatistics> components) {
    HWY_DYNAMIC_DISPATCH(measureForTarget)(words, kind, components);
}

} // namespace texelscope
#endif
