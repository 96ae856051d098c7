// Repeats launches, and changes in each way what they read or have written.
#include <cstdio>

constexpr int n = 64;
__constant__ int factor = 1;
__device__ int offset;
__managed__ int bonus;

__global__ void scale(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] * factor + offset + bonus; }
__global__ void fill(int* out, int value) { out[threadIdx.x] = value; }
__global__ void increase(int* all) { all[threadIdx.x] += 1; }
__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void follow(int** in, int* out) { out[threadIdx.x] = (*in)[threadIdx.x]; }
__global__ void fetch(cudaTextureObject_t texture, int* out) { out[threadIdx.x] = tex2D<int>(texture, threadIdx.x, 0); }
__global__ void paint(cudaSurfaceObject_t surface, int value) { surf2Dwrite(value, surface, 4 * threadIdx.x, 0); }

template <class Launch> void repeat(const char* change, const int* out, Launch launch) {
    for (int i = 0; i < 4; ++i) launch();
    int values[n];
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDefault);
    printf("%s: %d %d\n", change, values[0], values[n - 1]);
}

void changeBuffers(int* in, int* out) {
    const auto again = [&](const char* change) { repeat(change, out, [&] { scale<<<1, n>>>(in, out); }); };
    const int five = 5;
    cudaMemset(in, 0, n * 4), again("first");
    cudaMemcpy(in + n - 1, &five, 4, cudaMemcpyHostToDevice), again("copy");
    cudaMemset(in, 1, 1), again("fill");
    cudaMemcpy2D(in, 8, &five, 4, 4, 1, cudaMemcpyHostToDevice), again("rows");
    fill<<<1, n>>>(in, 3), again("kernel");
    fill<<<1, 1>>>(in, 4), again("one thread");
    cudaMemcpyToSymbol(factor, &five, 4), again("constant");
    cudaMemcpyToSymbol(offset, &five, 4), again("variable");
    bonus = 100, again("managed variable");
    cudaMemset(out, 0, n * 4), again("output filled");
    fill<<<1, n>>>(out, 9), again("output written");
    repeat("in place", out, [&] { increase<<<1, n>>>(out); });
    repeat("atomic", out, [&] { count<<<1, n>>>(out); });
    repeat("to and fro", out, [&] { scale<<<1, n>>>(in, out), scale<<<1, n>>>(out, in); });
}

void changeOnHost(int* in, int* out) {
    const auto again = [&](const char* change) { repeat(change, out, [&] { scale<<<1, n>>>(in, out); }); };
    for (int i = 0; i < n; ++i) in[i] = i;
    again("host's first");
    in[n - 1] = 7, again("host's store");
    sscanf("11", "%d", in), again("library's store");
    out[0] = 0, again("host's output");
}

void changePointer(int* in, int* out) {
    int** table;
    cudaMalloc(&table, sizeof in);
    cudaMemcpy(table, &in, sizeof in, cudaMemcpyHostToDevice);
    const auto again = [&](const char* change) { repeat(change, out, [&] { follow<<<1, n>>>(table, out); }); };
    again("through a pointer");
    cudaMemset(in, 2, n * 4), again("behind the pointer");
}

void changeTexture(int* out) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, n, 1, cudaArraySurfaceLoadStore);
    cudaTextureDesc settings = {};
    settings.addressMode[0] = settings.addressMode[1] = cudaAddressModeClamp;
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    cudaCreateSurfaceObject(&surface, &resource);
    const auto again = [&](const char* change) { repeat(change, out, [&] { fetch<<<1, n>>>(texture, out); }); };
    int row[n] = {6};
    const auto upload = [&] {
        cudaMemcpy2DToArray(resource.res.array.array, 0, 0, row, n * 4, n * 4, 1, cudaMemcpyHostToDevice);
    };
    upload(), again("texture");
    paint<<<1, n>>>(surface, 8), again("surface");
    upload(), again("upload");
    paint<<<1, n>>>(surface, 8), again("same surface write");
}

int main() {
    int *in, *out, *managed, *pinned;
    cudaMalloc(&in, n * 4);
    cudaMalloc(&out, n * 4);
    cudaMallocManaged(&managed, 2 * n * 4);
    cudaMallocHost(&pinned, 2 * n * 4);
    changeBuffers(in, out);
    changeOnHost(managed, managed + n);
    changeOnHost(pinned, pinned + n);
    changePointer(in, out);
    changeTexture(out);
}
