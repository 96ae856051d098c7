// Streams and events, with good and bad arguments.
#include "statuses.h"

#include <cstring>

void work(void* count) { ++*(int*)count; }
void callback(cudaStream_t, cudaError_t status, void* count) { *(int*)count += status == cudaSuccess; }

void show(const char* name, cudaStream_t stream) {
    unsigned flags = 77;
    int priority = 77, device = 77;
    cudaStreamGetFlags(stream, &flags), cudaStreamGetPriority(stream, &priority), cudaStreamGetDevice(stream, &device);
    cudaStreamAttrValue window = {}, policy = {}, rank = {}, map = {}, domain = {};
    cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window);
    cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &policy);
    cudaStreamGetAttribute(stream, cudaStreamAttributePriority, &rank);
    cudaStreamGetAttribute(stream, cudaStreamAttributeMemSyncDomainMap, &map);
    cudaStreamGetAttribute(stream, cudaStreamAttributeMemSyncDomain, &domain);
    printf("%s: flags %u, priority %d %d, device %d, window %zu %g %d %d, policy %d, domain %d of %d %d, %d\n", name,
           flags, priority, rank.priority, device, window.accessPolicyWindow.num_bytes,
           window.accessPolicyWindow.hitRatio, window.accessPolicyWindow.hitProp, window.accessPolicyWindow.missProp,
           policy.syncPolicy, domain.memSyncDomain, map.memSyncDomainMap.default_, map.memSyncDomainMap.remote,
           cudaGetLastError());
}

void streams() {
    cudaStream_t stream, other;
    EACH(cudaStreamCreateWithFlags(&stream, n), 0, 1, 2, 3, 128);
    EACH(cudaStreamCreateWithPriority(&stream, n, 0), 0, 1, 2);
    for (int priority : {3, 0, -2, -99})
        cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority), show("made", stream);
    show("null", nullptr);
    show("legacy", cudaStreamLegacy);
    show("per thread", cudaStreamPerThread);
    cudaStreamCreate(&other);
    unsigned long long ids[5];
    int count = 0;
    for (cudaStream_t each : {cudaStream_t(), cudaStreamLegacy, cudaStreamPerThread, stream, other})
        cudaStreamGetId(each, &ids[count++]);
    printf("same ids: %d %d %d %d\n", ids[0] == ids[1], ids[1] == ids[2], ids[2] == ids[3], ids[3] == ids[4]);

    cudaStreamAttrValue value = {};
    EACH(cudaStreamGetAttribute(stream, (cudaStreamAttrID)n, &value), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
         15, 16, 17);
    value = {};
    EACH(cudaStreamSetAttribute(stream, (cudaStreamAttrID)n, &value), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
         15, 16, 17);
    EACH((value.syncPolicy = (cudaSynchronizationPolicy)n,
          cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value)),
         5, 1, 4);
    EACH((value.priority = n, cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value)), 5, -1, -99);
    EACH((value.memSyncDomain = (cudaLaunchMemSyncDomain)n,
          cudaStreamSetAttribute(stream, cudaStreamAttributeMemSyncDomain, &value)),
         2, 1);
    EACH((value.memSyncDomainMap = {2, (unsigned char)n},
          cudaStreamSetAttribute(stream, cudaStreamAttributeMemSyncDomainMap, &value)),
         4, 3);
    cudaAccessPolicyWindow& window = value.accessPolicyWindow;
    window = {nullptr, 4096, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    cudaMalloc(&window.base_ptr, 4096);
#define SET_WINDOW() cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value)
    EACH((window.num_bytes = n, SET_WINDOW()), 1 << 30, 8192, 4096);
    EACH((window.hitRatio = n / 2.f, SET_WINDOW()), -1, 3, 2, 1);
    EACH((window.hitProp = (cudaAccessProperty)n, SET_WINDOW()), 3, 2);
    EACH((window.missProp = (cudaAccessProperty)n, SET_WINDOW()), 3, 2, 1);
    show("changed", stream);
    SAY(cudaStreamCopyAttributes(other, stream));
    show("copied", other);
    SAY(cudaStreamCopyAttributes(nullptr, stream));
    show("null", nullptr);

    count = 0;
    EACH(cudaStreamAddCallback(stream, callback, &count, n), 0, 1);
    SAY(cudaStreamAddCallback(stream, nullptr, &count, 0));
    SAY(cudaLaunchHostFunc(stream, work, &count));
    SAY(cudaStreamSynchronize(stream));
    SAY(cudaStreamQuery(stream));
    printf("called back %d times\n", count);
    SAY(cudaStreamDestroy(stream));
    SAY(cudaStreamDestroy(cudaStreamLegacy));
    SAY(cudaStreamDestroy(cudaStreamPerThread));
}

void events() {
    cudaEvent_t event, fresh;
    float milliseconds = 77;
    EACH(cudaEventCreateWithFlags(&event, n), 0, 1, 2, 3, 4, 5, 6, 7, 8, 16);
    cudaEventCreate(&event);
    cudaEventCreate(&fresh, cudaEventBlockingSync);
    SAY(cudaEventQuery(fresh));
    SAY(cudaEventSynchronize(fresh));
    EACH(cudaStreamWaitEvent(0, fresh, n), 0, 1, 2);
    EACH(cudaEventRecordWithFlags(event, 0, n), 0, 1, 2);
    cudaEventSynchronize(event);
    SAY(cudaEventElapsedTime(&milliseconds, event, fresh));
    printf("after a failure: %g\n", milliseconds);
    SAY(cudaEventElapsedTime(&milliseconds, event, event));
    printf("to itself: %g\n", milliseconds);
    SAY(cudaEventElapsedTime(&milliseconds, event, nullptr));
    SAY(cudaEventQuery(nullptr));
    SAY(cudaEventSynchronize(nullptr));
    SAY(cudaEventDestroy(nullptr));
    SAY(cudaStreamWaitEvent(0, nullptr));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    streams();
    events();
}
