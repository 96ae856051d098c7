#include "support/debugging.hpp"

#include <fmt/ranges.h>

namespace texelscope::test {
namespace {

/// "line who value" for each write of one int.
std::vector<std::string> historyOf(Debugged& program, const BufferPart& part, std::optional<Moment> end = {}) {
    std::vector<std::string> writes;
    for (const PastWrite& write : program->history(part, end.value_or(program.end())).writes) {
        const bool isThreads = write.by == PastWrite::By::Thread || write.by == PastWrite::By::Atomic;
        const std::string who = write.by == PastWrite::By::Host ? "host"
                                : isThreads ? fmt::format("{}({})", write.name, fmt::join(write.thread, ","))
                                            : write.name;
        writes.push_back(fmt::format("{} {} {}", write.place.line().line, who,
                                     loadScalar(ScalarType::Int32, std::as_bytes(std::span(write.value)).data(), 0)));
    }
    return writes;
}

} // namespace

TEST(PixelHistory, HasEachCopyFillAndThreadInOrder) {
    SKIP_WITHOUT_RUNTIME();
    Debugged program(R"(__global__ void add(int* cells, int more) {
    cells[63 - (blockIdx.x * 32 + threadIdx.x)] += more;
}
int main() {
    int *cells, *other, given[64] = {0, 0, 0, 30};
    cudaMalloc(&cells, sizeof given);
    cudaMalloc(&other, sizeof given);
    cudaMemset(cells, 0, sizeof given);
    cudaMemcpy(cells, given, sizeof given, cudaMemcpyHostToDevice);
    add<<<2, 32>>>(cells, 1);
    cudaMemcpy(other + 1, cells, 16, cudaMemcpyDeviceToDevice);
    add<<<2, 32>>>(cells, 100);
})");
    const BufferPart cell = program.element("cells", 3);
    EXPECT_THAT(historyOf(program, cell),
                ElementsAre("8 cudaMemset 0", "9 cudaMemcpy 30", "2 add(60,0,0) 31", "2 add(60,0,0) 131"));
    EXPECT_EQ(historyOf(program, cell, Moment{2, false}).size(), 3U);
    EXPECT_EQ(program->history(program.element("other", 4), program.end()).writes.at(0).source, cell);
    EXPECT_THAT(historyOf(program, program.element("other", 9)), IsEmpty());
}

TEST(PixelHistory, HasAtomicsSurfacesAndTheHostsOwnWrites) {
    SKIP_WITHOUT_RUNTIME();
    Debugged program(R"(__global__ void k(int* total, cudaSurfaceObject_t surface) {
    if (threadIdx.x == 5) atomicAdd(total, blockIdx.x + 1);
    surf2Dwrite(int(threadIdx.x + 100 * blockIdx.x), surface, threadIdx.x * 4, blockIdx.x);
}
int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 7;
    cudaArray_t canvas;
    const cudaChannelFormatDesc channel = cudaCreateChannelDesc<int>();
    cudaMallocArray(&canvas, &channel, 8, 2, cudaArraySurfaceLoadStore);
    cudaResourceDesc resource{};
    resource.res.array.array = canvas;
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    k<<<2, 8>>>(total, surface);
    cudaDeviceSynchronize();
})");
    EXPECT_THAT(historyOf(program, program.element("total", 0)),
                ElementsAre("0 host 7", "2 k(5,0,0) 1", "2 k(13,0,0) 2"));
    EXPECT_THAT(historyOf(program, program.element("canvas", 8 + 3)), ElementsAre("3 k(11,0,0) 103"));
}

TEST(PixelHistory, InARaceTheLastWriteIsWhatTheRunKept) {
    SKIP_WITHOUT_RUNTIME();
    Debugged program(R"(__global__ void k(int* cell) { *cell = blockIdx.x * blockDim.x + threadIdx.x; }
int main() {
    int *cell, kept;
    cudaMalloc(&cell, sizeof kept);
    k<<<100, 64>>>(cell);
    cudaMemcpy(&kept, cell, sizeof kept, cudaMemcpyDeviceToHost);
    printf("1 k(%d,0,0) %d", kept, kept);
})");
    EXPECT_EQ(historyOf(program, program.element("cell", 0)).back(), program.result().run->output);
    EXPECT_EQ(program->history(program.element("cell", 0), program.end()).count, 6400U);
}

TEST(PixelHistory, ASwapThatFailsIsNoWriteAndRegisteredMemoryIsABuffer) {
    SKIP_WITHOUT_RUNTIME();
    Debugged program(R"(__global__ void k(int* owner) { atomicCAS(owner, 0, 10 + threadIdx.x); }
int main() {
    int* cells = new int[1024]();
    cudaHostRegister(cells, 4096, cudaHostRegisterMapped);
    k<<<2, 32>>>(cells);
    cudaHostUnregister(cells);
})");
    EXPECT_THAT(historyOf(program, program.element("owner", 0)), ElementsAre("1 k(0,0,0) 10"));
}

} // namespace texelscope::test
