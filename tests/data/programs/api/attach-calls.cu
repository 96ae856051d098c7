// Attaching managed memory to streams.
#include "statuses.h"

#include <cstring>

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    char* managed;
    cudaStream_t stream;
    cudaMallocManaged(&managed, 256);
    cudaStreamCreate(&stream);
    SAY(cudaStreamAttachMemAsync(stream, managed));
    SAY(cudaStreamAttachMemAsync(stream, managed, 256));
    SAY(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachHost));
    SAY(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachGlobal));
    SAY(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachHost));
    SAY(cudaStreamAttachMemAsync(0, managed));
    SAY(cudaStreamAttachMemAsync(cudaStreamLegacy, managed));
    SAY(cudaStreamAttachMemAsync(cudaStreamPerThread, managed));
    SAY(cudaStreamAttachMemAsync(stream, managed, 16));
    SAY(cudaStreamAttachMemAsync(stream, managed, 257));
    SAY(cudaStreamAttachMemAsync(stream, managed + 8));
    SAY(cudaDeviceSynchronize());
}
