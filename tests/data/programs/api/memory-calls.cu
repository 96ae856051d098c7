// Allocation, registration and copies between peers, over each kind of memory.
#include "statuses.h"

#include <cstring>

__device__ int variable[64];
__managed__ int managedVariable[64];
alignas(4096) char host[5 * 4096];

// In the order of the columns.
enum { Null, Host, Device, Pinned, Managed, Registered, Variable, ManagedVariable, HostCopy, Freed };
char* kinds[10];
#define KINDS(call)                                                                                                    \
    EACH(call, Null, Host, Device, Pinned, Managed, Registered, Variable, ManagedVariable, HostCopy, Freed)

void allocation() {
    void* p = host;
    size_t pitch = 77;
    EACH(cudaMallocManaged(&p, 64, n), 0, 1, 2, 3, 4, 8);
    EACH(cudaMallocManaged(&p, 0, n), 0, 1, 8);
    EACH(cudaHostAlloc(&p, 64, n), 0, 1, 2, 3, 4, 7, 8, 16);
    EACH(cudaHostAlloc(&p, 0, n), 0, 8);
#define LEAVES(call)                                                                                                   \
    {                                                                                                                  \
        p = host;                                                                                                      \
        const int status = call;                                                                                       \
        printf("%s: %d, %s\n", #call, status, p == host ? "kept" : p ? "set" : "null");                                \
    }
    LEAVES(cudaMalloc(&p, 1ul << 50));
    LEAVES(cudaMalloc(&p, ~0ul));
    LEAVES(cudaMallocHost(&p, 0));
    LEAVES(cudaHostAlloc(&p, 64, 8));
    LEAVES(cudaMallocManaged(&p, 64, 8));
    LEAVES(cudaMallocManaged(&p, 0));
    LEAVES(cudaMallocManaged(&p, 1ul << 50));
    LEAVES(cudaMallocAsync(&p, 0, 0));
    LEAVES(cudaMallocAsync(&p, 1ul << 50, 0));
    LEAVES(cudaMallocPitch(&p, &pitch, 0, 4));
    printf("pitch %zu\n", pitch);
    LEAVES(cudaMallocPitch(&p, &pitch, 4, 0));
    printf("pitch %zu\n", pitch);
    LEAVES(cudaMallocPitch(&p, &pitch, 1ul << 30, 1ul << 20));
    EACH(cudaMallocPitch(&p, &pitch, n, 2), -1, -4000, 1ll << 40, 1ll << 50);
    EACH(cudaMallocPitch(&p, &pitch, 64, n), -1, -4000, 1ll << 32, 1ll << 50);
    for (cudaExtent extent :
         {make_cudaExtent(0, 2, 2), make_cudaExtent(8, 0, 2), make_cudaExtent(8, 2, 0), make_cudaExtent(8, 2, 2)}) {
        cudaPitchedPtr rows = {host, 7, 7, 7};
        const int status = cudaMalloc3D(&rows, extent);
        printf("3D: %d, %d %zu %zu %zu\n", status, rows.ptr != nullptr, rows.pitch, rows.xsize, rows.ysize);
    }
    SAY((cudaMallocAsync(&p, 64, 0), cudaFree(p)));
    SAY((cudaMallocAsync(&p, 64, 0), cudaFreeAsync(p, 0)));
    SAY((cudaMalloc(&p, 64), cudaFreeAsync(p, 0)));
    SAY((cudaMallocManaged(&p, 64), cudaFreeAsync(p, 0)));
    SAY((cudaMallocHost(&p, 64), cudaFreeAsync(p, 0)));
    SAY((cudaMallocManaged(&p, 64), cudaFreeHost(p)));
    SAY((cudaMallocHost(&p, 64), cudaFreeHost((char*)p + 8)));
    SAY(cudaFreeAsync(nullptr, 0));
    SAY(cudaFreeAsync(host, 0));
    SAY(cudaFreeHost(nullptr));
    for (unsigned asked : {0, 1, 2, 4, 7}) {
        unsigned flags = 77;
        cudaHostAlloc(&p, 64, asked);
        cudaHostGetFlags(&flags, p);
        printf("allocated with %u: %u\n", asked, flags);
    }
}

void registration() {
    for (unsigned asked : {0, 1, 2, 3, 16, 32}) {
        unsigned flags = 77;
        const int status = cudaHostRegister(host, 4096, asked);
        const int told = cudaHostGetFlags(&flags, host);
        printf("registered with %u: %d, %d %u, %d\n", asked, status, told, flags, cudaHostUnregister(host));
    }
    SAY(cudaHostRegister(host, 0, 0));
    SAY(cudaHostRegister(host + 4096, 100, 0));
    SAY(cudaHostRegister(host + 4096, 100, 0));
    SAY(cudaHostRegister(host + 4096 + 50, 100, 0));
    SAY(cudaHostRegister(host, 3 * 4096, 0));
    SAY(cudaHostRegister(host + 4096 + 200, 100, 0));
    SAY(cudaHostUnregister(host + 4096 + 200));
    SAY(cudaHostUnregister(host + 4096 + 50));
    SAY(cudaFreeHost(host + 4096));
    SAY(cudaFree(host + 4096));
    SAY(cudaHostUnregister(host + 4096));
    SAY(cudaHostUnregister(host + 4096));
}

void queries() {
    kinds[Host] = host;
    cudaMalloc(&kinds[Device], 256);
    cudaMallocHost(&kinds[Pinned], 256);
    cudaMallocManaged(&kinds[Managed], 256);
    cudaHostRegister(kinds[Registered] = host + 4 * 4096, 256, 0);
    cudaGetSymbolAddress((void**)&kinds[Variable], variable);
    kinds[ManagedVariable] = (char*)managedVariable;
    kinds[HostCopy] = (char*)variable;
    cudaMalloc(&kinds[Freed], 4 << 20);
    cudaFree(kinds[Freed]);
    for (char* pointer : kinds) {
        cudaPointerAttributes told;
        const int status = cudaPointerGetAttributes(&told, pointer);
        printf("attributes: %d, type %d, device %d, %d %d\n", status, told.type, told.device,
               told.devicePointer != nullptr, told.hostPointer != nullptr);
    }
    void* p;
    unsigned flags;
    KINDS(cudaHostGetDevicePointer(&p, kinds[n], 0));
    EACH(cudaHostGetDevicePointer(&p, kinds[n] + 8, 0), Pinned, Registered);
    SAY(cudaHostGetDevicePointer(&p, kinds[Pinned], 1));
    KINDS(cudaHostGetFlags(&flags, kinds[n]));
    EACH(cudaHostGetFlags(&flags, kinds[n] + 8), Pinned, Registered);
    cudaHostGetFlags(&flags, kinds[Managed]);
    printf("managed: %u\n", flags);
    KINDS(cudaMemset(kinds[n], 0, 16));
    KINDS(cudaMemcpyPeer(kinds[n], 0, kinds[Device] + 64, 0, 16));
    KINDS(cudaMemcpyPeerAsync(kinds[Device] + 64, 0, kinds[n], 0, 16));
    EACH(cudaMemcpyPeer(kinds[Device], n, kinds[Device] + 64, 0, 16), -1, 1);
    EACH(cudaMemcpyPeer(kinds[Device], 0, kinds[Device] + 64, n, 16), -1, 1);
    EACH(cudaMemcpyPeer(kinds[Device], 1, kinds[Device] + 64, 1, n), 0);
    EACH(cudaMemcpyPeer(kinds[Device], 0, kinds[Device] + 128, 0, n), 0, 128, 129);
    cudaMemcpy3DPeerParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(kinds[Device], 16, 16, 2);
    copy.dstPtr = make_cudaPitchedPtr(kinds[Device] + 128, 16, 16, 2);
    copy.extent = make_cudaExtent(16, 2, 2);
    EACH((copy.dstDevice = n, cudaMemcpy3DPeer(&copy)), -1, 1, 0);
    EACH((copy.srcDevice = n, cudaMemcpy3DPeerAsync(&copy)), -1, 1, 0);
    cudaDeviceSynchronize();
    EACH(cudaHostRegister(kinds[n], 16, 0), Null, Device, Pinned, Managed, Registered, Variable, ManagedVariable);
    EACH(cudaHostUnregister(kinds[n]), Null, Host, Device, Pinned, Managed, Variable, ManagedVariable, HostCopy, Freed);
    EACH(cudaFree(kinds[n]), Variable, HostCopy);
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    allocation();
    registration();
    queries();
}
