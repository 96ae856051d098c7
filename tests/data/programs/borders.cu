// Reads the border of every compressed kind, and of the plain formats that they decode to. For each it prints a hash of
// many colours as they come back, and one of the exact colours at which the first channel steps to its next value.
#include <cstdio>
#include <cstring>
#include <vector>

__global__ void readBorders(const cudaTextureObject_t* textures, float4* out) {
    out[threadIdx.x] = tex2D<float4>(textures[threadIdx.x], -3.0f, 0.5f);
}

struct Kind {
    const char* name;
    cudaChannelFormatDesc format;
    int sRGB;
};

const int batch = 64;
cudaTextureObject_t* onDevice;
float4* results;

float asFloat(unsigned bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

unsigned long long withHash(unsigned long long hash, const void* words, size_t count) {
    for (size_t i = 0; i < count; ++i) hash = hash * 1000003 + static_cast<const unsigned*>(words)[i];
    return hash;
}

std::vector<float4> borders(cudaArray_t array, const Kind& kind, bool linear, std::vector<float4> colours) {
    cudaTextureObject_t textures[batch];
    for (int i = 0; i < batch; ++i) {
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypeArray;
        resource.res.array.array = array;
        cudaTextureDesc settings = {};
        settings.addressMode[0] = settings.addressMode[1] = cudaAddressModeBorder;
        settings.normalizedCoords = 1;
        settings.sRGB = kind.sRGB;
        settings.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
        const bool holdsFloats = kind.format.z == 16 && kind.format.w == 0;
        settings.readMode = holdsFloats ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
        memcpy(settings.borderColor, &colours[i], sizeof settings.borderColor);
        cudaCreateTextureObject(&textures[i], &resource, &settings, nullptr);
    }
    cudaMemcpy(onDevice, textures, sizeof textures, cudaMemcpyHostToDevice);
    readBorders<<<1, batch>>>(onDevice, results);
    cudaMemcpy(colours.data(), results, batch * sizeof(float4), cudaMemcpyDeviceToHost);
    for (cudaTextureObject_t texture : textures) cudaDestroyTextureObject(texture);
    return colours;
}

#define KIND(name, x, y, z, w, sRGB) {#name, {x, y, z, w, cudaChannelFormatKind##name}, sRGB}

int main() {
    cudaMalloc(&onDevice, batch * sizeof(cudaTextureObject_t));
    cudaMalloc(&results, batch * sizeof(float4));
    const Kind kinds[] = {KIND(Unsigned, 8, 8, 8, 8, 0),
                          KIND(Unsigned, 8, 8, 8, 8, 1),
                          KIND(Signed, 8, 8, 8, 8, 0),
                          KIND(UnsignedBlockCompressed1, 8, 8, 8, 8, 0),
                          KIND(UnsignedBlockCompressed1SRGB, 8, 8, 8, 8, 1),
                          KIND(UnsignedBlockCompressed2, 8, 8, 8, 8, 0),
                          KIND(UnsignedBlockCompressed2SRGB, 8, 8, 8, 8, 1),
                          KIND(UnsignedBlockCompressed3, 8, 8, 8, 8, 0),
                          KIND(UnsignedBlockCompressed3SRGB, 8, 8, 8, 8, 1),
                          KIND(UnsignedBlockCompressed4, 8, 0, 0, 0, 0),
                          KIND(UnsignedBlockCompressed4, 8, 0, 0, 0, 1),
                          KIND(SignedBlockCompressed4, 8, 0, 0, 0, 0),
                          KIND(UnsignedBlockCompressed5, 8, 8, 0, 0, 0),
                          KIND(UnsignedBlockCompressed5, 8, 8, 0, 0, 1),
                          KIND(SignedBlockCompressed5, 8, 8, 0, 0, 0),
                          KIND(UnsignedBlockCompressed6H, 16, 16, 16, 0, 0),
                          KIND(SignedBlockCompressed6H, 16, 16, 16, 0, 0),
                          KIND(UnsignedBlockCompressed7, 8, 8, 8, 8, 0),
                          KIND(UnsignedBlockCompressed7, 8, 8, 8, 8, 1),
                          KIND(UnsignedBlockCompressed7SRGB, 8, 8, 8, 8, 1)};
    const unsigned special[] = {0, 0x80000000, 0x7FC00000, 0x7F800000, 0xFF800000,
                                1, 0x3F800000, 0xBF800000, 0x47800000};
    for (const Kind& kind : kinds) {
        cudaArray_t array;
        cudaMallocArray(&array, &kind.format, 8, 8);
        std::vector<float4> colours(batch);
        unsigned long long values = 0, steps = 0;
        unsigned random = 1;
        for (int round = 0; round < 4; ++round) {
            for (int i = 0; i < 4 * batch; ++i) {
                random = random * 1664525 + 1013904223;
                const unsigned bits =
                    i < 36 ? special[i / 4] : 0x3A000000 + random % 0x06000000 + (i % 5 == 0) * 0x80000000;
                reinterpret_cast<float*>(colours.data())[i] = asFloat(bits);
            }
            values = withHash(values, borders(array, kind, round % 2, colours).data(), 4 * batch);
        }
        // Bisects for the first colour that comes back above each of 64 levels.
        unsigned low[batch] = {}, high[batch];
        for (unsigned& bits : high) bits = 0x3F800000;
        for (int round = 0; round < 30; ++round) {
            for (int i = 0; i < batch; ++i) colours[i] = make_float4(asFloat((low[i] + high[i]) / 2), 0, 0, 0);
            const std::vector<float4> read = borders(array, kind, false, colours);
            for (int i = 0; i < batch; ++i) (read[i].x > i * i / 4096.0f ? high[i] : low[i]) = (low[i] + high[i]) / 2;
        }
        steps = withHash(steps, high, batch);
        printf("%s, sRGB %d: %016llx %016llx %s\n", kind.name, kind.sRGB, values, steps,
               cudaGetErrorName(cudaGetLastError()));
        cudaFreeArray(array);
    }
}
