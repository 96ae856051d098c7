#include "debug/comparison.hpp"
#include "support/debugging.hpp"

namespace texelscope::test {
namespace {

ValuePicture pictureCalled(Debugged& program, std::string_view name, Moment moment) {
    const Snapshot snapshot = program->memory(program.buffer(name).id, moment);
    return pictureOf(snapshot, layoutOf(program.buffer(name), snapshot.bytes.view()));
}

std::string shapeCalled(Debugged& program, std::string_view name) {
    const ValuePicture picture = pictureCalled(program, name, program.end());
    return fmt::format("{}x{}x{} {}", picture.size[0], picture.size[1], picture.size[2], describe(picture.format));
}

template <class Number> Buffer bufferWith(std::vector<Number> numbers) {
    const std::span bytes = std::as_bytes(std::span(numbers));
    return Buffer(Bytes(bytes.begin(), bytes.end()));
}

ValuePicture fourFloats(std::vector<float> values) {
    return {{ScalarType::Float32}, {2, 2, 1}, bufferWith(std::move(values))};
}

} // namespace

TEST(BufferPictures, TakeTheirNameTypeAndShapeFromTheProgram) {
    SKIP_WITHOUT_RUNTIME();
    Debugged program(R"(template <class T> struct Owner {
    explicit Owner(size_t count) { cudaMalloc(&p_, count * sizeof(T)); }
    T* p_;
};
__constant__ short table[3][5];
__global__ void slab(float* a, uchar4* b, int w, int h) {
    const int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x >= w || y >= h) return;
    a[(blockIdx.z * h + y) * w + x] = table[0][0];
    if (blockIdx.z == 0) b[y * w + x] = {};
}
__global__ void flat(double* c, int columns, int rows) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    if (i < columns * rows) c[i] = i % columns;
}
int main() {
    Owner<float> volume(30 * 20 * 3);
    Owner<uchar4> colours(30 * 20);
    Owner<double> matrix(14 * 9);
    int* rows;
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, 10 * sizeof(int), 6);
    slab<<<dim3(4, 3, 3), dim3(8, 8)>>>(volume.p_, colours.p_, 30, 20);
    flat<<<2, 64>>>(matrix.p_, 14, 9);
})");
    EXPECT_EQ(shapeCalled(program, "volume"), "30x20x3 float32");
    EXPECT_EQ(shapeCalled(program, "colours"), "30x20x1 " + describe(TexelFormat{ScalarType::Uint8, 4}));
    EXPECT_EQ(shapeCalled(program, "matrix"), "14x9x1 float64");
    EXPECT_EQ(shapeCalled(program, "rows"), "10x6x1 int32");
    EXPECT_EQ(shapeCalled(program, "table"), "5x3x1 int16");
}

TEST(BufferPictures, ALargeBufferIsThereBeforeAndAfterALateLaunch) {
    SKIP_WITHOUT_RUNTIME();
    Debugged program(R"(__global__ void mark(int* cells, int turn) { cells[(20 << 20) - 1] = turn; }
int main() {
    int* cells;
    cudaMalloc(&cells, 80 << 20);
    for (int turn = 1; turn <= 3000; ++turn) mark<<<1, 1>>>(cells, turn);
})");
    EXPECT_EQ(pictureCalled(program, "cells", {2500, true}).valueAt((20 << 20) - 1, 0), 2500);
    EXPECT_EQ(pictureCalled(program, "cells", {2500, false}).valueAt((20 << 20) - 1, 0), 2499);
}

TEST(BufferPictures, TheHostsArraysOfTheSameSizeAreOfferedAsTheyWereLast) {
    SKIP_WITHOUT_RUNTIME();
    Debugged program(R"(#include <vector>
float global[100];
__global__ void k(float* out) { out[threadIdx.x] = threadIdx.x; }
int main() {
    float* out;
    cudaMalloc(&out, sizeof global);
    k<<<1, 100>>>(out);
    std::vector<double> exact(100);
    float* freed = (float*)malloc(sizeof global);
    float local[100], other[99] = {};
    for (int i = 0; i < 100; ++i) global[i] = exact[i] = freed[i] = local[i] = i + other[0];
    global[1] += 1, exact[2] += 2, freed[3] += 3, local[4] += 4;
    free(freed);
})");
    const ValuePicture picture = pictureCalled(program, "out", program.end());
    std::map<std::string, std::size_t> worst;
    for (const HostArray& array : program->hostArrays(100))
        worst[array.name] = compareWithArray(picture, array).all.worst.value();
    EXPECT_EQ(worst, (std::map<std::string, std::size_t>{{"global", 1}, {"exact", 2}, {"freed", 3}, {"local", 4}}));
}

TEST(BufferComparison, FindsTheWorstAndCountsALoneNanAsWorse) {
    const PictureComparison plain =
        compare(fourFloats({1, 2, NAN, 4}), ScalarType::Float64, bufferWith<double>({1, 2.5, NAN, 6}), "reference");
    EXPECT_EQ(std::tuple(plain.all.differing, plain.all.worst, plain.all.worstDifference), std::tuple(2U, 3U, -2.0));
    EXPECT_EQ(
        compare(fourFloats({NAN, 2, 3, 4}), ScalarType::Int32, bufferWith<int>({1, 2, 3, 900}), "reference").all.worst,
        0U);
    EXPECT_EQ(fourFloats({1, NAN, 3, NAN}).firstNan, 1U);
}

TEST(BufferComparison, WhatWasExportedComparesEqualAndAnotherSizeIsRefused) {
    const ProgramFolder folder;
    const ValuePicture picture = fourFloats({0.1F, -2, 3e20F, NAN});
    for (const ValuePicture& saved :
         {picture, ValuePicture({ScalarType::Float64}, {2, 1, 2}, bufferWith<double>({0.1, 1e-300, 1 + 1e-12, 4})),
          ValuePicture({ScalarType::Uint32, 2}, {2, 2, 1}, bufferWith<unsigned>({1, 2, 3, 4, 5, 6, 7, 4'000'000'001})),
          ValuePicture({ScalarType::Int8}, {3, 2, 1}, bufferWith<std::int8_t>({-1, 2, 3, 4}))}) {
        for (const char* name : {"a.npy", "a.csv", "a.raw"}) {
            SCOPED_TRACE(describe(saved.format) + name);
            savePicture(saved, folder.path() / name);
            const PictureComparison result = compareWithFile(saved, folder.path() / name);
            EXPECT_EQ(result.compared, 4U);
            EXPECT_EQ(result.all.differing, 0U);
        }
    }
    EXPECT_THAT(errorOf([&] { compareWithFile(picture, folder.add("short.csv", "1,2,3\n")); }), HasSubstr("short.csv"));
}

TEST(BufferPictures, ThoseOfOneHelperAreNotAllNamedAfterItsVariable) {
    SKIP_WITHOUT_RUNTIME();
    const Debugged program(R"(float* allocate() {
    float* p;
    cudaMalloc(&p, 4);
    return p;
}
__global__ void k(float* kept, float* left, float* right) { *kept = *left = *right = 1; }
int main() {
    float* named = allocate();
    k<<<1, 1>>>(named, allocate(), allocate());
})");
    std::vector<std::string> names;
    std::ranges::transform(program.result().detail.buffers, std::back_inserter(names), &BufferFacts::name);
    EXPECT_THAT(names, testing::UnorderedElementsAre("named", "left", "right"));
}

} // namespace texelscope::test
