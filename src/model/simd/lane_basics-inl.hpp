// What the vector loops share. Highway includes this once for each instruction set.
#if defined(TEXELSCOPE_LANE_BASICS) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXELSCOPE_LANE_BASICS
#undef TEXELSCOPE_LANE_BASICS
#else
#define TEXELSCOPE_LANE_BASICS
#endif

#include "model/simd/lanes.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace texelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using IntTag = hn::ScalableTag<std::int32_t>;
using FloatTag = hn::ScalableTag<float>;
using DoubleTag = hn::ScalableTag<double>;
using WideTag = hn::ScalableTag<std::int64_t>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<FloatTag>;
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

HWY_INLINE Floats allFloats(float value) { return hn::Set(FloatTag(), value); }

HWY_INLINE Ints bitsOf(Floats values) { return hn::BitCast(IntTag(), values); }

HWY_INLINE std::array<Ints, 4> weightsOf(const QuadRun& quad, std::size_t at) {
    const auto part = [](Ints whole, Ints fraction, std::int32_t tie)
                          HWY_ATTR { return hn::ShiftRight<8>(hn::MulAdd(whole, fraction, all(tie))); };
    const Ints right = part(all(quad.total), hn::LoadU(IntTag(), quad.xFraction + at), 128);
    const Ints left = hn::Sub(all(quad.total), right);
    const Ints upperRight = part(right, all(quad.yFraction), 128);
    const Ints upperLeft = part(left, all(quad.yFraction), 127);
    return {hn::Sub(left, upperLeft), hn::Sub(right, upperRight), upperLeft, upperRight};
}

} // namespace texelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
