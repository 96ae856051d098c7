#include "scenario/tables/choices.hpp"

#include "base/text.hpp"
#include "scenario/tables/choice_table.hpp"

#include <algorithm>

namespace texelscope {

bool Choice::isCalled(std::string_view text) const {
    std::string words;
    for (const std::string_view word : split(trimmed(text), ' ')) {
        if (!word.empty()) words += (words.empty() ? "" : " ") + lowerCase(word);
    }
    const auto matches = [&](std::string_view name) { return words == lowerCase(trimmed(name)); };
    return !words.empty() &&
           (matches(key) || matches(cudaName) || std::ranges::any_of(split(otherNames, ','), matches));
}

// Fetch functions, scalar types and fetch types have more to say, in tables of their own.
// clang-format off
TEXELSCOPE_CHOICES(Pattern,
    {Ramp, "ramp", "", "Each texel holds its own index: 0, 1, 2 and so on"},
    {Gradient, "gradient", "", "Rises along x in the first channel, y in the second, z in the third"},
    {Checker, "checker", "", "Alternating texels"},
    {Card, "card", "", "A letter F on a coloured field, so that mirroring shows"},
    {Rings, "rings", "", "Concentric waves that tighten outwards"},
    {Noise, "noise", "", "Repeatable random values"},
    {Impulse, "impulse", "", "One bright texel in the middle"},
    {Slices, "slices", "", "Each slice is constant: 10, 20, 30 and so on"},
    {Zeros, "zeros", "", "Nothing but 0"})
TEXELSCOPE_CHOICES(ResourceType,
    {Array, "array", "cudaResourceTypeArray", "An opaque 1D, 2D or 3D array from cudaMalloc3DArray"},
    {MipmappedArray, "mipmappedArray", "cudaResourceTypeMipmappedArray", "An array with a chain of half-size levels"},
    {Linear, "linear", "cudaResourceTypeLinear", "cudaMalloc memory, read by index with no filtering or addressing"},
    {Pitch2D, "pitch2D", "cudaResourceTypePitch2D", "Padded rows from cudaMallocPitch"})
TEXELSCOPE_CHOICES(AddressMode,
    {Wrap, "wrap", "cudaAddressModeWrap", "Repeats the texture; needs normalized coordinates"},
    {Clamp, "clamp", "cudaAddressModeClamp", "Repeats the edge texel"},
    {Mirror, "mirror", "cudaAddressModeMirror", "Repeats it, every other copy flipped; needs normalized coordinates"},
    {Border, "border", "cudaAddressModeBorder", "Returns the border colour"})
TEXELSCOPE_CHOICES(FilterMode,
    {Point, "point", "cudaFilterModePoint", "Takes the nearest one"},
    {Linear, "linear", "cudaFilterModeLinear", "Blends the neighbours with 8-bit weights"})
TEXELSCOPE_CHOICES(ReadMode,
    {ElementType, "elementType", "cudaReadModeElementType", "Returns the texel as it is stored"},
    {NormalizedFloat, "normalizedFloat", "cudaReadModeNormalizedFloat", "Maps 8-bit and 16-bit integers to 0..1, or -1..1 if signed"})
TEXELSCOPE_CHOICES(BoundaryMode,
    {Zero, "zero", "cudaBoundaryModeZero", "Outside the array, a read gives 0 and a write is dropped"},
    {Clamp, "clamp", "cudaBoundaryModeClamp", "Outside the array, the nearest place inside is used"},
    {Trap, "trap", "cudaBoundaryModeTrap", "Outside the array, the kernel is stopped. This is CUDA's default"})
TEXELSCOPE_CHOICES(CopyMethod,
    {Whole, "whole", "cudaMemcpy3D", "One cudaMemcpy3D for an array, one cudaMemcpy2D for pitched memory"},
    {PerSlice, "perSlice", "", "One cudaMemcpy3D for each slice or layer"},
    {Legacy, "legacy", "cudaMemcpyToArray", "The deprecated copy by byte count, which knows only one slice"},
    {Rows, "rows", "cudaMemcpy2DToArray", "The rows of one slice, with the width in bytes"},
    {Flat, "flat", "cudaMemcpy", "A plain copy into pitched memory, which knows nothing of rows"})
TEXELSCOPE_CHOICES(Guard,
    {GreaterOrEqual, ">=", "", "if (x >= n) return;"},
    {Greater, ">", "", "if (x > n) return; lets thread n through"})
TEXELSCOPE_CHOICES(Lab,
    {Texture, "texture", "", "One texture and its fetches"},
    {Table, "table", "", "A table of buffers, read as table[i][j]"},
    {Pitched, "pitched", "", "A pitched 2D array in a kernel"},
    {Shared, "shared", "", "Shared memory and pointer types"})
TEXELSCOPE_CHOICES(Element,
    {Float, "float", "float", "4 bytes"},
    {Double, "double", "double", "8 bytes"},
    {Complex, "complex", "double2", "Two doubles, 16 bytes"},
    {Byte, "byte", "unsigned char", "1 byte, as in a grey image", "uchar, uint8, uint8_t, char"},
    {Uchar3, "uchar3", "uchar3", "3 bytes, as in an RGB image"},
    {Uchar4, "uchar4", "uchar4", "4 bytes, as in an RGBA image"},
    {Ushort, "ushort", "unsigned short", "2 bytes", "uint16, uint16_t, short"},
    {Int, "int", "int", "4 bytes"},
    {Float2, "float2", "float2", "8 bytes"},
    {Float3, "float3", "float3", "12 bytes"},
    {Float4, "float4", "float4", "16 bytes"},
    {Record, "record", "struct", "A struct of as many bytes as you say"})
TEXELSCOPE_CHOICES(TableMethod,
    {Objects, "objects", "", "An array of texture objects"},
    {Layered, "layered", "", "One 1D layered texture"},
    {Ldg, "ldg", "__ldg", "No texture: plain pointers read through the read-only cache"})
TEXELSCOPE_CHOICES(TableIndex,
    {CompileTime, "compileTime", "", "The loop over j is unrolled, so each handle stays in a register"},
    {RunTime, "runTime", "", "j is computed in the kernel, so the array must be addressable"})
TEXELSCOPE_CHOICES(Memory,
    {Device, "device", "", "From cudaMalloc"},
    {Host, "host", "", "From malloc or new"})
TEXELSCOPE_CHOICES(HostLayout,
    {Contiguous, "contiguous", "", "One block, row after row"},
    {RowPointers, "rowPointers", "", "An array of pointers to rows allocated one by one"})
TEXELSCOPE_CHOICES(Indexing,
    {DoubleSubscript, "doubleSubscript", "a[i][j]", "Treats the memory as an array of row pointers"},
    {Width, "width", "a[i * width + j]", "Assumes that rows have no padding"},
    {Pitch, "pitch", "base + i * pitch", "Steps to the row in bytes, then indexes it"})
TEXELSCOPE_CHOICES(PointerType,
    {Float, "float", "float*", "What the kernel's parameters ask for"},
    {Int, "int", "int*", "The wrong type, which the compiler refuses"},
    {IntCast, "intCast", "(float*) int*", "The wrong type, forced with a cast"})
// clang-format on

} // namespace texelscope
