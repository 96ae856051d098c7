// Doubles a 3 x 3 matrix of complex numbers in pitched memory. Define FIXED for the cure.
#include <cstdio>

struct Complex {
    double real, imaginary;
};

const int side = 3;

#ifdef FIXED
__global__ void twice(Complex* matrix, size_t pitch) {
    Complex& entry = ((Complex*)((char*)matrix + threadIdx.y * pitch))[threadIdx.x];
#else
__global__ void twice(Complex** matrix, size_t pitch) {
    Complex& entry = matrix[threadIdx.y][threadIdx.x];
#endif
    entry = {2 * entry.real, 2 * entry.imaginary};
}

int main() {
#ifdef FIXED
    Complex host[side][side], *matrix;
#else
    Complex **host = new Complex*[side], **matrix;
    for (int i = 0; i < side; ++i) host[i] = new Complex[side];
#endif
    for (int i = 0; i < side * side; ++i) host[i / side][i % side] = {i + 1.0, 0.5};

    const size_t rowBytes = side * sizeof(Complex);
    size_t pitch;
    cudaMallocPitch(&matrix, &pitch, rowBytes, side);
    cudaMemcpy2D(matrix, pitch, host, rowBytes, rowBytes, side, cudaMemcpyHostToDevice);
    twice<<<1, dim3(side, side)>>>(matrix, pitch);
    cudaMemcpy2D(host, rowBytes, matrix, pitch, rowBytes, side, cudaMemcpyDeviceToHost);
    for (int i = 0; i < side; ++i) printf("%g %g %g\n", host[i][0].real, host[i][1].real, host[i][2].real);
}
