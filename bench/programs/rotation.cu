// Rotates a picture with the linear filter, and prints how many seconds the launch took.
// Usage: rotation SIDE [COPIES], where each copy is another SIDE x SIDE threads.
#include <ctime>
#include <iostream>
#include <vector>

__global__ void rotate(cudaTextureObject_t picture, float* out, int side, float cosine, float sine) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const float u = x + 0.5f - side / 2;
    const float v = y + 0.5f - side / 2;
    const float fromX = u * cosine - v * sine + side / 2;
    const float fromY = v * cosine + u * sine + side / 2;
    out[(blockIdx.z * side + y) * side + x] = tex2D<float>(picture, fromX, fromY);
}

double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int count, char** words) {
    const int side = atoi(words[1]);
    const int copies = count > 2 ? atoi(words[2]) : 1;
    const size_t rowBytes = side * sizeof(float);
    std::vector<float> texels(side * side);
    for (int i = 0; i < side * side; ++i) texels[i] = i % 251;

    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, side, side);
    cudaMemcpy2DToArray(array, 0, 0, texels.data(), rowBytes, rowBytes, side, cudaMemcpyHostToDevice);

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc settings = {};
    settings.addressMode[0] = cudaAddressModeClamp;
    settings.addressMode[1] = cudaAddressModeClamp;
    settings.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t picture = 0;
    cudaCreateTextureObject(&picture, &resource, &settings, nullptr);

    float* out;
    cudaMalloc(&out, rowBytes * side * copies);
    cudaMemset(out, 0, rowBytes * side * copies);
    const dim3 threads(16, 16);
    const dim3 blocks(side / 16, side / 16, copies);
    const double start = now();
    rotate<<<blocks, threads>>>(picture, out, side, cosf(0.5f), sinf(0.5f));
    cudaDeviceSynchronize();
    std::cout << now() - start << "\n";

    cudaDestroyTextureObject(picture);
    cudaFreeArray(array);
    cudaFree(out);
}
