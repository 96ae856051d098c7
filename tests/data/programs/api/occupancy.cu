// The forms of the occupancy calls, for kernels that need few registers.
#include "statuses.h"

#include <cstring>

__global__ void plain() {}
__global__ void __launch_bounds__(200) bounded() {}
__global__ void tiled(float* out) {
    __shared__ float tile[2500];
    tile[threadIdx.x] = *out;
    __syncthreads();
    *out = tile[blockIdx.x];
}
__global__ void store(double* out, char small, double large) { *out = small + large; }

template <class Kernel> void forms(const char* name, Kernel kernel) {
    printf("%s\n", name);
    for (size_t shared : {0, 20000, 49152, 60000}) {
        for (int limit : {0, 100, 700, 5000, -1}) {
            int blocks = 77, threads = 77;
            const int status = cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel, shared, limit);
            printf(" %d:%dx%d", status, blocks, threads);
        }
        puts("");
    }
    for (size_t each : {8, 100, 200}) {
        int blocks = 77, threads = 77;
        const int status = cudaOccupancyMaxPotentialBlockSizeVariableSMem(&blocks, &threads, kernel,
                                                                          [=](int size) { return size * each; });
        printf(" %d:%dx%d", status, blocks, threads);
    }
    puts("");
    for (int threads : {0, 32, 256, 1024, 2048}) {
        for (int blocks : {0, 1, 2, 5, 7, 8, 9, 32, 33}) {
            size_t shared = 77;
            const int status = cudaOccupancyAvailableDynamicSMemPerBlock(&shared, kernel, blocks, threads);
            printf(" %d:%zu", status, shared);
        }
        puts("");
    }
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    forms("plain", plain);
    forms("bounded", bounded);
    forms("tiled", tiled);
    cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
    forms("with more shared memory", plain);
    int blocks, threads;
    EACH(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, plain, 64, 0, n), 0, 1, 2);
    EACH(cudaOccupancyMaxPotentialBlockSizeWithFlags(&blocks, &threads, plain, 0, 0, n), 0, 1, 2);
    SAY(cudaOccupancyMaxPotentialBlockSize(nullptr, &threads, plain));
    EACH(cudaFuncSetSharedMemConfig(plain, (cudaSharedMemConfig)n), 0, 1, 2, 3);
    SAY(cudaFuncSetSharedMemConfig((const void*)nullptr, cudaSharedMemBankSizeDefault));

    double* out;
    cudaMallocManaged(&out, sizeof *out);
    cudaLaunchConfig_t config = {1, 1};
    SAY(cudaLaunchKernelEx(&config, plain));
    SAY(cudaLaunchKernelEx(&config, store, out, 2, 40));
    cudaDeviceSynchronize();
    printf("%g\n", *out);
}
