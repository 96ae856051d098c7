// Draws a picture and turns it. It breaks no rule, and the result is still wrong. Define FIXED for the cure.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

const int side = 128;
const float middle = side / 2;

__host__ __device__ float brightness(int x, int y) {
    const bool inDisc = (x - 84) * (x - 84) + (y - 44) * (y - 44) < 300;
    const bool inFrame = max(abs(x - 64), abs(y - 64)) / 4 == 10;
    return inDisc ? 255 : inFrame ? 180 : y;
}

__global__ void draw(float* picture) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    picture[y * side + x] = brightness(x, y);
}

__global__ void turn(cudaTextureObject_t picture, float* turned, float cosine, float sine) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const float u = x + 0.5f - middle;
    const float v = y + 0.5f - middle;
    const float fromX = cosine * u - sine * v;
#ifdef FIXED
    const float fromY = cosine * v + sine * u;
#else
    const float fromY = cosine * v - sine * u;
#endif
    turned[y * side + x] = tex2D<float>(picture, fromX + middle, fromY + middle);
}

std::vector<float> turnOnHost(float angle) {
    const auto texel = [](float along) { return std::clamp(int(std::floor(along + middle)), 0, side - 1); };
    std::vector<float> turned(side * side);
    for (int i = 0; i < side * side; ++i) {
        const float u = i % side + 0.5f - middle, v = i / side + 0.5f - middle;
        const float distance = std::hypot(u, v), direction = std::atan2(v, u) + angle;
        turned[i] = brightness(texel(distance * std::cos(direction)), texel(distance * std::sin(direction)));
    }
    return turned;
}

int main() {
    const size_t rowBytes = side * sizeof(float);
    const dim3 threads(16, 16), blocks(side / 16, side / 16);
    float *picture, *turned;
    cudaMalloc(&picture, rowBytes * side);
    cudaMalloc(&turned, rowBytes * side);
    draw<<<blocks, threads>>>(picture);

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {picture, cudaCreateChannelDesc<float>(), side, side, rowBytes};
    cudaTextureDesc settings = {};
    settings.addressMode[0] = settings.addressMode[1] = cudaAddressModeClamp;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    turn<<<blocks, threads>>>(texture, turned, 0.8f, 0.6f);

    std::vector<float> result(side * side);
    cudaMemcpy(result.data(), turned, rowBytes * side, cudaMemcpyDeviceToHost);
    const std::vector<float> expected = turnOnHost(std::atan2(0.6f, 0.8f));
    int right = 0;
    for (int i = 0; i < side * side; ++i) right += result[i] == expected[i];
    printf("%d pixels are right, and %d are wrong\n", right, side * side - right);
}
