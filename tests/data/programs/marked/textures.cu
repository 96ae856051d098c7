// Mistakes with textures, each in a kernel of its own.
const int side = 16;

texture<float, 2> neverBound;

cudaArray_t picture() {
    float texels[side * side];
    for (int i = 0; i < side * side; ++i) texels[i] = i * i % 97;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, side, side);
    cudaMemcpy2DToArray(array, 0, 0, texels, sizeof texels / side, sizeof texels / side, side, cudaMemcpyHostToDevice);
    return array;
}

cudaTextureObject_t over(cudaArray_t array, const cudaTextureDesc& settings) {
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    cudaTextureObject_t made = 0;
    cudaCreateTextureObject(&made, &resource, &settings, nullptr);
    return made;
}

template <class Texel, class Value> cudaTextureObject_t over(Value* memory, size_t bytes) {
    Value values[side];
    for (int i = 0; i < side; ++i) values[i] = i + 1;
    cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory, cudaCreateChannelDesc<Texel>(), bytes};
    const cudaTextureDesc settings = {};
    cudaTextureObject_t made = 0;
    cudaCreateTextureObject(&made, &resource, &settings, nullptr);
    return made;
}

#define KERNEL(name, value)                                                                                            \
    __global__ void name(cudaTextureObject_t t, float* out) {                                                          \
        const int x = threadIdx.x, y = threadIdx.y;                                                                    \
        out[y * side + x] = value;                                                                                     \
    }
KERNEL(onEdges, tex2D<float>(t, x, y))               // finds: half-texel-offset
KERNEL(scrolls, tex2D<float>(t, x + 4.5f, y + 0.5f)) // finds: address-mode-ignored
KERNEL(scrollsUnasked, tex2D<float>(t, x + 4.5f, y + 0.5f))
KERNEL(asInts, tex2D<int>(t, x + 0.5f, y + 0.5f))         // finds: fetch-type-mismatch
KERNEL(afterFree, tex2D<float>(t, x + 0.5f, y + 0.5f))    // finds: memory-freed
KERNEL(afterDestroy, tex2D<float>(t, x + 0.5f, y + 0.5f)) // finds: handle-destroyed
KERNEL(neverRuns, x < 0 ? tex1D<float>(t, x) : 0)
KERNEL(sizeInElements, tex1Dfetch<float>(t, x))     // finds: size-in-bytes-mismatch
KERNEL(intsAsFloats, tex1Dfetch<float>(t, x))       // finds: data-type-mismatch
KERNEL(doublesAsFloats, tex1Dfetch<float>(t, x))    // finds: data-type-mismatch
KERNEL(inPlace, tex1Dfetch<float>(t, side - 1 - x)) // finds: fetch-of-written
KERNEL(ownElement, tex1Dfetch<float>(t, x) + 1)
KERNEL(dividesIntegers, tex2D<float>(t, x / side, y / side)) // finds: coords-not-normalized
KERNEL(wrapsBelowZero, tex2D<float>(t, threadIdx.x - 1, y))  // finds: index-out-of-range
KERNEL(tiles, tex2D<float>(t, (8 * x + 0.5f) / side, (8 * y + 0.5f) / side))
KERNEL(asBits, __uint_as_float(tex1Dfetch<unsigned>(t, x)))
KERNEL(unbound, tex2D(neverBound, x, y)) // finds: handle-null

template <class Value> Value* allocate(int count) {
    Value* memory;
    cudaMalloc(&memory, count * sizeof(Value));
    return memory;
}

int main() {
    float *out = allocate<float>(side * side), *line = allocate<float>(side);
    const dim3 all(side, side);
    cudaTextureDesc plain = {}, linear = {}, wraps = {};
    linear.filterMode = cudaFilterModeLinear;
    wraps.addressMode[0] = cudaAddressModeWrap;
    onEdges<<<1, all>>>(over(picture(), linear), out);
    scrolls<<<1, all>>>(over(picture(), wraps), out);
    scrollsUnasked<<<1, all>>>(over(picture(), plain), out);
    asInts<<<1, all>>>(over(picture(), plain), out);
    cudaArray_t freed = picture();
    cudaTextureObject_t stale = over(freed, plain), destroyed = over(picture(), plain);
    cudaFreeArray(freed);
    cudaDestroyTextureObject(destroyed);
    afterFree<<<1, all>>>(stale, out);
    afterDestroy<<<1, all>>>(destroyed, out);
    neverRuns<<<1, all>>>(0, out);
    sizeInElements<<<1, side>>>(over<float>(allocate<float>(side), side), out);
    intsAsFloats<<<1, side>>>(over<float>(allocate<int>(side), side * sizeof(int)), out);
    doublesAsFloats<<<1, side>>>(over<float>(allocate<double>(side), side * sizeof(double)), out);
    inPlace<<<1, side>>>(over<float>(line, side * sizeof(float)), line);
    ownElement<<<1, side>>>(over<float>(line, side * sizeof(float)), line);
    cudaTextureDesc normalized = {};
    normalized.normalizedCoords = 1;
    dividesIntegers<<<1, all>>>(over(picture(), normalized), out);
    wrapsBelowZero<<<1, all>>>(over(picture(), plain), out);
    tiles<<<1, all>>>(over(picture(), normalized), out);
    asBits<<<1, side>>>(over<unsigned>(allocate<float>(side), side * sizeof(float)), out);
    unbound<<<1, all>>>(0, out);
}
