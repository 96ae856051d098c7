#pragma once

#include "scenario/fields/field_id.hpp"
#include "scenario/tables/choices.hpp"
#include "scenario/values.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace texelscope {

/// How values are cut into texels. A part left out is not stated.
struct DataLayout {
    std::optional<ScalarType> type;
    std::optional<std::size_t> channels;
    std::optional<Extent> size;
    bool operator==(const DataLayout&) const = default;
};

/// One change to the values. Each keeps its place, and new places hold 0. A part left out stays as it is.
struct Conversion {
    DataLayout to;
    std::optional<std::size_t> keep; ///< drops all but this many texels, such as mip levels that are no longer needed
    bool operator==(const Conversion&) const = default;
};

/// What data files cannot say about themselves. A part left out is worked out from the file.
struct ReadOptions {
    std::size_t offset = 0;                  ///< bytes before raw values
    bool bigEndian = false;                  ///< of raw values
    std::optional<std::size_t> headerLines;  ///< lines of text before the values
    std::optional<std::size_t> indexColumns; ///< columns of text before the values
    std::string separator;                   ///< between the cells of text
    bool skipEmptyRows = false;              ///< which otherwise hold missing values
    std::string part;                        ///< an OpenEXR layer, an .npz array or a TIFF page
    bool operator==(const ReadOptions&) const = default;
};

/// How a file that can be read in more than one way was read.
struct ReadNote {
    FieldId field{}; ///< the key that says otherwise
    std::string message;
    bool operator==(const ReadNote&) const = default;
};

/// What the host buffer really holds: typed values, or a source (files or a pattern) after any conversions.
/// data_source.hpp keeps `values` in step with the source.
struct Data {
    ScalarType type = ScalarType::Float32;
    int channels = 1;
    Extent size{8, 0, 0};
    Compression compression = Compression::None;
    Pattern pattern = Pattern::Ramp;          ///< used while `values` is empty
    Buffer values;                            ///< typed in, loaded from `files`, or converted
    std::vector<std::filesystem::path> files; ///< absolute
    DataLayout stated;                        ///< how the files are read, or how a converted pattern was made
    std::vector<Conversion> convert;
    ReadOptions readOptions;
    std::vector<ReadNote> readNotes;               ///< these follow from the files, as `values` do
    std::vector<std::filesystem::path> namedFiles; ///< and so do these, which hold the values of a header among them
    Spacing spacingOfFiles = evenSpacing;          ///< and so does this
    std::optional<Spacing> spacing;                ///< for drawing only; left out, it is that of the files
    bool operator==(const Data&) const = default;
};

/// What CUDA is told that it holds. A part left out matches the data.
struct Channel {
    std::optional<std::array<int, 4>> bits;
    std::optional<ChannelKind> kind;
    bool assigned = true;
    bool operator==(const Channel&) const = default;
};

struct Resource {
    ResourceType type = ResourceType::Array;
    bool layered = false;
    bool cubemap = false;
    bool textureGather = false;
    bool surfaceLoadStore = false;
    int levels = 1;
    std::optional<std::size_t> pitchInBytes;
    std::optional<std::size_t> sizeInBytes;
    std::size_t offsetInBytes = 0;
    bool operator==(const Resource&) const = default;
};

/// How memory, or level 0 of an array, is filled. A part left out is what a right copy would use.
struct Upload {
    CopyMethod method = CopyMethod::Whole;
    Extent dstPos{};
    std::size_t dstStep = 1;
    std::optional<Extent> extent;
    std::optional<std::size_t> srcPitch;
    std::optional<std::size_t> srcRows;
    std::optional<Extent> srcPos;
    std::optional<std::size_t> dstPitch;
    std::optional<std::size_t> hostPitch; ///< how far apart the host's rows really are
    Extent hostOrigin{};                  ///< where the data really starts, in a larger host image
    bool operator==(const Upload&) const = default;
};

/// Which zeroed fields were set on purpose. It changes what is blamed but no sample, so comparisons leave it out.
struct StatedFields {
    std::size_t addressModes = 0; ///< for this many axes, from x on
    bool operator==(const StatedFields& /*other*/) const { return true; }
};

