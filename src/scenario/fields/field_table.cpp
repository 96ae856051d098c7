#include "base/enum_table.hpp"
#include "base/limits.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/fields/field_access.hpp"
#include "scenario/fields/field_rules.hpp"
#include <limits>

namespace texelscope {
namespace {

/// An axis that is changed was chosen, even if it is changed back to wrap.
void setAddressModes(Scenario& scenario, const FieldValue& value) {
    Texture& texture = scenario.texture;
    const auto modes = Codec<decltype(texture.addressMode)>::decode(value, 0);
    for (std::size_t axis = 0; axis < modes.size(); ++axis) {
        if (modes[axis] != texture.addressMode[axis])
            texture.stated.addressModes = std::max(texture.stated.addressModes, axis + 1);
    }
    texture.addressMode = modes;
}

/// A drag must not take it to 0 or below.
void setSpacing(Scenario& scenario, const FieldValue& value) {
    std::optional<Spacing>& spacing = scenario.data.spacing;
    spacing = Codec<std::optional<Spacing>>::decode(value, 0);
    if (spacing)
        std::ranges::transform(*spacing, spacing->begin(), [](double step) { return std::max(step, leastSpacing); });
}

constexpr Field setBy(void (*set)(Scenario&, const FieldValue&), Field made) {
    made.set = set;
    return made;
}

using namespace field_rules;
using Id = FieldId;
using Group = FieldGroup;

constexpr double largestInDim3 = std::numeric_limits<std::uint32_t>::max();

// A member's path in Scenario is its key in the file.
#define MEMBER(path) #path, [](auto& s) -> auto& { return s.path; }
#define READ_OPTION(name) "data." #name, [](auto& s) -> auto& { return s.data.readOptions.name; }

// clang-format off
constexpr std::array fields{
    field(Id::Title, MEMBER(title), Group::About, "Title", "",
          "Names the scenario in the window and in the gallery."),
    field(Id::Notes, MEMBER(notes), Group::About, "Notes", "",
          "Free text, shown above the findings."),
    field(Id::Lab, MEMBER(lab), Group::About, "Lab", "",
          "Which experiment this scenario is.",
          {.shown = never}),

    field(Id::DataType, MEMBER(data.type), Group::Data, "Host type", "the host array's element type",
          "What each value in the host buffer really is.",
          {.core = true, .unused = needsPlainData}),
    field(Id::DataChannels, MEMBER(data.channels), Group::Data, "Channels", "float, float2, float3, float4",
          "Values in each texel. CUDA has no three-channel format.",
          {.min = 1, .max = 4, .core = true, .unused = needsPlainData}),
    field(Id::DataSize, MEMBER(data.size), Group::Data, "Size", "cudaExtent",
          "Width, height and depth in texels. Height 0 makes a 1D array and depth 0 a 2D one; for layers, depth counts them.",
          {.dropsFill = true, .core = true, .parts = "width height depth"}),
    field(Id::DataCompression, MEMBER(data.compression), Group::Data, "Compression", "the host array's contents",
          "The values are the bytes of compressed blocks, each of 4 x 4 texels."),
    field(Id::DataValues, MEMBER(data.values), Group::Data, "Values", "the host array's contents",
          "Channel fastest, then x, y and z. For mipmaps, level 0 alone or every level in turn.",
          {.summary = countOfValues}),
    field(Id::DataFiles, MEMBER(data.files), Group::Data, "Files", "the host array's contents",
          "Images, arrays, text or raw binary. Several files stack as slices.",
          {.shown = never, .summary = countOfFiles}),
    field(Id::DataOffset, READ_OPTION(offset), Group::Data, "Offset", "fseek",
          "Bytes of header before the values of a raw file.",
          {.shown = never}),
    field(Id::DataBigEndian, READ_OPTION(bigEndian), Group::Data, "Big-endian", "a byte swap on the host",
          "The values of a raw file have their most significant byte first.",
          {.shown = never}),
    field(Id::DataHeaderLines, READ_OPTION(headerLines), Group::Data, "Header lines", "",
          "Lines of a text file that come before its values.",
          {.automatic = noneStated, .shown = never}),
    field(Id::DataIndexColumns, READ_OPTION(indexColumns), Group::Data, "Index columns", "",
          "Columns of a text file that label its rows and are no texels.",
          {.automatic = noneStated, .shown = never}),
    field(Id::DataSeparator, READ_OPTION(separator), Group::Data, "Separator", "",
          "The character between the cells of a text file.",
          {.shown = never}),
    field(Id::DataSkipEmptyRows, READ_OPTION(skipEmptyRows), Group::Data, "Skip empty rows", "",
          "Leaves out the empty rows of a text file, which otherwise hold missing values.",
          {.shown = never}),
    field(Id::DataPart, READ_OPTION(part), Group::Data, "Part", "",
          "Which OpenEXR layer, .npz array or TIFF page is read.",
          {.shown = never}),
    field(Id::DataPattern, MEMBER(data.pattern), Group::Data, "Pattern", "the host array's contents",
          "Generated contents, used where no values or files are given.",
          {.shown = whileGenerated}),
    field(Id::DataConvert, MEMBER(data.convert), Group::Data, "Conversions", "a loop on the host",
          "Changes of type, channels or size that are made in turn to the files' or the pattern's values.",
          {.shown = whileConverted, .summary = countOfConversions}),
    setBy(setSpacing, field(Id::DataSpacing, MEMBER(data.spacing), Group::Data, "Spacing", "",
          "How far apart the voxels lie, in any one unit. It gives the 3D view its proportions, and changes no sample.",
          {.fill = 1, .automatic = spacingOfFiles, .shown = whileSliced})),

    field(Id::ChannelBits, MEMBER(channel.bits), Group::Texture, "Channel bits", "cudaChannelFormatDesc::x, y, z, w",
          "Bits in each channel of one texel: 8, 16 or 32, in one, two or four equal channels. Not a size in texels.",
          {.min = -largestInt, .automatic = matchingBits}),
    field(Id::ChannelKind, MEMBER(channel.kind), Group::Texture, "Channel kind", "cudaChannelFormatDesc::f",
          "How the texture unit interprets those bits. It converts nothing.",
          {.automatic = matchingKind}),
    field(Id::ChannelAssigned, MEMBER(channel.assigned), Group::Resource, "Channels set", "cudaResourceDesc::res.linear.desc",
          "Off acts out a descriptor that was made but never assigned, so CUDA sees zeros."),

    field(Id::ResourceType, MEMBER(resource.type), Group::Resource, "Memory", "cudaResourceDesc::resType",
          "The kind of memory behind the texture. It decides which fetch function works.",
          {.core = true}),
    field(Id::ResourceLayered, MEMBER(resource.layered), Group::Texture, "Layered", "cudaArrayLayered",
          "Depth counts separate layers, which never blend.",
          {.unused = needsArray}),
    field(Id::ResourceLevels, MEMBER(resource.levels), Group::Resource, "Levels", "numLevels of cudaMallocMipmappedArray",
          "Mip levels, each half the size of the last. CUDA lowers a number that the size cannot give.",
          {.max = 64, .unused = needsMipmappedArray, .shown = whileUsed}),
    field(Id::ResourcePitchInBytes, MEMBER(resource.pitchInBytes), Group::Resource, "Pitch", "cudaResourceDesc::res.pitch2D.pitchInBytes",
          "Bytes from one row to the next. Left out, cudaMallocPitch chooses.",
          {.automatic = allocatedPitch, .unused = needsPitchedMemory, .shown = whileUsed}),
    field(Id::ResourceSizeInBytes, MEMBER(resource.sizeInBytes), Group::Resource, "Bytes", "cudaResourceDesc::res.linear.sizeInBytes",
          "How many bytes, not elements, the texture covers. An index past them reads 0.",
          {.max = static_cast<double>(tooLarge), .automatic = heldBytes, .unused = needsLinearMemory, .shown = whileUsed}),
    field(Id::ResourceOffsetInBytes, MEMBER(resource.offsetInBytes), Group::Resource, "Offset", "cudaResourceDesc::res.linear.devPtr",
          "Bytes added to the allocation's address, as for a texture over part of a buffer.",
          {.unused = needsAddress, .shown = whileUsed}),
    field(Id::ResourceCubemap, MEMBER(resource.cubemap), Group::Resource, "Cubemap", "cudaArrayCubemap",
          "Six square faces for each cube, read by direction.",
          {.compact = true, .unused = needsArray, .shown = whileUsed}),
    field(Id::ResourceTextureGather, MEMBER(resource.textureGather), Group::Resource, "Gather", "cudaArrayTextureGather",
          "Declares that tex2Dgather will read this 2D array.",
          {.compact = true, .unused = needsArray, .shown = whileUsed}),
    field(Id::ResourceSurfaceLoadStore, MEMBER(resource.surfaceLoadStore), Group::Resource, "Surface", "cudaArraySurfaceLoadStore",
          "Declares that a surface will read or write this array. CUDA documents it as required, though an H100 does without.",
          {.compact = true, .unused = needsArray, .shown = whileUsed}),

    field(Id::UploadMethod, MEMBER(upload.method), Group::Upload, "Method", "cudaMemcpy3D, cudaMemcpy2DToArray, cudaMemcpy2D",
          "The call that fills the memory, or level 0 of the array.",
          {.unused = needsSuitableMethod}),
    field(Id::UploadDstPos, MEMBER(upload.dstPos), Group::Upload, "dstPos", "cudaMemcpy3DParms::dstPos",
          "Where the first copy lands. x counts texels for cudaMemcpy3D, and bytes for the other calls.",
          {.unused = needsExtent}),
    field(Id::UploadDstStep, MEMBER(upload.dstStep), Group::Upload, "z step", "cudaMemcpy3DParms::dstPos.z",
          "How far dstPos.z moves from one slice's copy to the next.",
          {.max = 32768, .unused = needsCopyPerSlice}),
    field(Id::UploadExtent, MEMBER(upload.extent), Group::Upload, "Extent", "cudaMemcpy3DParms::extent",
          "What each copy moves. The width counts texels for cudaMemcpy3D, and bytes for the other calls. A 0 copies nothing.",
          {.fill = 1, .parts = "width height depth", .automatic = rightExtent, .unused = needsExtent}),
    field(Id::UploadSrcPitch, MEMBER(upload.srcPitch), Group::Upload, "Source pitch", "cudaMemcpy3DParms::srcPtr.pitch, spitch",
          "What the copy is told: the bytes, not texels, from one host row to the next.",
          {.automatic = rightSourcePitch, .unused = needsCopyOfRows}),
    field(Id::UploadSrcRows, MEMBER(upload.srcRows), Group::Upload, "Source rows", "cudaMemcpy3DParms::srcPtr.ysize",
          "What the copy is told: the rows from one host slice to the next.",
          {.automatic = rightSourceRows, .unused = needsMemcpy3D, .shown = whileUsed}),
    field(Id::UploadSrcPos, MEMBER(upload.srcPos), Group::Upload, "srcPos", "cudaMemcpy3DParms::srcPos",
          "Where in the host buffer the copy starts. x counts texels for cudaMemcpy3D, and bytes for the other calls.",
          {.automatic = rightSourcePosition, .unused = needsExtent}),
    field(Id::UploadDstPitch, MEMBER(upload.dstPitch), Group::Upload, "Memory pitch", "dpitch of cudaMemcpy2D",
          "How many bytes apart the copy lays the rows. The texture must be given the same pitch.",
          {.automatic = rightMemoryPitch, .unused = needsMemcpy2D, .shown = whileUsed}),
    field(Id::UploadHostPitch, MEMBER(upload.hostPitch), Group::Upload, "Host pitch", "the host image's stride, such as cv::Mat::step",
          "How many bytes apart the host's rows really are. The padding holds 0.",
          {.automatic = rightSourcePitch, .unused = needsRoomForRow}),
    field(Id::UploadHostOrigin, MEMBER(upload.hostOrigin), Group::Upload, "Host origin", "the corner of a region of interest",
          "The texel at which the data really starts, in a larger host image. What lies before it holds 0.",
          {.unused = needsHostRows}),

    field(Id::SurfaceFunction, MEMBER(surface.function), Group::Surface, "Function", "surf2Dwrite and the rest",
          "A kernel writes to the array through a surface, after the upload and before the fetches."),
    field(Id::SurfaceType, MEMBER(surface.type), Group::Surface, "Written as", "the type of surf2Dwrite's first argument",
          "Its bytes are stored as they are: nothing converts them to the array's format. Its size is the width of a write.",
          {.automatic = matchingWriteType, .unused = needsWrites, .shown = whileUsed}),
    field(Id::SurfaceBoundaryMode, MEMBER(surface.boundaryMode), Group::Surface, "Boundary", "cudaSurfaceBoundaryMode",
          "What a write outside the array does.",
          {.unused = needsWrites, .shown = whileUsed}),
    field(Id::SurfacePoints, MEMBER(surface.points), Group::Surface, "Points", "the write's arguments after the handle",
          "One write for each point, in order, with x in bytes. With none, the writes form a grid.",
          {.unused = needsWrites, .shown = whileUsed, .summary = firstWritePlaces, .listToml = writePlacesToml}),
    field(Id::SurfaceCount, MEMBER(surface.count), Group::Surface, "Writes", "one thread for each",
          "How many writes to make along x, along y, and through z, the layers or the faces.",
          {.max = limits::surfaceWrites, .fill = 1, .dropsFill = true, .automatic = fillingWriteCount, .unused = needsWriteGrid, .shown = whileUsed}),
    field(Id::SurfaceXStep, MEMBER(surface.xStep), Group::Surface, "x step", "the sizeof(T) in i * sizeof(T)",
          "Bytes from one thread's x to the next. With 1, x counts elements, which is the classic mistake.",
          {.automatic = wholeValueStep, .unused = needsWriteGrid, .shown = whileUsed}),
    field(Id::SurfaceXOffset, MEMBER(surface.xOffset), Group::Surface, "x offset", "the first thread's x",
          "Bytes added to every x.",
          {.min = -largestInt, .unused = needsWriteGrid, .shown = whileUsed}),
    field(Id::SurfaceValues, MEMBER(surface.values), Group::Surface, "Values", "surf2Dwrite's first argument",
          "What is written, component by component. The list starts over when it runs out.",
          {.unused = needsWrites, .shown = whileUsed, .summary = firstWriteValues, .listToml = writeValuesToml}),
    field(Id::SurfacePattern, MEMBER(surface.pattern), Group::Surface, "Pattern", "surf2Dwrite's first argument",
          "What is written where no values are listed.",
          {.unused = needsWritePattern, .shown = whileUsed}),

    setBy(setAddressModes,
          field(Id::TextureAddressMode, MEMBER(texture.addressMode), Group::Texture, "Address", "cudaTextureDesc::addressMode",
                "What a coordinate outside the texture reads, for x, y and z.",
                {.spreads = true, .core = true, .unused = needsAddressing})),
    field(Id::TextureBorderColor, MEMBER(texture.borderColor), Group::Texture, "Border", "cudaTextureDesc::borderColor",
          "What the border address mode returns. An integer result takes these floats' bits.",
          {.spreads = true, .unused = needsBorderMode, .shown = whileUsed}),
    field(Id::TextureFilterMode, MEMBER(texture.filterMode), Group::Texture, "Filter", "cudaTextureDesc::filterMode",
          "Whether a fetch takes one texel or blends its neighbours. Texel centres lie at i + 0.5.",
          {.core = true, .unused = needsAddressing}),
    field(Id::TextureReadMode, MEMBER(texture.readMode), Group::Texture, "Read mode", "cudaTextureDesc::readMode",
          "Whether small integers come back as they are or as floats.",
          {.core = true, .unused = needsTextureRead}),
    field(Id::TextureNormalizedCoords, MEMBER(texture.normalizedCoords), Group::Texture, "Normalized coords", "cudaTextureDesc::normalizedCoords",
          "Coordinates run from 0 to 1 instead of from 0 to the size.",
          {.core = true, .compact = true, .unused = needsAddressing}),
    field(Id::TextureSrgb, MEMBER(texture.sRGB), Group::Texture, "sRGB", "cudaTextureDesc::sRGB",
          "Converts 8-bit unsigned colour to linear light before filtering.",
          {.compact = true, .unused = needsBytes}),
    field(Id::TextureSeamlessCubemap, MEMBER(texture.seamlessCubemap), Group::Texture, "Seamless", "cudaTextureDesc::seamlessCubemap",
          "Filters across the edges of cube faces.",
          {.compact = true, .unused = needsCubemap, .shown = whileUsed}),

    field(Id::TextureMipmapFilterMode, MEMBER(texture.mipmapFilterMode), Group::Mipmaps, "Mip filter", "cudaTextureDesc::mipmapFilterMode",
          "Whether a fetch takes one mip level or blends two.",
          {.unused = needsLevels}),
    field(Id::TextureMipmapLevelBias, MEMBER(texture.mipmapLevelBias), Group::Mipmaps, "Level bias", "cudaTextureDesc::mipmapLevelBias",
          "Added to the level of detail.",
          {.unused = needsLevels}),
    field(Id::TextureMinMipmapLevelClamp, MEMBER(texture.minMipmapLevelClamp), Group::Mipmaps, "Min level", "cudaTextureDesc::minMipmapLevelClamp",
          "The lowest level that a fetch may read.",
          {.unused = needsLevels}),
    field(Id::TextureMaxMipmapLevelClamp, MEMBER(texture.maxMipmapLevelClamp), Group::Mipmaps, "Max level", "cudaTextureDesc::maxMipmapLevelClamp",
          "The highest level that a fetch may read. Left at 0, it pins every fetch to level 0.",
          {.unused = needsLevels}),
    field(Id::TextureMaxAnisotropy, MEMBER(texture.maxAnisotropy), Group::Mipmaps, "Anisotropy", "cudaTextureDesc::maxAnisotropy",
          "The most probes that a gradient fetch may average. Above 1 it also shortens the blend between mip levels.",
          {.unused = needsLevelsOrGradients}),
    field(Id::TextureDisableTrilinearOptimization, MEMBER(texture.disableTrilinearOptimization), Group::Mipmaps, "Full trilinear", "cudaTextureDesc::disableTrilinearOptimization",
          "Keeps the full blend between mip levels when anisotropy is on.",
          {.unused = needsLevels}),

    field(Id::FetchFunction, MEMBER(fetch.function), Group::Fetch, "Function", "tex1Dfetch, tex2D and the rest",
          "The call that the kernel makes. It must suit the resource, and nothing checks that it does.",
          {.core = true}),
    field(Id::FetchType, MEMBER(fetch.type), Group::Fetch, "Fetched as", "the template argument, as in tex2D<float>",
          "How the kernel interprets the returned bits. It converts nothing, and char and short keep only the low ones.",
          {.core = true}),
    field(Id::FetchComponent, MEMBER(fetch.component), Group::Fetch, "Component", "comp of tex2Dgather",
          "Which channel to gather.",
          {.max = 3, .unused = needsGather, .shown = whileUsed}),
    field(Id::FetchBoundaryMode, MEMBER(fetch.boundaryMode), Group::Fetch, "Boundary", "cudaSurfaceBoundaryMode",
          "What a surface read outside the array does.",
          {.unused = needsSurfaceRead, .shown = whileUsed}),
    field(Id::FetchFunctionAssumed, MEMBER(fetch.functionAssumed), Group::Fetch, "Function assumed", "",
          "A capture could not see the fetch, so no finding rests on its function or type.",
          {.compact = true, .shown = whileAssumed}),
    field(Id::FetchCoordinatesAssumed, MEMBER(fetch.coordinatesAssumed), Group::Fetch, "Coords assumed", "",
          "A capture could not see the coordinates, so no finding rests on them.",
          {.compact = true, .shown = whileAssumed}),
    field(Id::FetchPoints, MEMBER(fetch.points), Group::Fetch, "Points", "the fetch's arguments after the handle",
          "One fetch for each point.",
          {.summary = firstPoints}),
    field(Id::FetchShape, MEMBER(fetch.shape), Group::Fetch, "Laid out as", "the launch's width, height and depth",
          "How the points form a picture, with the width running fastest. Left out, they are one row.",
          {.max = limits::points, .fill = 1, .dropsFill = true, .parts = "width height depth", .automatic = rowOfPoints, .unused = needsMatchingPoints, .shown = whilePoints}),
    field(Id::FetchGridFrom, MEMBER(fetch.grid.from), Group::Fetch, "From", "the fetch's arguments after the handle",
          "Where each argument's range starts. Left out, the grid reaches past the edges.",
          {.spreads = true, .perArgument = true, .automatic = gridStart, .shown = whileGrid}),
    field(Id::FetchGridTo, MEMBER(fetch.grid.to), Group::Fetch, "To", "the fetch's arguments after the handle",
          "Where each argument's range ends.",
          {.spreads = true, .perArgument = true, .automatic = gridEnd, .shown = whileGrid}),
    field(Id::FetchGridCount, MEMBER(fetch.grid.count), Group::Fetch, "Samples", "one thread for each",
          "How many samples to take along each argument.",
          {.max = limits::samples, .spreads = true, .perArgument = true, .automatic = gridCount, .shown = whileGrid}),
    field(Id::FetchGridOffset, MEMBER(fetch.grid.offset), Group::Fetch, "Offset", "the 0.5f in x + 0.5f",
          "Where a sample lies within its step: 0 at the start, 0.5 in the middle.",
          {.spreads = true, .fill = 0.5, .perArgument = true, .shown = whileGrid}),

    field(Id::FetchRotate, MEMBER(fetch.transform.rotate), Group::Transform, "Rotate", "a matrix in the kernel",
          "Turns the grid about the texture's middle, by degrees from x towards y.",
          {.unused = needsPlane}),
    field(Id::FetchTilt, MEMBER(fetch.transform.tilt), Group::Transform, "Tilt about", "a matrix in the kernel",
          "Tips the sampling plane through the volume or the layers, by degrees about x and then about y.",
          {.unused = needsSpace}),
    field(Id::FetchScale, MEMBER(fetch.transform.scale), Group::Transform, "Scale", "a matrix in the kernel",
          "Above 1 the samples lie further apart, so the picture shrinks.",
          {.spreads = true, .fill = 1, .unused = needsMovableGrid}),
    field(Id::FetchShear, MEMBER(fetch.transform.shear), Group::Transform, "Shear", "a matrix in the kernel",
          "How far x moves for each texel of y, x for each of z, and y for each of z.",
          {.dropsFill = true, .parts = "x/y x/z y/z", .unused = needsPlane}),
    field(Id::FetchShift, MEMBER(fetch.transform.shift), Group::Transform, "Shift", "a matrix in the kernel",
          "Moves the grid by this many texels.",
          {.unused = needsMovableGrid}),

    field(Id::KernelBlock, MEMBER(kernel.block), Group::Launch, "Block", "blockDim",
          "Threads in a block: at least 1 along each axis, and at most 1024 in all.",
          {.max = largestInDim3, .fill = 1, .automatic = usualBlock}),
    field(Id::KernelGrid, MEMBER(kernel.grid), Group::Launch, "Grid", "gridDim",
          "Blocks in the launch, at least 1 along each axis. Left out, just enough to cover the samples.",
          {.max = largestInDim3, .fill = 1, .automatic = coveringGrid}),
    field(Id::KernelGuard, MEMBER(kernel.guard), Group::Launch, "Guard", "if (x >= n) return;",
          "The comparison that sends spare threads home.",
          {.unused = needsBuiltInKernel}),
    field(Id::KernelSquare, MEMBER(kernel.square), Group::Launch, "Square result", "v * v",
          "The kernel squares what it fetched.",
          {.unused = needsBuiltInKernel}),
    field(Id::KernelSource, MEMBER(kernel.source), Group::Launch, "Own kernel", "a __device__ function, compiled by NVRTC",
          "Your own sampling function. It runs only once you agree.",
          {.shown = never}),

    field(Id::TableRows, MEMBER(table.rows), Group::TableLab, "Rows (M)", "table[M][N]",
          "Rows of buffers.",
          {.min = 1, .max = 256}),
    field(Id::TableColumns, MEMBER(table.columns), Group::TableLab, "Columns (N)", "table[M][N]",
          "Buffers in each row, up to the 8 handles that the kernel's own array holds.",
          {.min = 1, .max = 8}),
    field(Id::TableLength, MEMBER(table.length), Group::TableLab, "Length", "sizeInBytes / sizeof(T)",
          "Elements in the first buffer.",
          {.min = 1, .max = limits::tableLabSums}),
    field(Id::TableEqualLengths, MEMBER(table.equalLengths), Group::TableLab, "Equal lengths", "cudaExtent::width",
          "Off makes the buffers differ in length."),
    field(Id::TableDoubles, MEMBER(table.doubles), Group::TableLab, "Doubles", "__hiloint2double",
          "Doubles, carried as int2, instead of floats."),
    field(Id::TableMethod, MEMBER(table.method), Group::TableLab, "Read by", "tex1Dfetch, tex1DLayered, __ldg",
          "Whose values are the result. Every way that can run is timed."),
    field(Id::TableIndex, MEMBER(table.index), Group::TableLab, "Index", "cudaFuncAttributes::localSizeBytes",
          "When the index into the kernel's own array of handles is known.",
          {.unused = needsTextureObjects}),
    field(Id::TableMemory, MEMBER(table.memory), Group::TableLab, "Buffers in", "cudaMalloc",
          "Where the buffers live."),

    field(Id::PitchedElement, MEMBER(pitched.element), Group::PitchedLab, "Element", "the T of sizeof(T) * width",
          "The matrix's element type."),
    field(Id::PitchedRecordBytes, MEMBER(pitched.recordBytes), Group::PitchedLab, "Record bytes", "sizeof(T)",
          "The size of one record. Its fields are floats if that is a multiple of 4, and bytes otherwise.",
          {.min = 1, .max = 256, .unused = needsRecords, .shown = whileUsed}),
    field(Id::PitchedWidth, MEMBER(pitched.width), Group::PitchedLab, "Width", "width of cudaMallocPitch",
          "Elements in a row.",
          {.min = 1, .max = limits::imageSide}),
    field(Id::PitchedHeight, MEMBER(pitched.height), Group::PitchedLab, "Height", "height of cudaMallocPitch",
          "Rows.",
          {.min = 1, .max = limits::imageSide}),
    field(Id::PitchedHost, MEMBER(pitched.host), Group::PitchedLab, "Host rows", "src of cudaMemcpy2D",
          "How the host holds the matrix."),
    field(Id::PitchedIndexing, MEMBER(pitched.indexing), Group::PitchedLab, "Kernel reads", "(T*)((char*)base + i * pitch) + j",
          "How the kernel finds element (i, j)."),

    field(Id::SharedPointers, MEMBER(shared.pointers), Group::SharedLab, "Pointers", "the launch's arguments",
          "The type of the device pointers passed to the kernel's float* parameters."),
    field(Id::SharedThreads, MEMBER(shared.threads), Group::SharedLab, "Threads", "blockDim.x",
          "Threads in the one block.",
          {.min = 1, .max = 1024}),
    field(Id::SharedArraySize, MEMBER(shared.arraySize), Group::SharedLab, "Array size", "__shared__ float d[N]",
          "Elements in the shared array.",
          {.min = 1, .max = 2048}),
    field(Id::SharedOffset, MEMBER(shared.offset), Group::SharedLab, "Neighbour", "d[i + offset]",
          "Which neighbour each thread adds to its own element.",
          {.min = -1024, .max = 1024}),
    field(Id::SharedGuard, MEMBER(shared.guard), Group::SharedLab, "Guard", "if (i + offset < n)",
          "Skips a neighbour that does not exist."),
    field(Id::SharedBarrierAfterFill, MEMBER(shared.barrierAfterFill), Group::SharedLab, "Sync after fill", "__syncthreads()",
          "A barrier between filling the array and reading the neighbour."),
    field(Id::SharedBarrierAfterRead, MEMBER(shared.barrierAfterRead), Group::SharedLab, "Sync after read", "__syncthreads()",
          "A barrier between reading the neighbour and writing the sum."),
    field(Id::SharedDynamicBytes, MEMBER(shared.dynamicBytes), Group::SharedLab, "Dynamic bytes", "the third launch parameter",
          "Dynamic shared memory, which only an extern __shared__ array uses.",
          {.max = 32768}),
};

constexpr auto groups = std::to_array<GroupInfo>({
    {Group::Texture, "Texture", Lab::Texture, false},
    {Group::Data, "Data", Lab::Texture},
    {Group::Resource, "Resource", Lab::Texture},
    {Group::Fetch, "Fetch", Lab::Texture},
    {Group::Transform, "Transform", Lab::Texture},
    {Group::Surface, "Surface writes", Lab::Texture},
    {Group::Mipmaps, "Mipmaps", Lab::Texture},
    {Group::Upload, "Upload", Lab::Texture},
    {Group::Launch, "Launch", Lab::Texture},
    {Group::TableLab, "Lab", Lab::Table, false},
    {Group::PitchedLab, "Lab", Lab::Pitched, false},
    {Group::SharedLab, "Lab", Lab::Shared, false},
    {Group::About, "About", std::nullopt},
});
// clang-format on

#undef MEMBER
#undef READ_OPTION

/// Whether a section has a row for each member of its struct, but for `others` that are no fields.
template <class Section> consteval bool describesEveryMember(std::string_view section, std::size_t others = 0) {
    return static_cast<std::size_t>(std::ranges::count(fields, section, &Field::section)) + others ==
           memberCount<Section>();
}

static_assert(describesEveryValue(fields) && describesEveryValue(groups), "each value needs a row, in the same order");
// `stated` is written as type, channels and size, `readNotes`, `namedFiles` and `spacingOfFiles` are not written, and
// `readOptions` has a row for each member.
static_assert(std::ranges::count(fields, std::string_view("data"), &Field::section) ==
              memberCount<Data>() - 5 + memberCount<ReadOptions>());
static_assert(readOptionFields.size() == memberCount<ReadOptions>());
static_assert(describesEveryMember<Fetch>("fetch", 3) && describesEveryMember<Grid>("fetch.grid") &&
              describesEveryMember<Transform>("fetch.transform"));
static_assert(describesEveryMember<Channel>("channel") && describesEveryMember<Resource>("resource"));
static_assert(describesEveryMember<Upload>("upload") && describesEveryMember<Texture>("texture", 1));
static_assert(describesEveryMember<Kernel>("kernel") && describesEveryMember<TableLab>("table"));
static_assert(describesEveryMember<Surface>("surface"));
static_assert(describesEveryMember<PitchedLab>("pitched") && describesEveryMember<SharedLab>("shared"));
static_assert(std::ranges::all_of(fields, [](const Field& f) { return f.optional == f.automatic.has_value(); }),
              "a field that can be left out says what it then amounts to");
static_assert(std::ranges::all_of(fields,
                                  [](const Field& f) { return (f.kind == FieldKind::Bulk) == f.summary.has_value(); }),
              "a list says how a difference in it is shown");

} // namespace

std::span<const Field> allFields() { return fields; }
const Field& info(FieldId id) { return rowOf(fields, id); }
std::string_view keyOf(FieldId id) { return info(id).key; }

std::span<const GroupInfo> allGroups() { return groups; }
const GroupInfo& info(FieldGroup group) { return rowOf(groups, group); }

} // namespace texelscope
