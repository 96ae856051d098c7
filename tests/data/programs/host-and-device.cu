// Where the two sides of a file differ, and what the host's compiler leaves to chance.
#include <cstdio>
#include <string>

int counter = 0;
int next() { return ++counter; }
struct Pair {
    int first, second;
    Pair(int a, int b) : first(a), second(b) {}
    Pair operator-(const Pair& other) const { return {first - other.first, second - other.second}; }
    Pair& show(int a, int b) { return printf("%d %d, ", a, b), *this; }
};
Pair pair() { return Pair(next(), next() * 10); }

void orderOfArguments() {
    printf("%d %d %d\n", next(), counter, next());
    const float3 point = make_float3(next(), next(), next());
    const Pair braced{next(), next()};
    const Pair difference = pair() - pair();
    printf("%g %g %g, %d %d, %d %d\n", point.x, point.y, point.z, braced.first, braced.second, difference.first,
           difference.second);
    pair().show(next(), 0).show(next(), 0);
    printf("%s %d\n", std::to_string(next()).c_str(), next());
}

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return __CUDA_ARCH__;
#else
    return 0;
#endif
}

struct Shape {
    __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};
struct Cell {
    int value;
    __host__ __device__ Cell() : value(0) {}
    __device__ int twice() const;
};
int Cell::twice() const { return 2 * value; }

__device__ int step(int& count) { return ++count; }
__device__ int (*chosen)(int&) = step;

template <class Function> __global__ void apply(Function function) { printf("lambda %d\n", function(threadIdx.x)); }

__global__ void objects(int& total) {
    __shared__ Cell cells[2];
    cells[threadIdx.x].value = threadIdx.x + 1;
    __syncthreads();
    if (threadIdx.x != 0) return;
    const Shape* shape = new Square;
    int count = 0;
    printf("%d %d %d, %d %d\n", side(), shape->corners(), cells[1].twice(), chosen(count), step(count));
    total += 5;
}

struct Owner {
    int* count;
    const Owner* self = this;
    __device__ explicit Owner(int* counted) : count(counted) {}
    __device__ Owner(Owner&& other) : count(other.count) { other.count = nullptr; }
    __device__ ~Owner() {
        if (count) ++*count;
    }
};
__device__ __noinline__ bool consume(Owner given) {
    const Owner own(static_cast<Owner&&>(given));
    return given.self == &given;
}

__global__ void results(float* parts, int* exponent, float x) {
    int ended = 0;
    const bool stayed = consume(Owner(&ended));
    parts[1] = modff(x, parts) + frexpf(x, exponent);
    sincosf(0 * x, parts + 2, parts + 3);
    __syncthreads();
    printf("%d %d, %g %g %g %g %d, %d\n", stayed, ended, parts[0], parts[1], parts[2], parts[3], *exponent, warpSize);
}

__global__ void takeTurns(volatile int* lock, int* sum) {
    do {
        while (*lock != 0) {
        }
    } while (atomicCAS((int*)lock, 0, 1) != 0);
    __threadfence();
    *(volatile int*)sum += 1;
    __threadfence();
    atomicExch((int*)lock, 0);
}

int main() {
    orderOfArguments();
    int* numbers;
    cudaMallocManaged(&numbers, 3 * sizeof(int));
    numbers[0] = numbers[1] = numbers[2] = 0;
    const int offset = 7;
    apply<<<1, 1>>>([=] __device__(int x) { return x + offset; });
    objects<<<1, 2>>>(numbers[0]);
    float* parts;
    cudaMalloc(&parts, 5 * sizeof(float));
    results<<<1, 1>>>(parts, (int*)parts + 4, 2.5f);
    takeTurns<<<2, 128>>>(numbers + 1, numbers + 2);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", side(), numbers[0], numbers[2]);
}
