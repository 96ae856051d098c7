// A CUDA program for `texelscope capture` to watch. Its argument picks what it does, and it prints what it read.
#include <cuda.h>
#include <cuda_runtime.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

constexpr int count = 10;

struct Bundle {
    float* out;
    cudaTextureObject_t texture;
};

__global__ void readByIndex(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x);
}
__global__ void readByCoordinate(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex1D<float>(texture, threadIdx.x);
}
__global__ void readAsInt(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x);
}
__global__ void readImage(Bundle bundle) {
    bundle.out[threadIdx.x] = tex2D<float>(bundle.texture, threadIdx.x % 5 + 0.5f, threadIdx.x / 5 + 0.5f);
}
__global__ void readFromTable(const cudaTextureObject_t* table, float* out) {
    out[threadIdx.x] = tex1D<float>(table[0], threadIdx.x);
}

__global__ void readUnderMask(cudaTextureObject_t texture, cudaTextureObject_t mask, float* out) {
    out[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x) * (mask ? tex1D<float>(mask, 0) : 1);
}
__global__ void fillSurface(cudaSurfaceObject_t surface) {
    surf2Dwrite<float>(threadIdx.x, surface, threadIdx.x % 5 * sizeof(float), threadIdx.x / 5);
}

namespace {

float* data = nullptr;
float* out = nullptr;

void upload(float first = 1) {
    std::vector<float> values(count);
    for (int i = 0; i < count; ++i) values[i] = first + i;
    cudaMemcpy(data, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
}

cudaTextureObject_t create(const cudaResourceDesc& resource, cudaTextureReadMode readMode = cudaReadModeElementType) {
    cudaTextureDesc description{};
    description.readMode = readMode;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    return texture;
}

cudaTextureObject_t overLinearMemory(int bits = 32) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {data, cudaCreateChannelDesc(bits, 0, 0, 0, cudaChannelFormatKindFloat),
                           count * sizeof(float)};
    return create(resource);
}

cudaTextureObject_t overArray(const cudaChannelFormatDesc& channel, std::size_t width, std::size_t height,
                              std::size_t copiedWidth) {
    cudaResourceDesc resource{};
    cudaMallocArray(&resource.res.array.array, &channel, width, height);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(data, copiedWidth * sizeof(float), width, height);
    copy.dstArray = resource.res.array.array;
    copy.extent = make_cudaExtent(copiedWidth, height, 1);
    copy.kind = cudaMemcpyDeviceToDevice;
    if (copiedWidth > 0) cudaMemcpy3D(&copy);
    const bool compressed = channel.f == cudaChannelFormatKindUnsignedBlockCompressed1;
    return create(resource, compressed ? cudaReadModeNormalizedFloat : cudaReadModeElementType);
}

cudaTextureObject_t throughTheDriver() {
    void* entry = nullptr;
    cudaDriverEntryPointQueryResult found{};
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion("cuTexObjectCreate", &entry, 12000, cudaEnableDefault, &found);
#else
    cudaGetDriverEntryPoint("cuTexObjectCreate", &entry, cudaEnableDefault, &found);
#endif
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {reinterpret_cast<CUdeviceptr>(data), CU_AD_FORMAT_FLOAT, 1, count * sizeof(float)};
    const CUDA_TEXTURE_DESC description{};
    CUtexObject texture = 0;
    reinterpret_cast<decltype(&cuTexObjectCreate)>(entry)(&texture, &resource, &description, nullptr);
    return texture;
}

void timeLaunches() {
    const cudaTextureObject_t texture = overLinearMemory();
    readByIndex<<<1, count>>>(texture, out);
    cudaDeviceSynchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < 100000; ++i) readByIndex<<<1, count>>>(texture, out);
    cudaDeviceSynchronize();
    std::printf("%f s\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

void launchGraph() {
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamCreate(&stream);
    const cudaTextureObject_t texture = overLinearMemory();
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    readByIndex<<<1, count, 0, stream>>>(texture, out);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, stream);
}

void oneFrame() {
    const cudaTextureObject_t texture = overLinearMemory();
    readByIndex<<<1, count>>>(texture, out);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(texture);
}

void allocate() {
    cudaMalloc(&out, count * sizeof(float));
    cudaMalloc(&data, count * sizeof(float));
    cudaMemset(out, 0, count * sizeof(float));
    upload();
}

void readWhatAKernelFills() {
    const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource{};
    cudaMallocArray(&resource.res.array.array, &floats, 5, 2, cudaArraySurfaceLoadStore);
    const cudaTextureObject_t texture = create(resource);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    fillSurface<<<1, count>>>(surface);
    readImage<<<1, count>>>({out, texture});
}

/// The stream waits for a thread that has yet to make a texture.
void launchOnWaitingStream() {
    static std::atomic<bool> released;
    const cudaTextureObject_t texture = overLinearMemory();
    // Loading a kernel waits for every stream, so that is done first.
    cudaFuncAttributes attributes{};
    cudaFuncGetAttributes(&attributes, readByIndex);
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    std::thread other([] {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        cudaDestroyTextureObject(overLinearMemory());
        released = true;
    });
    cudaLaunchHostFunc(
        stream,
        [](void*) {
            while (!released) std::this_thread::yield();
        },
        nullptr);
    readByIndex<<<1, count, 0, stream>>>(texture, out);
    other.join();
}

void readAcrossReset(bool keepsHandle) {
    const cudaTextureObject_t before = overLinearMemory();
    cudaDeviceReset();
    allocate();
    upload(50);
    readByIndex<<<1, count>>>(keepsHandle ? before : overLinearMemory(), out);
}

void copyFlatIntoRows() {
    float* rows = nullptr;
    std::size_t pitch = 0;
    cudaMallocPitch(&rows, &pitch, 5 * sizeof(float), 2);
    cudaMemcpy(rows, data, count * sizeof(float), cudaMemcpyDeviceToDevice);
    readByIndex<<<1, count>>>(overLinearMemory(), out);
}

void act(const std::string& what) {
    const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
    if (what == "founding" || what == "crash") readByCoordinate<<<1, count>>>(overLinearMemory(), out);
    if (what == "crash") std::raise(SIGSEGV);
    if (what == "driver") readByCoordinate<<<1, count>>>(throughTheDriver(), out);
    if (what == "type") readAsInt<<<1, count>>>(overLinearMemory(), out);
    if (what == "bits") readByIndex<<<1, count>>>(overLinearMemory(count), out);
    if (what == "image") readImage<<<1, count>>>({out, overArray(floats, 5, 2, 5)});
    if (what == "copy") overArray(floats, 2, 1, 8);
    if (what == "rgb") overArray(cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat), 5, 2, 0);
    if (what == "compressed")
        overArray(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>(), 8, 8, 0);
    if (what == "unmasked") readUnderMask<<<1, count>>>(overLinearMemory(), 0, out);
    if (what == "masked") readUnderMask<<<1, count>>>(overLinearMemory(), overLinearMemory(), out);
    if (what == "block") readByIndex<<<1, 2048>>>(overLinearMemory(), out);
    if (what == "pitch") copyFlatIntoRows();
    if (what == "filled-later") readWhatAKernelFills();
    if (what == "waiting") launchOnWaitingStream();
    if (what == "reset" || what == "reset-stale") readAcrossReset(what == "reset-stale");
    if (what == "launches") timeLaunches();
    if (what == "graph") launchGraph();
    if (what == "frames") {
        std::vector<std::thread> threads;
        for (int t = 0; t < 4; ++t)
            threads.emplace_back([] {
                for (int frame = 0; frame < 50; ++frame) oneFrame();
            });
        for (std::thread& thread : threads) thread.join();
    }
    if (what == "table") {
        const cudaTextureObject_t texture = overLinearMemory();
        cudaTextureObject_t* table = nullptr;
        cudaMalloc(&table, sizeof texture);
        cudaMemcpy(table, &texture, sizeof texture, cudaMemcpyHostToDevice);
        readFromTable<<<1, count>>>(table, out);
    }
    if (what == "late-upload" || what == "destroyed" || what == "freed") {
        const cudaTextureObject_t texture = overLinearMemory();
        upload(100);
        readByIndex<<<1, count>>>(texture, out);
        upload(200);
        if (what == "destroyed") cudaDestroyTextureObject(texture);
        if (what == "freed") cudaFree(data);
        readByIndex<<<1, count>>>(texture, out);
    }
}

} // namespace

int main(int argc, char** argv) {
    allocate();
    act(argc > 1 ? argv[1] : "");
    std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    std::vector<float> values(count);
    cudaDeviceSynchronize();
    cudaMemcpy(values.data(), out, count * sizeof(float), cudaMemcpyDeviceToHost);
    for (const float value : values) std::printf("%g\n", value);
    return 7;
}
