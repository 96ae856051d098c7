#pragma once

#include <cstdint>
#include <string_view>

namespace texelscope {

// A fat binary is nvcc's container for one file's kernels: a header, and then an entry for each form that they were
// compiled to. NVIDIA does not document the layout, so fields that are not needed here are left unnamed.

constexpr std::string_view fatBinaryMagic = "\x50\xED\x55\xBA";

/// What the runtime hands the driver for each file that is built into a program.
struct FatBinaryWrapper {
    static constexpr std::string_view wrapperMagic = "\xB1\x43\x62\x46";
    static constexpr std::uint32_t wholeProgram = 1; ///< not linked from parts with -rdc

    std::uint32_t magic;
    std::uint32_t version;
    const char* fatBinary;
};

struct FatBinaryHeader {
    std::uint32_t magic;
    std::uint32_t unused;
    std::uint64_t entryBytes; ///< of all the entries together
};
static_assert(sizeof(FatBinaryHeader) == 16);

/// How every entry's header starts. The payload follows the whole header, which is `headerBytes` long.
struct FatEntryHeader {
    static constexpr std::uint16_t ptxKind = 1;
    static constexpr std::uint64_t lz4Flag = 0x2000;
    static constexpr std::uint64_t zstdFlag = 0x8000;

    std::uint16_t kind;
    std::uint16_t unused1;
    std::uint32_t headerBytes;
    std::uint64_t payloadBytes;
    std::uint32_t packedBytes; ///< of a compressed payload, less its padding
    std::uint32_t unused2[2];
    std::uint32_t architecture; ///< 90 for sm_90
    std::uint32_t unused3[2];
    std::uint64_t flags;
};
static_assert(sizeof(FatEntryHeader) == 48);

/// The longer header of an entry whose payload is compressed.
struct PackedFatEntryHeader {
    FatEntryHeader common;
    std::uint64_t unused;
    std::uint64_t unpackedBytes;
};
static_assert(sizeof(PackedFatEntryHeader) == 64);

} // namespace texelscope
