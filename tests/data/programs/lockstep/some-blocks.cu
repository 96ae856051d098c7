// Only a few blocks of each launch leave lockstep: one prints, one races, and the last overruns.
__global__ void mostlySound(cudaTextureObject_t texture, float* out, float* total, int count) {
    __shared__ float tile[64];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = tex1Dfetch<float>(texture, i % count);
    if (blockIdx.x != 7) __syncthreads();
    const float value = tile[63 - threadIdx.x];
    if (i == 200) printf("%g\n", value);
    if (i <= count) out[i] = value;
    atomicAdd(total, value / 7);
}

int main() {
    const int count = 1000;
    float *in, *out, *total;
    cudaMallocManaged(&in, count * sizeof(float));
    cudaMalloc(&out, count * sizeof(float));
    cudaMallocManaged(&total, sizeof(float));
    for (int i = 0; i < count; ++i) in[i] = i;
    *total = 0;
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {in, cudaCreateChannelDesc<float>(), count * sizeof(float)};
    const cudaTextureDesc description = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    for (int round = 0; round < 3; ++round) mostlySound<<<16, 64>>>(texture, out, total, count);
    cudaDeviceSynchronize();
    printf("%a\n", *total);
}
