// How a program tells its memory. It prints one line: "own BYTES peak BYTES".
#pragma once

#include <cstdio>
#include <sys/resource.h>

/// `ownBytes` is what the program allocated, on the host and on the device.
inline void reportMemory(size_t ownBytes) {
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    printf("own %zu peak %ld\n", ownBytes, usage.ru_maxrss * 1024);
}
