// Indexes outside local arrays and rows, values that nothing set, and arguments of the wrong type.
struct Pair {
    float first, second;
    __device__ Pair() {}
};

struct Record {
    int values[3];
    int after;
};

__device__ void fill(float* values, int count) {
    for (int i = 0; i < count; ++i) values[i] = i; // finds: out-of-bounds
}

__global__ void throughPointer(float* out, int count) {
    float window[9];
    fill(window, count);
    *out = window[count / 2];
}

__global__ void constantIndex(float* out) {
    float pair[2] = {1, 2};
    *out = pair[2]; // finds: out-of-bounds
}

__global__ void leavesRow(float* out) {
    __shared__ float tile[5][4];
    for (int y = 0; y < 5; ++y) tile[y][threadIdx.x] = y;
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x][threadIdx.x + 1]; // finds: row-overrun
}

__global__ void leavesMember(Record* record, int index) {
    record->values[index] = 1; // finds: out-of-bounds
}

__global__ void unsetSum(float* out, int count) {
    float sum;
    for (int i = 0; i < count; ++i) sum += i;
    *out = sum; // finds: value-unset
}

__global__ void unsetBranch(float* out, int count) {
    int best;
    for (int i = 0; i < count; ++i)
        if (i > best) best = i, *out = 1; // finds: value-unset
}

__global__ void unsetElement(float* out, int count) {
    int counts[8];
    for (int i = 0; i < count; ++i) counts[i] = 0;
    *out = counts[count]; // finds: value-unset
}

__global__ void unsetCounts(float* out, int bin) {
    int counts[8];
    ++counts[bin]; // finds: value-unset
    *out = counts[bin];
}

__global__ void unsetMaximum(float* out, int count) {
    int best;
    for (int i = 0; i < count; ++i) best = max(best, i);
    *out = best; // finds: value-unset
}

__global__ void unsetMember(float* out) {
    Pair pair;
    pair.first = 1;
    *out = pair.first + pair.second; // finds: value-unset
}

__global__ void unsetThroughShared(float* out) {
    __shared__ float cache[8];
    float own;
    if (threadIdx.x < 4) own = 1;
    cache[threadIdx.x] = own;
    __syncthreads();
    out[threadIdx.x] = cache[7 - threadIdx.x]; // finds: value-unset
}

__global__ void unsetThroughShuffle(float* out) {
    float own;
    if (threadIdx.x < 4) own = 1;
    const float other = __shfl_down_sync(0xFF, own, 4);
    if (threadIdx.x == 0) *out = own + other; // finds: value-unset
}

__global__ void scale(float* out, float factor) { *out = factor; }

int main(int count, char**) {
    float* out;
    cudaMalloc(&out, 64);
    throughPointer<<<1, 1>>>(out, 10);
    constantIndex<<<1, 1>>>(out);
    leavesRow<<<1, 4>>>(out);
    leavesMember<<<1, 1>>>((Record*)out, 3);
    unsetSum<<<1, 1>>>(out, 3);
    unsetBranch<<<1, 1>>>(out, 3);
    unsetElement<<<1, 1>>>(out, 3);
    unsetCounts<<<1, 1>>>(out, 3);
    unsetMaximum<<<1, 1>>>(out, 3);
    unsetMember<<<1, 1>>>(out);
    unsetThroughShared<<<1, 8>>>(out);
    unsetThroughShuffle<<<1, 8>>>(out);

    float factor;
    scale<<<1, 1>>>(out, factor); // finds: value-unset
    int whole = 2, total, few[4] = {};
    void* arguments[] = {&out, &whole};
    cudaLaunchKernel(scale, 1, 1, arguments); // finds: argument-type-mismatch
    const double wide[2] = {1, 2};
    cudaMemcpy(out, wide, sizeof wide, cudaMemcpyHostToDevice);
    scale<<<1, 1>>>(out, 2); // finds: argument-type-mismatch
    total += few[count + 3]; // finds: out-of-bounds
    printf("%d\n", total);   // finds: value-unset
}
