// A sound program, which the tests spoil in one place at a time.
#include <cstdio>
#include <vector>

const int width = 24, height = 10;

__global__ void copyOut(cudaTextureObject_t image, float* out, int w, int h) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    out[y * w + x] = tex2D<float>(image, x + 0.5f, y + 0.5f);
}

__global__ void reverseRow(float* row) {
    extern __shared__ float kept[];
    kept[threadIdx.x] = row[threadIdx.x];
    __syncthreads();
    row[threadIdx.x] = kept[blockDim.x - 1 - threadIdx.x];
}

int main() {
    std::vector<float> pixels(width * height);
    for (int i = 0; i < width * height; ++i) pixels[i] = i * i % 97;
    float *rows, *out;
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, width * sizeof(float), height);
    cudaMalloc(&out, width * height * sizeof(float));
    cudaMemcpy2D(rows, pitch, pixels.data(), width * sizeof(float), width * sizeof(float), height,
                 cudaMemcpyHostToDevice);

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = rows;
    resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
    resource.res.pitch2D.width = width;
    resource.res.pitch2D.height = height;
    resource.res.pitch2D.pitchInBytes = pitch;
    cudaTextureDesc settings = {};
    settings.addressMode[0] = cudaAddressModeClamp;
    settings.addressMode[1] = cudaAddressModeClamp;
    settings.filterMode = cudaFilterModeLinear;
    settings.normalizedCoords = false;
    cudaTextureObject_t image = 0;
    cudaCreateTextureObject(&image, &resource, &settings, nullptr);

    copyOut<<<dim3(2, 2), dim3(16, 8)>>>(image, out, width, height);
    reverseRow<<<1, width, width * sizeof(float)>>>(out);
    cudaMemcpy(pixels.data(), out, width * height * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < width * height; ++i) printf("%g%c", pixels[i], (i + 1) % width ? ' ' : '\n');
}
