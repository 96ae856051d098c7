// The language's own conversions and operators. The .txt beside it is what an H100 printed.
// clang-format off: it would run the lists of cases together.
#include "edges.h"

#define TO_REALS(From) EXACT1(From, (float)a) EXACT1(From, (double)a)
#define TO_ALL(From)                                                                                                   \
    EXACT1(From, (bool)a) EXACT1(From, (char)a) EXACT1(From, (schar)a) EXACT1(From, (uchar)a) EXACT1(From, (short)a)   \
    EXACT1(From, (ushort)a) EXACT1(From, (int)a) EXACT1(From, (uint)a) EXACT1(From, (llong)a) EXACT1(From, (ullong)a)  \
    TO_REALS(From)
#define ARITHMETIC(T)                                                                                                  \
    EXACT1(T, -a) EXACT1(T, !a) EXACT1(T, ++a) EXACT2(T, T, a + b) EXACT2(T, T, a - b) EXACT2(T, T, a * b)             \
    EXACT2(T, T, a / b) EXACT2(T, T, a < b) EXACT2(T, T, a >= b) EXACT2(T, T, a == b) EXACT2(T, T, a != b)             \
    EXACT2(T, T, min(a, b)) EXACT2(T, T, max(a, b))
#define INTEGER(T)                                                                                                     \
    ARITHMETIC(T) EXACT1(T, ~a) EXACT2(T, T, a % b) EXACT2(T, T, a & b) EXACT2(T, T, a | b) EXACT2(T, T, a ^ b)        \
    EXACT2(T, int, a << b) EXACT2(T, int, a >> b) EXACT2(T, ullong, a << b) EXACT2(T, ullong, a >> b)
// What a narrow division by zero gives depends on the instruction that nvcc picks.
#define NARROW(T)                                                                                                      \
    EXACT2(T, T, b ? a / b : 0) EXACT2(T, T, b ? a % b : 0) EXACT2(T, T, b ? a /= b : 0) EXACT2(T, T, b ? a %= b : 0)  \
    EXACT2(T, int, a <<= b) EXACT2(T, int, a >>= b) EXACT2(T, float, a += b)
#define REAL(T)                                                                                                        \
    ARITHMETIC(T) EXACT1(T, fabs(a)) EXACT1(T, -fabs(a)) EXACT2(T, T, copysign(a, b)) EXACT2(T, T, fmin(a, b))         \
    EXACT2(T, T, fmax(a, b)) EXACT2(T, T, a < b ? a : b) EXACT2(T, T, a > b ? a : b) EXACT1(T, 1 / a) EXACT1(T, a / 3) \
    EXACT1(T, a + 0) EXACT1(T, a * 2) EXACT1(T, a * 0) EXACT3(T, T, T, a * b + c) EXACT3(T, T, T, a * b - c)           \
    EXACT3(T, T, T, c - a * b) EXACT3(T, T, T, a * b + c * c) EXACT3(T, T, T, a * b - c * c)                           \
    EXACT3(T, T, T, -(a * b) + c)

__global__ void conversions(Report report) {
    TO_ALL(float) TO_ALL(double) TO_ALL(int) TO_ALL(ullong)
    TO_REALS(bool) TO_REALS(char) TO_REALS(uchar) TO_REALS(short) TO_REALS(ushort) TO_REALS(uint) TO_REALS(llong)
    EXACT1(float, (int)(uchar)a) EXACT1(float, (int)(schar)a) EXACT1(float, (int)(short)a) EXACT1(float, (int)(ushort)a)
    EXACT1(double, (int)(uchar)a) EXACT1(double, (int)(short)a)
}

__global__ void operators(Report report) {
    INTEGER(int) INTEGER(uint) INTEGER(llong) INTEGER(ullong)
    NARROW(schar) NARROW(uchar) NARROW(short) NARROW(ushort)
    EXACT1(int, abs(a)) EXACT1(long, labs(a)) EXACT1(llong, llabs(a))
    EXACT2(int, uint, min(a, b)) EXACT2(ullong, llong, max(a, b)) EXACT2(float, double, min(a == a ? a : 1, b))
    REAL(float) REAL(double)
}

int main() { return print(conversions) | print(operators); }
