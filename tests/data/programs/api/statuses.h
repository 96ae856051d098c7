#pragma once

#include <cstdio>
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
