// Makes a few random accesses in one kernel, from the seed that it is given. Many seeds give a race or an overrun.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string_view>

enum Action { Read, Write, WriteOne, Update, Add, AddFloat, Draw, Barrier, WarpSync, Shuffle };
enum Space { Shared, Input, Output };

struct Step {
    Action action;
    Space space;
    int stride, offset, divisor, ownBytes; // which element a thread takes, and how wide that is
    int every, below;                      // which threads take part
    int onlyBlock;                         // or -1
    bool isVolatile;
};
constexpr int mostSteps = 6;
struct Plan {
    int count, filledShared;
    Step steps[mostSteps];
};
struct Triple {
    unsigned x, y, z;
};
constexpr int blockBytes = 6144;

__device__ unsigned numberOf(Triple value) { return value.x + 3 * value.y + 5 * value.z; }
template <class T> __device__ unsigned numberOf(T value) { return value; }
template <class T> __device__ T valueOf(unsigned number) { return number; }
template <> __device__ Triple valueOf<Triple>(unsigned number) { return {number, number + 1, number + 2}; }

template <class T> __device__ void act(Action action, T* place, unsigned& sum) {
    if (action == Read) sum = sum * 31 + numberOf(*place);
    if (action == Write) *place = valueOf<T>(sum);
    if (action == WriteOne) *place = valueOf<T>(1);
    if (action == Update) *place = valueOf<T>(numberOf(*place) + sum);
}

__global__ void follow(Plan plan, char* input, char* output, int bytesApart, unsigned* sums) {
    __shared__ unsigned long long tile[blockBytes / 8];
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    const int threads = blockDim.x * blockDim.y;
    for (int i = thread; i < plan.filledShared; i += threads) tile[i] = i;
    __syncthreads();
    unsigned sum = thread + 1000 * blockIdx.x;
    for (int i = 0; i < plan.count; ++i) {
        const Step step = plan.steps[i];
        if (step.action == Barrier) __syncthreads();
        if (step.action == WarpSync && step.below != 5) __syncwarp();
        if (step.action == WarpSync && step.below == 5 && thread < 5) __syncwarp(0x1F);
        if (step.action == Shuffle) sum += __shfl_xor_sync(~0u, sum, step.every);
        if (step.action >= Barrier || thread % step.every != 0 || thread >= step.below) continue;
        if (step.onlyBlock >= 0 && step.onlyBlock != blockIdx.x) continue;
        char* const base =
            step.space == Shared ? (char*)tile : (step.space == Input ? input : output) + blockIdx.x * bytesApart;
        const int index = thread / step.divisor * step.stride + step.offset;
        if (step.action == Add) atomicAdd((unsigned*)base + index, sum);
        else if (step.action == AddFloat) atomicAdd((float*)base + index, sum % 1000 / 7.0f);
        else if (step.action == Draw) sum += atomicAdd((unsigned*)base + index, 1);
        else if (step.isVolatile) act(step.action, (volatile unsigned*)base + index, sum);
        else if (step.ownBytes == 1) act(step.action, (unsigned char*)base + index, sum);
        else if (step.ownBytes == 4) act(step.action, (unsigned*)base + index, sum);
        else if (step.ownBytes == 8) act(step.action, (unsigned long long*)base + index, sum);
        else act(step.action, (Triple*)base + index, sum);
    }
    sums[blockIdx.x * threads + thread] = sum;
}

int main(int, char** words) {
    std::mt19937 random(atoi(words[1]));
    const auto oneOf = [&](std::initializer_list<int> all) { return all.begin()[random() % all.size()]; };
    const dim3 block(oneOf({8, 16, 32, 20}), oneOf({1, 2, 4}));
    const int threads = block.x * block.y;
    const int blocks = oneOf({1, 2, 5, 5});
    Plan plan = {oneOf({1, 2, 2, 3, 3, 4, mostSteps}), oneOf({blockBytes / 8, blockBytes / 8, 40, 0})};
    Step step = {Read, Shared, 1, 0, 1, 4, 1, threads, -1, false};
    for (int i = 0; i < plan.count; ++i) {
        // A step mostly stays near the last, so that they meet.
        const auto changes = [&] { return i == 0 || random() % 5 == 0; };
        step.action = Action(oneOf({Read, Read, Write, Write, WriteOne, WriteOne, Update, Add, AddFloat, Draw, Barrier,
                                    Barrier, WarpSync, threads % 32 == 0 ? Shuffle : Barrier}));
        if (changes()) step.space = Space(oneOf({Shared, Shared, Input, Input, Output}));
        if (changes()) step.stride = oneOf({1, 1, 1, 2, 3, -1, 0, 9});
        if (changes()) step.offset = (step.stride < 0 ? threads - 1 : 0) + oneOf({0, 0, 0, 1, 5, 32, -1});
        if (changes()) step.divisor = oneOf({1, 1, 1, 1, 2, 16});
        if (changes()) step.ownBytes = oneOf({1, 4, 4, 8, 12});
        if (changes()) step.every = oneOf({1, 1, 1, 2, 3});
        if (changes()) step.below = oneOf({threads, threads, 32, 5, 1});
        if (changes()) step.onlyBlock = oneOf({-1, -1, 0, 3});
        if (changes()) step.isVolatile = oneOf({0, 0, 0, 1});
        plan.steps[i] = step;
    }

    const int bytes = blocks * blockBytes;
    const int bytesApart = oneOf({blockBytes, blockBytes, blockBytes, 128, 0});
    char *input, *output;
    unsigned* sums;
    cudaMalloc(&input, bytes);
    cudaMalloc(&output, bytes);
    cudaMallocManaged(&sums, blocks * threads * sizeof(unsigned));
    cudaMemset(input, 7, oneOf({bytes, bytes, bytes, 100}));
    for (int launch = 0; launch < 3; ++launch) follow<<<blocks, block>>>(plan, input, output, bytesApart, sums);

    static unsigned char written[2][5 * blockBytes];
    if (cudaMemcpy(written[0], input, bytes, cudaMemcpyDeviceToHost) != cudaSuccess) return 0;
    cudaMemcpy(written[1], output, bytes, cudaMemcpyDeviceToHost);
    printf("%zx %zx\n", std::hash<std::string_view>()({(char*)written, sizeof written}),
           std::hash<std::string_view>()({(char*)sums, blocks * threads * sizeof(unsigned)}));
}
