#pragma once

#include <cstdint>
#include <emmintrin.h>

/// Compiles a function, with all that it calls, for each width of vector. The loader takes the widest that runs.
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define TEXELSCOPE_FOR_EACH_VECTOR_WIDTH
#else
#define TEXELSCOPE_FOR_EACH_VECTOR_WIDTH [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#endif

namespace texelscope::emulator {

/// A bit for each of 64 bytes.
inline std::uint64_t differingBytes(const std::uint8_t* a, const std::uint8_t* b) {
    std::uint64_t equal = 0;
    for (unsigned i = 0; i < 64; i += sizeof(__m128i)) {
        const auto part = [&](const std::uint8_t* all) {
            return _mm_loadu_si128(reinterpret_cast<const __m128i*>(all + i));
        };
        equal |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(part(a), part(b)))) << i;
    }
    return ~equal;
}

/// Of 64 bytes, with a bit for each.
inline void copyBytesWhere(std::uint64_t bits, const std::uint8_t* from, std::uint8_t* to) {
    constexpr std::uint64_t inEachByte = 0x0101010101010101;
    const __m128i ownBits = _mm_set1_epi64x(static_cast<std::int64_t>(0x8040201008040201));
    for (unsigned i = 0; i < 64; i += sizeof(__m128i)) {
        const auto spread = [&](unsigned first) {
            return static_cast<std::int64_t>((bits >> first & 0xFF) * inEachByte);
        };
        const __m128i wanted = _mm_cmpeq_epi8(_mm_set_epi64x(spread(i + 8), spread(i)) & ownBits, ownBits);
        auto* const place = reinterpret_cast<__m128i*>(to + i);
        _mm_storeu_si128(place, (wanted & _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i))) |
                                    (~wanted & _mm_loadu_si128(place)));
    }
}

} // namespace texelscope::emulator
