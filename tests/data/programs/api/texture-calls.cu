// Arrays' flags, and the descriptors that are read back from objects.
#include "statuses.h"

#include <cstring>

const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();

void showArray(cudaArray_t array) {
    cudaChannelFormatDesc told;
    cudaExtent extent;
    unsigned flags;
    cudaArrayGetInfo(&told, &extent, &flags, array);
    printf("array: %d/%d, %zu %zu %zu, flags %u\n", told.x, told.f, extent.width, extent.height, extent.depth, flags);
}

void arrays() {
    cudaArray_t array;
    cudaMipmappedArray_t mipmap;
    EACH(cudaMallocArray(&array, &format, 8, 8, n), 0, 1, 2, 4, 8, 10, 16, 32, 256, 512, 1 << 20);
    EACH(cudaMallocArray(&array, &format, 8, 0, n), 0, 1, 2, 4, 8, 16, 32);
    EACH(cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 8, 6), n), 0, 1, 2, 4, 5, 8, 16, 32, 256, 512, 1 << 20);
    EACH(cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 8, 0), n), 16, 32, 256);
    EACH(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(8, 8, 0), 2, n), 0, 1, 2, 4, 8, 16, 32, 256, 512);
    EACH(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(8, 8, 0), n), 0, 1, 4, 5, 100);
    SAY(cudaMalloc3DArray(&array, &format, make_cudaExtent(0, 0, 0)));
    SAY(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(0, 0, 0), 1));
    cudaMallocArray(&array, &format, 8), showArray(array);
    cudaMallocArray(&array, &format, 8, 4, cudaArraySurfaceLoadStore), showArray(array);
    cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 0, 3), cudaArrayLayered), showArray(array);
    cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(8, 8, 6), 3, cudaArrayCubemap);
    cudaGetMipmappedArrayLevel(&array, mipmap, 2), showArray(array);
    cudaChannelFormatDesc told;
    cudaExtent extent = {7, 7, 7};
    unsigned flags = 7;
    SAY(cudaGetChannelDesc(&told, array));
    SAY(cudaGetChannelDesc(&told, nullptr));
    printf("after a failure: %d\n", told.x);
    told = format;
    SAY(cudaArrayGetInfo(&told, &extent, &flags, nullptr));
    printf("after a failure: %d %zu %u\n", told.x, extent.width, flags);
    SAY(cudaGetMipmappedArrayLevel(&array, nullptr, 0));
    SAY(cudaFreeMipmappedArray(nullptr));
}

void readBack(const char* name, const cudaResourceDesc& resource, const cudaTextureDesc& settings) {
    cudaTextureObject_t texture = 0;
    const int status = cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    printf("%s: %d", name, status);
    if (status == cudaSuccess) {
        cudaTextureDesc t;
        cudaResourceDesc r;
        memset(&t, 7, sizeof t), memset(&r, 7, sizeof r);
        cudaGetTextureObjectTextureDesc(&t, texture), cudaGetTextureObjectResourceDesc(&r, texture);
        printf(", modes %d %d %d, filter %d %d, read %d, sRGB %d, border %g, normalized %d, anisotropy %u, levels %g "
               "%g %g, %d %d; type %d, flags %u",
               t.addressMode[0], t.addressMode[1], t.addressMode[2], t.filterMode, t.mipmapFilterMode, t.readMode,
               t.sRGB, t.borderColor[1], t.normalizedCoords, t.maxAnisotropy, t.mipmapLevelBias, t.minMipmapLevelClamp,
               t.maxMipmapLevelClamp, t.disableTrilinearOptimization, t.seamlessCubemap, r.resType, r.flags);
        if (r.resType == cudaResourceTypeLinear) printf(", %zu bytes", r.res.linear.sizeInBytes);
    }
    puts("");
}

void objects() {
    cudaResourceDesc resource = {}, bytes = {}, linear = {};
    cudaMallocArray(&resource.res.array.array, &format, 8, 8, cudaArraySurfaceLoadStore);
    const cudaChannelFormatDesc byteFormat = cudaCreateChannelDesc<uchar4>();
    cudaMallocArray(&bytes.res.array.array, &byteFormat, 8, 8);
    linear.resType = cudaResourceTypeLinear;
    linear.res.linear = {nullptr, format, 250};
    cudaMalloc(&linear.res.linear.devPtr, 256);
    const cudaTextureDesc plain = {};
    cudaTextureDesc full = {{cudaAddressModeMirror, cudaAddressModeBorder, cudaAddressModeWrap},
                            cudaFilterModeLinear,
                            cudaReadModeElementType,
                            5,
                            {1, 2, 3, 4},
                            5,
                            99,
                            cudaFilterModeLinear,
                            0.3f,
                            1.3f,
                            99,
                            5};
    readBack("plain", resource, plain);
    readBack("plain bytes", bytes, plain);
    readBack("plain linear", linear, plain);
    readBack("full", resource, full);
    readBack("full linear", linear, full);
    full.normalizedCoords = 0, full.maxAnisotropy = 3, full.readMode = cudaReadModeNormalizedFloat;
    readBack("full bytes", bytes, full);
    resource.flags = 1;
    readBack("resource flags", resource, plain);
    cudaSurfaceObject_t surface;
    SAY(cudaCreateSurfaceObject(&surface, &resource));
    resource.flags = 0;
    cudaTextureObject_t texture;
    for (int size : {1, 4, 16}) {
        linear.res.linear.desc = size == 1   ? cudaCreateChannelDesc<char>()
                                 : size == 4 ? format
                                             : cudaCreateChannelDesc<float4>();
        EACH((linear.res.linear.sizeInBytes = n, cudaCreateTextureObject(&texture, &linear, &plain, nullptr)), 0, 1,
             1ll << 28, (1ll << 28) + 16, 1ll << 30, (1ll << 30) + 16, (1ll << 32) - 1, 1ll << 32, (1ll << 32) + 1,
             (1ll << 32) + 16, 1ll << 33, 1ll << 40, -1);
    }
    SAY(cudaCreateSurfaceObject(&surface, &bytes));
    SAY(cudaCreateSurfaceObject(&surface, &resource));
    SAY(cudaGetSurfaceObjectResourceDesc(&linear, surface));
    printf("same array: %d\n", linear.res.array.array == resource.res.array.array);
    cudaCreateTextureObject(&texture, &resource, &plain, nullptr);
    cudaDestroyTextureObject(texture), cudaDestroySurfaceObject(surface);
    SAY(cudaGetTextureObjectTextureDesc(&full, texture));
    SAY(cudaGetTextureObjectResourceDesc(&linear, 0));
    SAY(cudaGetSurfaceObjectResourceDesc(&linear, surface));
    SAY(cudaDestroySurfaceObject(surface));
    SAY(cudaDestroyTextureObject(123456));
    SAY(cudaDestroySurfaceObject(123456));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    arrays();
    objects();
}
