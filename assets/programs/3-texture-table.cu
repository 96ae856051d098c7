// Picks one of several buffers of doubles as table[i][j] in a kernel. Define FIXED for the cure.
#include <cstdio>

const int rows = 2, columns = 4, length = 8;

#ifdef FIXED
// There is no double texel, so each value travels as two ints.
__global__ void addUp(const cudaTextureObject_t (*table)[columns], double* sums) {
    double sum = 0;
    for (int j = 0; j < columns; ++j) {
        const int2 bits = tex1Dfetch<int2>(table[blockIdx.x][j], threadIdx.x);
        sum += __hiloint2double(bits.y, bits.x);
    }
    sums[blockIdx.x * length + threadIdx.x] = sum;
}
#else
// A reference cannot stand in an array, so this one has to serve for every buffer.
texture<int2, 1> buffer;

__global__ void addUp(double* sums) {
    double sum = 0;
    for (int j = 0; j < columns; ++j) {
        const int2 bits = tex1Dfetch(buffer, threadIdx.x);
        sum += __hiloint2double(bits.y, bits.x);
    }
    sums[blockIdx.x * length + threadIdx.x] = sum;
}
#endif

int main() {
    static double values[rows][columns][length];
    for (int i = 0; i < rows * columns * length; ++i) values[i / length / columns][i / length % columns][i % length] = i + 0.25;
    double sums[rows][length] = {}, *onDevice;
    cudaMalloc(&onDevice, sizeof sums);

#ifdef FIXED
    cudaTextureObject_t table[rows][columns], (*tableOnDevice)[columns];
    for (int i = 0; i < rows * columns; ++i) {
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear.desc = cudaCreateChannelDesc<int2>();
        resource.res.linear.sizeInBytes = sizeof values[0][0];
        cudaMalloc(&resource.res.linear.devPtr, sizeof values[0][0]);
        cudaMemcpy(resource.res.linear.devPtr, values[i / columns][i % columns], sizeof values[0][0], cudaMemcpyHostToDevice);
        const cudaTextureDesc settings = {};
        cudaCreateTextureObject(&table[i / columns][i % columns], &resource, &settings, nullptr);
    }
    cudaMalloc(&tableOnDevice, sizeof table);
    cudaMemcpy(tableOnDevice, table, sizeof table, cudaMemcpyHostToDevice);
    addUp<<<rows, length>>>(tableOnDevice, onDevice);
#else
    for (int i = 0; i < rows * columns; ++i) cudaBindTexture(nullptr, buffer, values[i / columns][i % columns], sizeof values[0][0]);
    addUp<<<rows, length>>>(onDevice);
#endif

    cudaMemcpy(sums, onDevice, sizeof sums, cudaMemcpyDeviceToHost);
    for (int i = 0; i < rows; ++i) printf("row %d: %g\n", i, sums[i][0]);
}
