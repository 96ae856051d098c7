// The device's flags, limits and preferences, with good and bad arguments.
#include "statuses.h"

#include <cstring>

void flags() {
    unsigned flags = 99;
    cudaGetDeviceFlags(&flags);
    printf("flags %u\n", flags);
    for (unsigned asked : {0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128, 256, 25, 0}) {
        const int status = cudaSetDeviceFlags(asked);
        cudaGetDeviceFlags(&flags);
        printf("set flags %u: %d, then %u\n", asked, status, flags);
    }
    EACH(cudaInitDevice(n, 0, 0), -1, 0, 1);
    EACH(cudaInitDevice(0, 0, n), 1, 2, 3);
    EACH(cudaInitDevice(0, n, 0), 3, 256, 2);
    cudaGetDeviceFlags(&flags);
    printf("flags %u\n", flags);
    EACH(cudaInitDevice(0, n, cudaInitDeviceFlagsAreValid), 3, 256, 2);
    cudaGetDeviceFlags(&flags);
    printf("flags %u\n", flags);
}

void limit(cudaLimit which, std::initializer_list<size_t> values, size_t unit = 1) {
    size_t value = 0;
    const int status = cudaDeviceGetLimit(&value, which);
    printf("limit %d: %d %zu;", which, status, value / unit);
    for (size_t asked : values) {
        const int set = cudaDeviceSetLimit(which, asked);
        cudaDeviceGetLimit(&value, which);
        printf(" %d,%zu", set, value / unit);
    }
    puts("");
}

void limits() {
    limit(cudaLimitStackSize, {0, 1, 17, 5000, 524288, ~0ul, 1024});
    limit(cudaLimitPrintfFifoSize, {0, 100001, 1000001, 30000001, 1ul << 50, 1 << 20});
    limit(cudaLimitMallocHeapSize, {0, 1000001, 4194305, 30000001});
    limit(cudaLimitDevRuntimeSyncDepth, {1});
    limit(cudaLimitDevRuntimePendingLaunchCount, {0, 33, 5000, 1ul << 50, 2048});
    limit(cudaLimitMaxL2FetchGranularity, {0, 17, 128, 129});
    // Cards differ in their cache, so this counts tenths of the most.
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    const size_t most = card.persistingL2CacheMaxSize;
    limit(cudaLimitPersistingL2CacheSize, {0, 1, most / 10 + 1, most, most + 1}, most / 10);
    limit((cudaLimit)99, {1});
}

void preferences() {
    cudaFuncCache cache = (cudaFuncCache)9;
    cudaSharedMemConfig banks = (cudaSharedMemConfig)9;
    cudaDeviceGetCacheConfig(&cache), cudaDeviceGetSharedMemConfig(&banks);
    printf("cache %d, banks %d\n", cache, banks);
    for (int asked : {1, 2, 3, 4, -1, 0}) {
        const int first = cudaDeviceSetCacheConfig((cudaFuncCache)asked);
        const int second = cudaDeviceSetSharedMemConfig((cudaSharedMemConfig)asked);
        cudaDeviceGetCacheConfig(&cache), cudaDeviceGetSharedMemConfig(&banks);
        printf("set %d: %d %d, then %d %d\n", asked, first, second, cache, banks);
    }
    SAY(cudaCtxResetPersistingL2Cache());
    int least = 9, greatest = 9;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    printf("priorities %d %d\n", least, greatest);
}

void devices() {
    int value = 77, list[] = {0, 0, 5};
    cudaDeviceProp all = {};
    EACH(cudaSetDevice(n), -2, -1, 0, 1);
    EACH(cudaGetDeviceProperties(&all, n), -1, 0, 1);
    EACH(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, n), -1, 0, 1);
    EACH(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)n, 0), -1, 0, 1000);
    SAY(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 1));
    SAY(cudaChooseDevice(&value, &all));
    EACH(cudaSetValidDevices(list, n), -1, 0, 1, 2);
    SAY(cudaSetValidDevices(list + 2, 1));
    EACH(cudaDeviceCanAccessPeer(&value, 0, n), -1, 1, 0);
    EACH(cudaDeviceCanAccessPeer(&value, n, 0), -1, 1, 0);
    printf("peer %d\n", value);
    EACH(cudaDeviceEnablePeerAccess(n, 0), -1, 0, 1);
    EACH(cudaDeviceEnablePeerAccess(n, 1), 0, 1);
    EACH(cudaDeviceDisablePeerAccess(n), -1, 0, 1);
    EACH(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, n), -1, 0, 1);

    char id[32];
    for (int length : {0, 1, 5, 12, 13, 32}) {
        memset(id, '#', 31), id[31] = 0;
        const int status = cudaDeviceGetPCIBusId(id, length, 0);
        printf("bus id in %d: %d, %zu long\n", length, status, strlen(id));
    }
    SAY(cudaDeviceGetPCIBusId(id, 32, 1));
    SAY(cudaDeviceGetByPCIBusId(&value, id));
    SAY(cudaDeviceGetByPCIBusId(&value, "7777:77:17.0"));
    SAY(cudaDeviceGetByPCIBusId(&value, "nonsense"));

    for (cudaChannelFormatDesc format :
         {cudaCreateChannelDesc<char>(), cudaCreateChannelDesc<short>(), cudaCreateChannelDesc<float>(),
          cudaCreateChannelDesc<float2>(), cudaCreateChannelDesc<float4>(), cudaCreateChannelDesc<float3>(),
          cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X4>(),
          cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>()}) {
        size_t most = 77;
        const int status = cudaDeviceGetTexture1DLinearMaxWidth(&most, &format, 0);
        printf("linear width: %d %zu", status, most);
        printf(", on device 1: %d\n", cudaDeviceGetTexture1DLinearMaxWidth(&most, &format, 1));
    }
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    flags();
    limits();
    preferences();
    devices();
}
