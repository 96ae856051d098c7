// What C++ leaves open, and programs lean on all the same.
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <string>

int counter;
int next() { return ++counter; }

struct Pair {
    int first, second;
    Pair(int a, int b) : first(a), second(b) {}
    virtual void show(std::string a, std::string b) const { printf("%s %s\n", a.c_str(), b.c_str()); }
    static void print(int a, int b) { printf("%d %d\n", a, b); }
};
Pair early(next(), next());

struct Owner {
    Pair member;
    Owner() : member(next(), next()) {}
};

__global__ void showPair(int a, int b) { printf("%d %d\n", a, b); }

void orderOfArguments() {
    Pair::print(early.first, early.second);
    Pair::print(next(), next());
    [](auto owner) { printf("%d %d %d\n", owner.member.first, next(), next()); }(Owner());
    const Pair* pointer = &early;
    pointer->show(std::to_string(next()), std::to_string(next()));
    showPair<<<{1, 1}, {1}>>>(next(), next());
    cudaDeviceSynchronize();
}

template <int Bits> __host__ __device__ unsigned mask() { return (1u << Bits) - 1; }

__global__ void constants(int value) {
    int best = INFINITY, large = FLT_MAX;
    unsigned negative = -1.0f;
    if (value < best) best = value;
    printf("%d %d %u %x %d\n", best, large, negative, mask<32>(), (unsigned char)300.0f);
}

void hostArithmetic() {
    int best = INFINITY, count = 33;
    float negative = -1, large = 3e10f;
    printf("%d %x %d %d %u %d\n", best, mask<32>(), 1 << count, (unsigned char)negative, (unsigned)negative,
           (int)large);
}

union Either {
    char small;
    int large[5];
};

__global__ void unions() {
    Either zeroed = {};
    printf("%d\n", zeroed.large[threadIdx.x + 3]);
}

void hostUnions() {
    cudaResourceDesc empty = {}, typed = {cudaResourceTypeLinear};
    Either zeroed = {};
    printf("%zu %zu %d\n", empty.res.pitch2D.width, typed.res.linear.sizeInBytes, zeroed.large[3]);
}

struct Padded {
    double weight;
    int hits;
};
struct Colour {
    unsigned red : 8, green : 8, blue : 16;
};
struct Cleared {
    float value;
    __device__ Cleared() : value(0) {}
};

__global__ void setMembers(Padded* padded, Colour* colour) {
    padded->weight = 1, padded->hits = 1;
    colour->red = 1, colour->green = 2, colour->blue = 3;
}

__global__ void updateMembers(Padded* padded, const Colour* colour) {
    Padded copy = *padded;
    copy.weight += 1, copy.hits = colour->blue;
    *padded = copy;
    static __shared__ Cleared cleared;
    cleared.value = padded->weight;
    printf("%g %d\n", cleared.value, padded->hits);
}

#define SHIFT(p, value) p[0] = value, __syncthreads(), p[1] = value

__global__ void barrierInMacro() {
    __shared__ int row[65];
    int* own = row + threadIdx.x;
    SHIFT(own, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) printf("%d\n", row[5]);
}

__global__ void skipping(unsigned* masks) {
    for (int turn = 0; turn < 3; ++turn) {
        if (threadIdx.x % 3 == turn) continue;
        masks[turn * 32 + threadIdx.x] = __activemask();
    }
    __syncwarp();
    if (threadIdx.x == 0) printf("%x %x %x\n", masks[1], masks[32], masks[64]);
    for (int turn = 0; turn < 2; ++turn) {
        if (threadIdx.x == turn) continue;
        if (threadIdx.x < 3) printf("turn %d, lane %d\n", turn, threadIdx.x);
    }
}

int main() {
    orderOfArguments();
    hostArithmetic();
    hostUnions();
    Padded* padded;
    Colour* colour;
    cudaMalloc(&padded, sizeof *padded);
    cudaMalloc(&colour, sizeof *colour);
    constants<<<1, 1>>>(5);
    unions<<<1, 1>>>();
    setMembers<<<1, 1>>>(padded, colour);
    updateMembers<<<1, 1>>>(padded, colour);
    barrierInMacro<<<1, 64>>>();
    unsigned* masks;
    cudaMalloc(&masks, 96 * sizeof *masks);
    skipping<<<1, 32>>>(masks);
    cudaFree(masks);
    cudaFree(padded);
    cudaFree(colour);
}
