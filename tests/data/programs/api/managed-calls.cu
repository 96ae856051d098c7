// Advice about managed memory, and what is read back of it.
#include "statuses.h"

#include <cstring>

__managed__ int managedVariable[64];
char *managed, *kinds[5];
const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0};
const size_t part = 2 << 20;
#define KINDS(call) EACH(call, 0, 1, 2, 3, 4)

cudaMemLocation at(int type, int id) { return {(cudaMemLocationType)type, id}; }

void show(const char* when, size_t first, size_t bytes) {
    printf("%s:", when);
    for (int attribute = 1; attribute <= 8; ++attribute) {
        int values[3] = {77, 77, 77};
        const bool isList = attribute == cudaMemRangeAttributeAccessedBy;
        cudaMemRangeGetAttribute(values, isList ? 12 : 4, (cudaMemRangeAttribute)attribute, managed + first, bytes);
        if (isList) printf(" (%d %d %d)", values[0], values[1], values[2]);
        else printf(" %d", values[0]);
    }
    puts("");
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaMallocManaged(&managed, 2 * part);
    cudaMalloc(&kinds[1], 256);
    cudaMallocHost(&kinds[2], 256);
    cudaMallocManaged(&kinds[3], 256);
    kinds[4] = (char*)managedVariable;
    int value[4];
    KINDS(cudaMemPrefetchAsync(kinds[n], 16, gpu, 0));
    KINDS(cudaMemAdvise(kinds[n], 16, cudaMemAdviseSetReadMostly, gpu));
    KINDS(cudaMemRangeGetAttribute(value, 4, cudaMemRangeAttributeReadMostly, kinds[n], 16));
    KINDS(cudaStreamAttachMemAsync(0, kinds[n], 0, cudaMemAttachGlobal));
    char* const small = kinds[3];
    EACH(cudaMemPrefetchAsync(small, n, gpu, 0), 0, 256, 257, 4096, 1 << 24);
    EACH(cudaMemAdvise(small, n, cudaMemAdviseSetReadMostly, gpu), 0, 256, 257, 4096, 1 << 24);
    EACH(cudaMemRangeGetAttribute(value, 4, cudaMemRangeAttributeReadMostly, small, n), 0, 256, 257, 4096, 1 << 24);
    EACH(cudaMemPrefetchAsync(small + 8, n, gpu, 0), 248, 249);
    EACH(cudaMemPrefetchAsync(small, 16, gpu, n), 1, 2);
    EACH(cudaMemPrefetchAsync(small, 16, at(n, 0), 0), 0, 1, 2, 3, 4, 5);
    EACH(cudaMemPrefetchAsync(small, 16, at(1, n), 0), -2, -1, 1);
    EACH(cudaMemPrefetchAsync(small, 16, at(2, n), 0), -1, 99);
    EACH(cudaMemPrefetchAsync(small, 16, at(3, n), 0), -1, 999);
    for (int advice = 0; advice <= 7; ++advice) {
        printf("advice %d\n", advice);
        EACH(cudaMemAdvise(small, 16, (cudaMemoryAdvise)advice, at(n, 0)), 0, 1, 2, 3, 4, 5);
        EACH(cudaMemAdvise(small, 16, (cudaMemoryAdvise)advice, at(1, n)), -1, 1);
    }
    EACH(cudaMemRangeGetAttribute(value, 4, (cudaMemRangeAttribute)n, small, 16), 0, 9);
    EACH(cudaMemRangeGetAttribute(value, n, cudaMemRangeAttributeReadMostly, small, 16), 0, 2, 8);
    EACH(cudaMemRangeGetAttribute(value, n, cudaMemRangeAttributeAccessedBy, small, 16), 0, 2, 4, 6, 8);
    void* results[] = {value, value + 1};
    size_t sizes[] = {4, 4};
    cudaMemRangeAttribute asked[] = {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation};
    EACH(cudaMemRangeGetAttributes(results, sizes, asked, n, small, 16), 0, 1, 2);

    show("at first", 0, part);
    cudaMemAdvise(managed, part, cudaMemAdviseSetReadMostly, gpu);
    cudaMemAdvise(managed, part, cudaMemAdviseSetPreferredLocation, gpu);
    cudaMemAdvise(managed, part, cudaMemAdviseSetAccessedBy, gpu);
    cudaMemPrefetchAsync(managed, part, gpu, 0);
    cudaDeviceSynchronize();
    show("for the device", 0, part);
    show("a piece of that", 8192, 16);
    show("with the rest", 0, 2 * part);
    cudaMemAdvise(managed, 2 * part, cudaMemAdviseSetPreferredLocation, cpu);
    cudaMemAdvise(managed, 2 * part, cudaMemAdviseSetAccessedBy, cpu);
    cudaMemPrefetchAsync(managed, 2 * part, cpu, 0);
    cudaDeviceSynchronize();
    show("for the host", 0, part);
    show("with the rest", 0, 2 * part);
    cudaMemAdvise(managed, part, cudaMemAdviseUnsetReadMostly, gpu);
    cudaMemAdvise(managed, part, cudaMemAdviseUnsetPreferredLocation, gpu);
    cudaMemAdvise(managed, part, cudaMemAdviseUnsetAccessedBy, cpu);
    show("unset", 0, part);
    cudaMemAdvise(managed + 100, 1, cudaMemAdviseSetReadMostly, gpu);
    show("in the page of one byte", 0, 4096);
    show("past that page", 0, 4097);
}
