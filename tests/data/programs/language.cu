// Forms that the rewriter and the scheduler must get right. The .txt beside it is what a GPU printed.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace cg = cooperative_groups;

__constant__ float weights[3] = {0.25f, 0.5f, 0.25f}, offset;
__device__ int counter;
__device__ unsigned finished = 0;
__managed__ int answer;
static __device__ const int primes[] = {2, 3, 5, 7};
__device__ float twice(float x) { return 2 * x; }
__device__ float (*chosen)(float) = twice;
extern __shared__ int everywhere[];
cudaTextureObject_t texture;

template <class T> struct Buffer {
    T* data = nullptr;
    size_t count;
    explicit Buffer(size_t n) : count(n) {
        cudaMalloc(&data, n * sizeof(T));
        cudaMemset(data, 0, n * sizeof(T));
    }
    ~Buffer() { cudaFree(data); }
    operator T*() const { return data; }
    void show(const char* name) const {
        std::vector<T> host(count);
        cudaMemcpy(host.data(), *this, count * sizeof(T), cudaMemcpyDeviceToHost);
        printf("%s:", name);
        for (T value : host) printf(" %.9g", (double)value);
        printf("\n");
    }
};

struct Shape {
    float size;
    __device__ Shape(float side) : size{side} {}
    __device__ virtual float area() const { return size * size; }
    __device__ float operator()(float x) const { return size * x; }
};
struct Triangle : Shape {
    __device__ Triangle(float side) : Shape(side) {}
    __device__ float area() const override { return size * size / 2; }
};

__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__device__ __forceinline__ int nextTicket() {
    static int ticket = 40;
    return ++ticket;
}

__global__ void variables(float* out, int* unused = NULL) {
    Shape* shape = new Triangle(3);
    float copied[3];
    memcpy(copied, weights, sizeof copied);
    out[0] = copied[1] + offset + primes[3] + chosen(2) + shape->area() + (*shape)(2) + factorial(5) + nextTicket();
    answer = nextTicket();
    delete shape;
    printf("%s %d\n", __func__, unused == nullptr);
}

__device__ void lastWarp(volatile int* sums, int t) {
    sums[t] += sums[t + 32];
    sums[t] += sums[t + 16];
    sums[t] += sums[t + 8];
    sums[t] += sums[t + 4];
    sums[t] += sums[t + 2];
    sums[t] += sums[t + 1];
}

__global__ void inStep(int* out) {
    everywhere[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x < 32) lastWarp(everywhere, threadIdx.x);
    if (threadIdx.x == 0) out[0] = everywhere[0];
}

__global__ void divergent(int* out) {
    const int lane = threadIdx.x;
    const unsigned odd = __ballot_sync(~0u, lane % 2);
    if (lane % 2) out[lane] = __shfl_xor_sync(odd, lane, 2);
    else out[lane] = __popc(__match_any_sync(~odd, lane / 8)) + __reduce_add_sync(~odd, lane);
    __syncwarp();
    out[lane] += __shfl_up_sync(~0u, lane, 1, 8) * 1000;
}

template <int Size, class T> __global__ void tiles(T* out) {
    __shared__ T a[Size], b[2][Size];
    __shared__ union {
        int whole;
        char parts[4];
    } both;
    __shared__ bool found;
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    const int t = threadIdx.x;
    if (t == 0) both.whole = 0x04030201, found = false;
    a[t] = cg::reduce(tile, t, cg::plus<int>());
    b[1][t] = cg::inclusive_scan(tile, t);
    const int votes = __syncthreads_count(t % 3 == 0);
    if (t > 4) found = true;
    __syncthreads();
    if (t >= Size - 2) return;
    out[t] = a[Size - 1 - t] + b[1][t + 1] + both.parts[t % 4] + votes + found;
}

__global__ void lastBlockAdds(int* partial, int* out) {
    __shared__ bool isLast;
    atomicAdd(&counter, 1);
    atomicMax(&out[1], blockIdx.x * threadIdx.x);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x;
        __threadfence();
        isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) atomicAdd(&out[0], ((volatile int*)partial)[threadIdx.x]);
}

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }

int main() {
    const float half = 0.5f;
    cudaMemcpyToSymbol(offset, &half, sizeof half);
    Buffer<float> one(1);
    variables<<<1, 1>>>(one);
    one.show("variables");
    printf("managed: %d\n", answer);

    Buffer<int> sum(1), lanes(32), partial(64), totals(2), data(2);
    inStep<<<1, 64, 64 * sizeof(int)>>>(sum);
    sum.show("in step");
    divergent<<<1, 32>>>(lanes);
    lanes.show("divergent");
    Buffer<double> tiled(14);
    if (tiled.count > 0) tiles<16, double><<<1, 16>>>(tiled);
    else ::tiles<8, double><<<1, 8>>>(tiled);
    tiled.show("tiles");
    lastBlockAdds<<<64, 64>>>(partial, totals);
    totals.show("atomics");
    int count;
    cudaMemcpyFromSymbol(&count, counter, sizeof count);
    printf("counter: %d\n", count);

    std::map<std::string, void (*)(int*, int)> kernels{{"add", add}};
    const auto shared = std::make_shared<int>(100);
    kernels["add"]<<<1, 2>>>(data, 1);
    (*kernels.at("add"))<<<dim3{1, 1, 1}, 2>>>(data, 10);
    void* arguments[] = {&data.data, shared.get()};
    cudaLaunchKernel((void*)add, 1, 2, arguments);
    data.show(R"(launches <<<1, 2>>>)");
    const dim3 blockDim(4, 4), gridDim(2);
    printf("%u %s\n", blockDim.y * gridDim.x, cudaGetErrorName(cudaGetLastError()));
}
