#include "scenario/choices.hpp"

#include <array>

namespace texelscope {

#define TEXELSCOPE_CHOICES(Enum, ...)                                                                                  \
    template <> std::span<const Choice> choicesOf<Enum>() {                                                            \
        static constexpr auto list = std::to_array<Choice>({__VA_ARGS__});                                             \
        return list;                                                                                                   \
    }

// clang-format off
TEXELSCOPE_CHOICES(ScalarType,
    {"float16", "half", "16-bit floats"},
    {"float32", "float", "32-bit floats"},
    {"float64", "double", "Doubles. There is no double texel: they travel as int2"},
    {"int8", "signed char", "-128 to 127"},
    {"int16", "short", "-32768 to 32767"},
    {"int32", "int", "32-bit signed integers"},
    {"uint8", "unsigned char", "0 to 255"},
    {"uint16", "unsigned short", "0 to 65535"},
    {"uint32", "unsigned int", "32-bit unsigned integers"})
TEXELSCOPE_CHOICES(Pattern,
    {"ramp", "", "Each texel holds its own index: 0, 1, 2 and so on"},
    {"gradient", "", "Rises along x in the first channel, y in the second, z in the third"},
    {"checker", "", "Alternating texels"},
    {"card", "", "A letter F on a coloured field, so that mirroring shows"},
    {"rings", "", "Concentric waves that tighten outwards"},
    {"noise", "", "Repeatable random values"},
    {"impulse", "", "One bright texel in the middle"},
    {"slices", "", "Each slice is constant: 10, 20, 30 and so on"},
    {"zeros", "", "Nothing but 0"})
TEXELSCOPE_CHOICES(ChannelKind,
    {"signed", "cudaChannelFormatKindSigned", "Signed integers"},
    {"unsigned", "cudaChannelFormatKindUnsigned", "Unsigned integers"},
    {"float", "cudaChannelFormatKindFloat", "16-bit or 32-bit floats"},
    {"none", "cudaChannelFormatKindNone", "What cudaCreateChannelDesc<T>() gives for a type it does not know"})
TEXELSCOPE_CHOICES(ResourceType,
    {"array", "cudaResourceTypeArray", "An opaque 1D, 2D or 3D array from cudaMalloc3DArray"},
    {"mipmappedArray", "cudaResourceTypeMipmappedArray", "An array with a chain of half-size levels"},
    {"linear", "cudaResourceTypeLinear", "cudaMalloc memory, read by index with no filtering or addressing"},
    {"pitch2D", "cudaResourceTypePitch2D", "Padded rows from cudaMallocPitch"})
TEXELSCOPE_CHOICES(AddressMode,
    {"wrap", "cudaAddressModeWrap", "Repeats the texture; needs normalized coordinates"},
    {"clamp", "cudaAddressModeClamp", "Repeats the edge texel"},
    {"mirror", "cudaAddressModeMirror", "Repeats it, every other copy flipped; needs normalized coordinates"},
    {"border", "cudaAddressModeBorder", "Returns the border colour"})
TEXELSCOPE_CHOICES(FilterMode,
    {"point", "cudaFilterModePoint", "Takes the nearest one"},
    {"linear", "cudaFilterModeLinear", "Blends the neighbours with 8-bit weights"})
TEXELSCOPE_CHOICES(ReadMode,
    {"elementType", "cudaReadModeElementType", "Returns the texel as it is stored"},
    {"normalizedFloat", "cudaReadModeNormalizedFloat", "Maps 8-bit and 16-bit integers to 0..1, or -1..1 if signed"})
TEXELSCOPE_CHOICES(Function,
    {"tex1Dfetch", "", "Linear memory, by integer index"},
    {"tex1D", "", "A 1D array"},
    {"tex2D", "", "A 2D array or pitched memory"},
    {"tex3D", "", "A 3D array"},
    {"tex1DLayered", "", "One layer of a 1D layered array"},
    {"tex2DLayered", "", "One layer of a 2D layered array"},
    {"texCubemap", "", "A cubemap, by direction"},
    {"texCubemapLayered", "", "One cube of a layered cubemap"},
    {"tex2Dgather", "", "One channel of the four texels that a linear filter would blend"},
    {"tex1DLod", "", "A 1D mipmapped array, at a level of detail"},
    {"tex2DLod", "", "A 2D mipmapped array, at a level of detail"},
    {"tex3DLod", "", "A 3D mipmapped array, at a level of detail"})
TEXELSCOPE_CHOICES(FetchType,
    {"float", "float", ""}, {"float2", "float2", ""}, {"float4", "float4", ""},
    {"int", "int", ""}, {"int2", "int2", ""}, {"int4", "int4", ""},
    {"uint", "unsigned int", ""}, {"uint2", "uint2", ""}, {"uint4", "uint4", ""})
TEXELSCOPE_CHOICES(CopyMethod,
    {"whole", "cudaMemcpy3D", "One cudaMemcpy3D for the whole array"},
    {"perSlice", "", "One cudaMemcpy3D for each slice or layer"},
    {"legacy", "cudaMemcpyToArray", "The deprecated copy by byte count, which knows only one slice"})
TEXELSCOPE_CHOICES(Guard,
    {">=", "", "if (x >= n) return;"},
    {">", "", "if (x > n) return; lets thread n through"})
TEXELSCOPE_CHOICES(Lab,
    {"texture", "", "One texture and its fetches"},
    {"table", "", "A table of buffers, read as table[i][j]"},
    {"pitched", "", "A pitched 2D array in a kernel"},
    {"shared", "", "Shared memory and pointer types"})
TEXELSCOPE_CHOICES(Element,
    {"float", "float", "4 bytes"},
    {"double", "double", "8 bytes"},
    {"complex", "double2", "Two doubles, 16 bytes"})
TEXELSCOPE_CHOICES(TableMethod,
    {"objects", "", "An array of texture objects"},
    {"layered", "", "One 1D layered texture"},
    {"ldg", "__ldg", "No texture: plain pointers read through the read-only cache"})
TEXELSCOPE_CHOICES(TableIndex,
    {"compileTime", "", "The loop over j is unrolled, so each handle stays in a register"},
    {"runTime", "", "j is computed in the kernel, so the array must be addressable"})
TEXELSCOPE_CHOICES(Memory,
    {"device", "", "From cudaMalloc"},
    {"host", "", "From malloc or new"})
TEXELSCOPE_CHOICES(HostLayout,
    {"contiguous", "", "One block, row after row"},
    {"rowPointers", "", "An array of pointers to rows allocated one by one"})
TEXELSCOPE_CHOICES(Indexing,
    {"doubleSubscript", "a[i][j]", "Treats the memory as an array of row pointers"},
    {"width", "a[i * width + j]", "Assumes that rows have no padding"},
    {"pitch", "base + i * pitch", "Steps to the row in bytes, then indexes it"})
TEXELSCOPE_CHOICES(PointerType,
    {"float", "float*", "What the kernel's parameters ask for"},
    {"int", "int*", "The wrong type, which the compiler refuses"},
    {"intCast", "(float*) int*", "The wrong type, forced with a cast"})
// clang-format on

} // namespace texelscope
