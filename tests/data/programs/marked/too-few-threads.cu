__global__ void fill(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main() {
    float host[100], *out, total = 0;
    cudaMalloc(&out, sizeof host);
    fill<<<100 / 32, 32>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    for (float value : host) total += value; // finds: memory-unfilled
    printf("%g\n", total);
}
