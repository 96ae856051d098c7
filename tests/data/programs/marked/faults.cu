// Kernels that would fail on a GPU. A reset makes the device usable for the next.
float onHost[8];

__global__ void readHeap(const float* in, float* out) {
    out[0] = in[0]; // finds: host-pointer-on-device
}
__global__ void readGlobal(const float* in, float* out) {
    out[0] = in[1]; // finds: host-pointer-on-device
}
__global__ void readStack(const float* in, float* out) {
    out[0] = in[2]; // finds: host-pointer-on-device
}
__global__ void byReference(const float& in, float* out) {
    out[0] = in; // finds: host-pointer-on-device
}
__global__ void farAway(const float* in, float* out) {
    out[-(1LL << 41)] = 1; // finds: out-of-bounds
}
__global__ void misaligned(const float* in, float* out) {
    *(float4*)(out + 1) = make_float4(1, 2, 3, 4); // finds: access-misaligned
}
__global__ void asserts(const float* in, float* out) {
    assert(threadIdx.x < 1); // finds: program-crashed
}

void attempt(void (*kernel)(const float*, float*), const float* in) {
    float* out;
    cudaMalloc(&out, 64);
    if (kernel) kernel<<<1, 2>>>(in, out);
    else byReference<<<1, 1>>>(*in, out);
    printf("%s, ", cudaGetErrorName(cudaGetLastError()));
    printf("%s, ", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%s\n", cudaGetErrorName(cudaFree(out)));
    cudaDeviceReset();
}

int main() {
    float local[8] = {};
    attempt(readHeap, new float[8]());
    attempt(readGlobal, onHost);
    attempt(readStack, local);
    attempt(nullptr, local);
    attempt(farAway, nullptr);
    attempt(misaligned, nullptr);
    attempt(asserts, nullptr);
    float* out;
    cudaMalloc(&out, 64);
    return out[0]; // finds: device-pointer-on-host
}
