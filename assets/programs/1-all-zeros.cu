// Squares ten floats through a texture, and prints ten zeros. Define FIXED for the cure.
#include <cstdio>

const int count = 10;

__global__ void square(cudaTextureObject_t texture, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
    if (i >= n) return;
    const float value = tex1Dfetch<float>(texture, i);
#else
    if (i > n) return;
    const float value = tex1D<float>(texture, i);
#endif
    out[i] = value * value;
}

int main() {
    float values[count];
    for (int i = 0; i < count; ++i) values[i] = i;
    float *in, *out;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = in;
    resource.res.linear.sizeInBytes = sizeof values;
    cudaTextureDesc settings = {};
#ifdef FIXED
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
#else
    cudaChannelFormatDesc format = cudaCreateChannelDesc(count, 0, 0, 0, cudaChannelFormatKindFloat);
    settings.filterMode = cudaFilterModeLinear;
#endif
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);

    square<<<1, 32>>>(texture, out, count);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    for (float value : values) printf("%g ", value);
    printf("\n");
}
