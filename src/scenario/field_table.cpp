#include "base/limits.hpp"
#include "scenario/fields.hpp"

namespace texelscope {

namespace {

/// How one C++ type appears as a FieldValue.
template <class T> struct Codec {
    static void describe(Field& field) {
        if constexpr (std::is_enum_v<T>) {
            field.kind = FieldKind::Choice;
            field.choices = choicesOf<T>();
        } else if constexpr (std::is_integral_v<T>) {
            field.kind = std::is_same_v<T, bool> ? FieldKind::Flag : FieldKind::Integer;
        } else {
            field.kind = FieldKind::Real;
            field.singlePrecision = std::is_same_v<T, Real>;
        }
    }
    static void encode(const T& value, FieldValue& out) { out.numbers.push_back(static_cast<double>(value)); }
    static T decode(const FieldValue& in, std::size_t i) {
        if constexpr (std::is_enum_v<T>) return static_cast<T>(static_cast<int>(in.numbers[i]));
        else if constexpr (std::is_same_v<T, Real>) return static_cast<float>(in.numbers[i]);
        else return static_cast<T>(in.numbers[i]);
    }
};

template <> struct Codec<std::string> {
    static void describe(Field& field) { field.kind = FieldKind::Text; }
    static void encode(const std::string& value, FieldValue& out) { out.text = value; }
    static std::string decode(const FieldValue& in, std::size_t /*index*/) { return in.text; }
};

template <class T, std::size_t N> struct Codec<std::array<T, N>> {
    static void describe(Field& field) {
        Codec<T>::describe(field);
        field.count = N;
    }
    static void encode(const std::array<T, N>& values, FieldValue& out) {
        for (const T& value : values) Codec<T>::encode(value, out);
    }
    static std::array<T, N> decode(const FieldValue& in, std::size_t /*index*/) {
        std::array<T, N> values{};
        for (std::size_t i = 0; i < std::min(N, in.numbers.size()); ++i) values[i] = Codec<T>::decode(in, i);
        return values;
    }
};

template <class T> struct Codec<std::optional<T>> {
    static void describe(Field& field) {
        Codec<T>::describe(field);
        field.optional = true;
    }
    static void encode(const std::optional<T>& value, FieldValue& out) {
        if (value) Codec<T>::encode(*value, out);
    }
    static std::optional<T> decode(const FieldValue& in, std::size_t index) {
        return in.numbers.empty() ? std::nullopt : std::optional(Codec<T>::decode(in, index));
    }
};

template <class T> struct Member {
    std::string_view key;
    const T& (*read)(const Scenario&);
    T& (*write)(Scenario&);
};

template <class T>
Field bulkField(Member<T> member, std::string_view label, std::string_view cudaName, std::string_view help) {
    Field field{.key = member.key, .label = label, .cudaName = cudaName, .help = help};
    field.same = [read = member.read](const Scenario& a, const Scenario& b) { return read(a) == read(b); };
    return field;
}

constexpr double intMax = std::numeric_limits<int>::max();

template <class T>
Field plainField(Member<T> member, std::string_view label, std::string_view cudaName, std::string_view help,
                 double min = 0, double max = intMax) {
    Field field = bulkField(member, label, cudaName, help);
    Codec<T>::describe(field);
    field.min = min;
    field.max = max;
    field.get = [read = member.read](const Scenario& scenario) {
        FieldValue value;
        Codec<T>::encode(read(scenario), value);
        return value;
    };
    field.set = [write = member.write](Scenario& scenario, const FieldValue& value) {
        write(scenario) = Codec<T>::decode(value, 0);
    };
    return field;
}

// A member's path in Scenario is its key in the file.
#define KEY(path)                                                                                                      \
    Member<decltype(Scenario().path)> {                                                                                \
        #path, [](const Scenario& s) -> auto& { return s.path; }, [](Scenario& s) -> auto& { return s.path; }          \
    }

// clang-format off
std::vector<Field> describeFields() {
    return {
        plainField(KEY(title), "Title", "", "Names the scenario in the window and in the gallery."),
        plainField(KEY(notes), "Notes", "", "Free text, shown above the findings."),
        plainField(KEY(lab), "Lab", "", "Which experiment this scenario is."),

        plainField(KEY(data.type), "Type", "the host array's element type", "What each value in the host buffer really is."),
        plainField(KEY(data.channels), "Channels", "float, float2, float3, float4", "Values in each texel. CUDA has no three-channel format.", 1, 4),
        plainField(KEY(data.size), "Size", "cudaExtent", "Width, height and depth in texels. Height 0 makes a 1D array and depth 0 a 2D one; for layers, depth counts them."),
        plainField(KEY(data.pattern), "Pattern", "the host array's contents", "Generated contents, used where no values or files are given."),
        bulkField(KEY(data.values), "Values", "the host array's contents", "Channel fastest, then x, y and z. For mipmaps, level 0 alone or every level in turn."),
        bulkField(KEY(data.files), "Files", "the host array's contents", "Images, .npy, CSV or raw binary. Several files stack as slices."),

        plainField(KEY(channel.bits), "Bits", "cudaChannelFormatDesc::x, y, z, w", "Bits in each channel of one texel: 8, 16 or 32, in one, two or four equal channels. Not a size in texels.", -intMax),
        plainField(KEY(channel.kind), "Kind", "cudaChannelFormatDesc::f", "How the texture unit interprets those bits. It converts nothing."),
        plainField(KEY(channel.assigned), "Passed to CUDA", "cudaResourceDesc::res.linear.desc", "Off acts out a descriptor that was made but never assigned, so CUDA sees zeros."),

        plainField(KEY(resource.type), "Type", "cudaResourceDesc::resType", "The kind of memory behind the texture. It decides which fetch function works."),
        plainField(KEY(resource.layered), "Layered", "cudaArrayLayered", "Depth counts separate layers, which never blend."),
        plainField(KEY(resource.cubemap), "Cubemap", "cudaArrayCubemap", "Six square faces for each cube, read by direction."),
        plainField(KEY(resource.textureGather), "Gather", "cudaArrayTextureGather", "Declares that tex2Dgather will read this 2D array."),
        plainField(KEY(resource.levels), "Levels", "numLevels of cudaMallocMipmappedArray", "Mip levels, each half the size of the last. CUDA lowers a number that the size cannot give.", 0, 64),
        plainField(KEY(resource.pitchInBytes), "Pitch", "cudaResourceDesc::res.pitch2D.pitchInBytes", "Bytes from one row to the next. Left out, cudaMallocPitch chooses."),
        plainField(KEY(resource.offsetInBytes), "Offset", "cudaResourceDesc::res.linear.devPtr", "Bytes added to the allocation's address, as for a texture over part of a buffer."),

        plainField(KEY(upload.method), "Method", "cudaMemcpy3D, cudaMemcpyToArray", "How level 0 gets into the array."),
        plainField(KEY(upload.dstPos), "dstPos", "cudaMemcpy3DParms::dstPos", "Where the first copy lands, in texels."),
        plainField(KEY(upload.dstStep), "z step", "cudaMemcpy3DParms::dstPos.z", "How far dstPos.z moves from one slice's copy to the next.", 0, 32768),
        plainField(KEY(upload.extent), "Extent", "cudaMemcpy3DParms::extent", "What each copy moves, in texels, not bytes. A 0 anywhere copies nothing."),
        plainField(KEY(upload.srcPitch), "Source pitch", "cudaMemcpy3DParms::srcPtr.pitch", "Bytes, not texels, from one host row to the next."),

        plainField(KEY(texture.addressMode), "Address", "cudaTextureDesc::addressMode", "What a coordinate outside the texture reads, for x, y and z."),
        plainField(KEY(texture.filterMode), "Filter", "cudaTextureDesc::filterMode", "Whether a fetch takes one texel or blends its neighbours. Texel centres lie at i + 0.5."),
        plainField(KEY(texture.readMode), "Read mode", "cudaTextureDesc::readMode", "Whether small integers come back as they are or as floats."),
        plainField(KEY(texture.normalizedCoords), "Normalized", "cudaTextureDesc::normalizedCoords", "Coordinates run from 0 to 1 instead of from 0 to the size."),
        plainField(KEY(texture.sRGB), "sRGB", "cudaTextureDesc::sRGB", "Converts 8-bit unsigned colour to linear light before filtering."),
        plainField(KEY(texture.borderColor), "Border", "cudaTextureDesc::borderColor", "What the border address mode returns. An integer result takes these floats' bits."),
        plainField(KEY(texture.mipmapFilterMode), "Mip filter", "cudaTextureDesc::mipmapFilterMode", "Whether a fetch takes one mip level or blends two."),
        plainField(KEY(texture.mipmapLevelBias), "Level bias", "cudaTextureDesc::mipmapLevelBias", "Added to the level of detail."),
        plainField(KEY(texture.minMipmapLevelClamp), "Min level", "cudaTextureDesc::minMipmapLevelClamp", "The lowest level that a fetch may read."),
        plainField(KEY(texture.maxMipmapLevelClamp), "Max level", "cudaTextureDesc::maxMipmapLevelClamp", "The highest level that a fetch may read. Left at 0, it pins every fetch to level 0."),
        plainField(KEY(texture.maxAnisotropy), "Anisotropy", "cudaTextureDesc::maxAnisotropy", "For gradient fetches. Above 1 it also shortens the blend between mip levels."),
        plainField(KEY(texture.disableTrilinearOptimization), "Full trilinear", "cudaTextureDesc::disableTrilinearOptimization", "Keeps the full blend between mip levels when anisotropy is on."),
        plainField(KEY(texture.seamlessCubemap), "Seamless", "cudaTextureDesc::seamlessCubemap", "Filters across the edges of cube faces."),

        plainField(KEY(fetch.function), "Function", "tex1Dfetch, tex2D and the rest", "The call that the kernel makes. It must suit the resource, and nothing checks that it does."),
        plainField(KEY(fetch.type), "Type", "the template argument, as in tex2D<float>", "How the kernel interprets the returned bits. It converts nothing."),
        plainField(KEY(fetch.component), "Component", "comp of tex2Dgather", "Which channel to gather.", 0, 3),
        plainField(KEY(fetch.functionAssumed), "Function assumed", "", "A capture could not see the fetch, so no finding rests on its function or type."),
        plainField(KEY(fetch.coordinatesAssumed), "Coords assumed", "", "A capture could not see the coordinates, so no finding rests on them."),
        bulkField(KEY(fetch.points), "Points", "the fetch's arguments after the handle", "One fetch for each point."),
        plainField(KEY(fetch.grid.from), "From", "the fetch's arguments after the handle", "Where each argument's range starts. Left out, the grid reaches past the edges."),
        plainField(KEY(fetch.grid.to), "To", "the fetch's arguments after the handle", "Where each argument's range ends."),
        plainField(KEY(fetch.grid.count), "Samples", "one thread for each", "How many samples to take along each argument.", 0, limits::points),
        plainField(KEY(fetch.grid.offset), "Offset", "the 0.5f in x + 0.5f", "Where a sample lies within its step: 0 at the start, 0.5 in the middle."),

        plainField(KEY(kernel.square), "Square", "v * v", "The kernel squares what it fetched."),
        plainField(KEY(kernel.block), "Block", "blockDim", "Threads in a block, at most 1024 in all.", 0, 4096),
        plainField(KEY(kernel.grid), "Grid", "gridDim", "Blocks in the launch. Left out, just enough to cover the samples.", 0, 1024),
        plainField(KEY(kernel.guard), "Guard", "if (x >= n) return;", "The comparison that sends spare threads home."),
        plainField(KEY(kernel.source), "Own kernel", "a __device__ function, compiled by NVRTC", "Your own sampling function. It runs only once you agree."),

        plainField(KEY(table.rows), "Rows (M)", "table[M][N]", "Rows of buffers.", 1, 64),
        plainField(KEY(table.columns), "Columns (N)", "table[M][N]", "Buffers in each row.", 1, 8),
        plainField(KEY(table.length), "Length", "sizeInBytes / sizeof(T)", "Elements in the first buffer.", 1, 16384),
        plainField(KEY(table.equalLengths), "Equal lengths", "cudaExtent::width", "Off makes the buffers differ in length."),
        plainField(KEY(table.doubles), "Doubles", "__hiloint2double", "Doubles, carried as int2, instead of floats."),
        plainField(KEY(table.method), "Read by", "tex1Dfetch, tex1DLayered, __ldg", "Whose values are the result. Every way that can run is timed."),
        plainField(KEY(table.index), "Index", "cudaFuncAttributes::localSizeBytes", "When the index into the kernel's own array of handles is known."),
        plainField(KEY(table.memory), "Buffers in", "cudaMalloc", "Where the buffers live."),

        plainField(KEY(pitched.element), "Element", "float, double, double2", "The matrix's element type."),
        plainField(KEY(pitched.width), "Width", "width of cudaMallocPitch", "Elements in a row.", 1, 512),
        plainField(KEY(pitched.height), "Height", "height of cudaMallocPitch", "Rows.", 1, 64),
        plainField(KEY(pitched.host), "Host rows", "src of cudaMemcpy2D", "How the host holds the matrix."),
        plainField(KEY(pitched.indexing), "Kernel reads", "(T*)((char*)base + i * pitch) + j", "How the kernel finds element (i, j)."),

        plainField(KEY(shared.pointers), "Pointers", "the launch's arguments", "The type of the device pointers passed to the kernel's float* parameters."),
        plainField(KEY(shared.threads), "Threads", "blockDim.x", "Threads in the one block.", 1, 64),
        plainField(KEY(shared.arraySize), "Array size", "__shared__ float d[N]", "Elements in the shared array.", 1, 96),
        plainField(KEY(shared.offset), "Neighbour", "d[i + offset]", "Which neighbour each thread adds to its own element.", -16, 16),
        plainField(KEY(shared.guard), "Guard", "if (i + offset < n)", "Skips a neighbour that does not exist."),
        plainField(KEY(shared.barrierAfterFill), "Sync after fill", "__syncthreads()", "A barrier between filling the array and reading the neighbour."),
        plainField(KEY(shared.barrierAfterRead), "Sync after read", "__syncthreads()", "A barrier between reading the neighbour and writing the sum."),
        plainField(KEY(shared.dynamicBytes), "Dynamic bytes", "the third launch parameter", "Dynamic shared memory, which only an extern __shared__ array uses.", 0, 16384),
    };
}
// clang-format on

#undef KEY

} // namespace

std::span<const Field> allFields() {
    static const std::vector<Field> fields = describeFields();
    return fields;
}

} // namespace texelscope