/// cudaTextureDesc, zeroed.
struct Texture {
    std::array<AddressMode, 3> addressMode{};
    FilterMode filterMode = FilterMode::Point;
    ReadMode readMode = ReadMode::ElementType;
    bool normalizedCoords = false;
    bool sRGB = false;
    std::array<Real, 4> borderColor{};
    FilterMode mipmapFilterMode = FilterMode::Point;
    Real mipmapLevelBias;
    Real minMipmapLevelClamp;
    Real maxMipmapLevelClamp;
    int maxAnisotropy = 0;
    bool disableTrilinearOptimization = false;
    bool seamlessCubemap = false;
    StatedFields stated;
    bool operator==(const Texture&) const = default;
};

/// Argument k takes the values from + (i + offset) * (to - from) / count. A part left out follows the texture.
struct Grid {
    std::optional<Point> from;
    std::optional<Point> to;
    std::optional<Counts> count;
    Point offset = forEachArgument(0.5);
    bool operator==(const Grid&) const = default;
};

/// Moves a grid's places about the middle of the texture: first the scale and the shear, then the turns and the shift.
struct Transform {
    double rotate = 0;            ///< degrees about z, from x towards y
    std::array<double, 2> tilt{}; ///< degrees about x, and then about y
    std::array<double, 3> scale{1, 1, 1};
    std::array<double, 3> shear{}; ///< x by y, x by z, and y by z
    std::array<double, 3> shift{}; ///< in texels
    bool operator==(const Transform&) const = default;
};

/// The file that a list of points was read from. It changes how they are saved but no sample, so comparisons leave it
/// out.
struct PointFile {
    std::filesystem::path path; ///< absolute
    std::filesystem::file_time_type written;
    Shared<Point> points;
    Function function{};
    bool operator==(const PointFile& /*other*/) const { return true; }
};

/// Where a surface access goes: x in bytes, then the row, then z, the layer or the face.
using SurfacePlace = std::array<std::int32_t, 3>;

/// A kernel that writes to level 0 of the array before the fetches. A part left out fills the array with whole texels.
struct Surface {
    SurfaceWrite function = SurfaceWrite::None;
    std::optional<FetchType> type;
    BoundaryMode boundaryMode = BoundaryMode::Trap;
    Shared<SurfacePlace> points; ///< the next three are used while this is empty
    std::optional<Extent> count;
    std::optional<int> xStep;
    int xOffset = 0;
    Shared<double> values; ///< repeated as often as needed; the pattern is used while this is empty
    Pattern pattern = Pattern::Gradient;
    bool operator==(const Surface&) const = default;
};

struct Fetch {
    Function function = Function::Tex1D;
    FetchType type = FetchType::Float;
    int component = 0;
    BoundaryMode boundaryMode = BoundaryMode::Trap;
    Shared<Point> points; ///< the grid is used while this is empty
    Grid grid;
    bool functionAssumed = false;
    bool coordinatesAssumed = false;
    std::optional<Extent> shape; ///< of the points, which otherwise form one row
    Transform transform;
    PointFile pointFile;
    bool operator==(const Fetch&) const = default;
};

struct Kernel {
    bool square = false;
    std::optional<Extent> block;
    std::optional<Extent> grid;
    Guard guard = Guard::GreaterOrEqual;
    std::string source; ///< the user's own sampling function
    bool operator==(const Kernel&) const = default;
};

struct TableLab {
    int rows = 3;
    int columns = 4;
    int length = 1024;
    bool equalLengths = true;
    bool doubles = true;
    TableMethod method = TableMethod::Objects;
    TableIndex index = TableIndex::CompileTime;
    Memory memory = Memory::Device;
    bool operator==(const TableLab&) const = default;
};

struct PitchedLab {
    Element element = Element::Complex;
    int recordBytes = 12;
    int width = 3;
    int height = 3;
    HostLayout host = HostLayout::Contiguous;
    Indexing indexing = Indexing::Pitch;
    bool operator==(const PitchedLab&) const = default;
};

struct SharedLab {
    PointerType pointers = PointerType::Float;
    int threads = 10;
    int arraySize = 10;
    int offset = 1;
    bool guard = true;
    bool barrierAfterFill = true;
    bool barrierAfterRead = true;
    int dynamicBytes = 0;
    bool operator==(const SharedLab&) const = default;
};

/// One experiment, mistakes and all. Undo, presets, fixes, lessons and export are operations on this value.
struct Scenario {
    std::string title;
    std::string notes;
    Lab lab = Lab::Texture;
    Data data;
    Channel channel;
    Resource resource;
    Upload upload;
    Surface surface;
    Texture texture;
    Fetch fetch;
    Kernel kernel;
    TableLab table;
    PitchedLab pitched;
    SharedLab shared;
    bool operator==(const Scenario&) const = default;
};

} // namespace texelscope
