// Attaching managed memory to streams.
#include <cstdio>
#include <cstring>
#include <initializer_list>

#define SAY(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())
// Prints the statuses' numbers on one line, as `n` takes each value.
#define EACH(call, ...)                                                                                                \
    {                                                                                                                  \
        printf("%s:", #call);                                                                                          \
        for (long long n : std::initializer_list<long long>{__VA_ARGS__}) printf(" %lld=%d", n, call);                 \
        puts("");                                                                                                      \
        cudaGetLastError();                                                                                            \
    }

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
