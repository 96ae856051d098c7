// Reads three images, which hold 10, 20 and 30, at the same pixel. Define FIXED for the cure.
#include <cstdio>
#include <vector>

const int side = 512, images = 3;

#ifdef FIXED
__global__ void gather(cudaTextureObject_t stack, float* out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = threadIdx.z;
    out[(z * side + y) * side + x] = tex3D<float>(stack, x + 0.5f, y + 0.5f, z + 0.5f);
}
#else
texture<float, 3> stack;

__global__ void gather(float* out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = threadIdx.z;
    out[(z * side + y) * side + x] = tex3D(stack, x, y, z);
}
#endif

int main() {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMalloc3DArray(&array, &format, make_cudaExtent(side, side, images));
    float* out;
    cudaMalloc(&out, side * side * images * sizeof(float));
    const dim3 blocks(side / 16, side / 16), threads(16, 16, images);

#ifdef FIXED
    for (int z = 0; z < images; ++z) {
        std::vector<float> image(side * side, 10.0f * (z + 1));
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = make_cudaPitchedPtr(image.data(), side * sizeof(float), side, side);
        copy.dstArray = array;
        copy.dstPos = make_cudaPos(0, 0, z);
        copy.extent = make_cudaExtent(side, side, 1);
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
    }
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    const cudaTextureDesc settings = {};
    cudaTextureObject_t stack = 0;
    cudaCreateTextureObject(&stack, &resource, &settings, nullptr);
    gather<<<blocks, threads>>>(stack, out);
#else
    std::vector<char> all(side * side * images);
    for (size_t i = 0; i < all.size(); ++i) all[i] = 10 * (i / (side * side) + 1);
    cudaMemcpyToArray(array, 0, 0, all.data(), all.size(), cudaMemcpyHostToDevice);
    stack.normalized = true;
    stack.filterMode = cudaFilterModeLinear;
    for (int axis = 0; axis < 3; ++axis) stack.addressMode[axis] = cudaAddressModeWrap;
    cudaBindTextureToArray(stack, array, format);
    gather<<<blocks, threads>>>(out);
#endif

    for (int z = 0; z < images; ++z) {
        float first;
        cudaMemcpy(&first, out + z * side * side, sizeof first, cudaMemcpyDeviceToHost);
        printf("image %d: %g\n", z, first);
    }
}
