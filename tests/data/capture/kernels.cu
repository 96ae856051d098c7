// The source of the three images beside it: nvcc -arch=compute_75 with -ptx, or with -fatbin -Xfatbin -compress-all
// and --compress-mode=speed (LZ4) or size (zstd).
struct Handles {
    float* out;
    cudaTextureObject_t layers, image;
};

extern "C" __global__ void byCoordinate(size_t count, cudaTextureObject_t tex, float* out) {
    out[count] = tex1D<float>(tex, count);
}
extern "C" __global__ void inStruct(Handles h) {
    h.out[0] = tex2DLayered<unsigned>(h.layers, 1, 2, 3);
    h.out[1] = tex2Dgather<float4>(h.image, 1, 2, 2).x;
}
extern "C" __global__ void fromMemory(cudaTextureObject_t* table, float* out) { *out = tex1D<float>(*table, 1); }
extern "C" __global__ void eitherOne(cudaTextureObject_t a, cudaTextureObject_t b, float* out) {
    *out = tex1D<float>(*out > 0 ? a : b, 1);
}
