// Runs expressions over tables of edge values, which come from device memory so that nothing is folded.
// Each expression prints one hash. With -DVERBOSE it prints every result's bits, a row for each leading operand.
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <initializer_list>

typedef unsigned long long Bits;
typedef long long llong;
typedef unsigned long long ullong;
typedef signed char schar;
typedef unsigned char uchar;

template <class T> __host__ __device__ Bits bitsOf(T value) {
    Bits bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}
template <class T> __host__ __device__ T valueOf(Bits bits) {
    T value;
    memcpy((void*)&value, &bits, sizeof value);
    return value;
}
template <> inline __host__ __device__ bool valueOf<bool>(Bits bits) { return bits & 1; }

/// Operands with tables of their own: none, a number that is neither huge nor tiny, and a small integer.
struct Nothing {
    char unused;
};
template <class Real> struct Mild {
    Real value;
    __device__ operator Real() const { return value; }
};
struct Small {
    int value;
    __device__ operator int() const { return value; }
};

enum TableName { NoValues, Integers, Smalls, Floats, Doubles, MildFloats, MildDoubles, Halves, HalfPairs, TableCount };
template <class T> constexpr TableName tableOf = Integers;
template <> constexpr TableName tableOf<Nothing> = NoValues;
template <> constexpr TableName tableOf<Small> = Smalls;
template <> constexpr TableName tableOf<float> = Floats;
template <> constexpr TableName tableOf<double> = Doubles;
template <> constexpr TableName tableOf<Mild<float>> = MildFloats;
template <> constexpr TableName tableOf<Mild<double>> = MildDoubles;

struct Table {
    int count;
    Bits values[48];
};

inline __device__ bool isDoubleNan(Bits bits) { return bits << 1 > 0xFFE0000000000000; }

/// A result's bits, and those that the hash takes. Of a double NaN those are its sign and exponent, since its payload
/// follows the order of an instruction's operands.
struct Result {
    Bits all, compared;
    bool isDoubleNan;
};
template <class T> __device__ Result exactly(T value) { return {bitsOf(value), bitsOf(value), false}; }
inline __device__ Result exactly(double value) {
    const Bits bits = bitsOf(value);
    return {bits, isDoubleNan(bits) ? bits >> 52 : bits, isDoubleNan(bits)};
}
/// Rounds away the low bits of a finite number. It rounds up at 5/7, far from any short binary fraction.
inline __device__ Result without(Bits bits, int dropped, Bits infinity) {
    const Bits unit = 1ULL << dropped;
    return {bits, (bits & infinity) == infinity ? bits : (bits + unit * 2 / 7) & ~(unit - 1), false};
}
inline __device__ Result roughly(float value) { return without(bitsOf(value), 15, 0x7F800000); }
inline __device__ Result roughly(double value) {
    return isDoubleNan(bitsOf(value)) ? exactly(value) : without(bitsOf(value), 28, 0x7FF0000000000000);
}

struct Report {
    const Table* tables;
    char* next;
    Bits hash;

    __device__ __noinline__ void write(const char* text) {
        while (*text != 0) *next++ = *text++;
    }
    __device__ __noinline__ void write(Bits bits) {
        int digits = 1;
        while (digits < 16 && bits >> 4 * digits != 0) ++digits;
        *next++ = ' ';
        while (digits-- > 0) *next++ = "0123456789abcdef"[bits >> 4 * digits & 15];
    }
    __device__ void begin(const char* name) {
        write(name);
        hash = 0;
    }
    __device__ void add(Result result) {
        hash = (hash ^ result.compared) * 0x9E3779B97F4A7C15 + 1;
        hash ^= hash >> 29;
#ifdef VERBOSE
        write(result.all);
#endif
    }
    __device__ void end() {
#ifndef VERBOSE
        write(hash >> 32);
#endif
        write("\n");
    }

    /// Three operands take only the start of each table.
    __device__ __noinline__ void run(const char* name, TableName first, TableName second, TableName third,
                                     Result (*expression)(Bits, Bits, Bits)) {
        const int most = first == NoValues ? 48 : 14;
        const Table &as = tables[first], &bs = tables[second], &cs = tables[third];
        begin(name);
#ifdef VERBOSE
        write("\n  last operand:");
        for (int k = 0; k < cs.count && k < most; ++k) write(cs.values[k]);
#endif
        for (int i = 0; i < as.count && i < most; ++i)
            for (int j = 0; j < bs.count && j < most; ++j) {
#ifdef VERBOSE
                write("\n ");
                if (first != NoValues) write(as.values[i]);
                if (second != NoValues) write(bs.values[j]);
                write(":");
#endif
                for (int k = 0; k < cs.count && k < most; ++k) {
                    const Bits a = as.values[i], b = bs.values[j], c = cs.values[k];
                    Result result = expression(a, b, c);
                    // Where two NaNs may meet, either sign may come out.
                    const int nans = isDoubleNan(a) + isDoubleNan(b) + isDoubleNan(c);
                    if (result.isDoubleNan && nans > (first == NoValues)) result.compared = 0x7FF;
                    add(result);
                }
            }
        end();
    }
};

#define RUN(name, A, a, B, b, C, c, result)                                                                            \
    report.run(name, tableOf<A>, tableOf<B>, tableOf<C>, [](Bits first, Bits second, Bits third) -> Result {           \
        [[maybe_unused]] A a = valueOf<A>(first);                                                                      \
        [[maybe_unused]] B b = valueOf<B>(second);                                                                     \
        [[maybe_unused]] C c = valueOf<C>(third);                                                                      \
        return result;                                                                                                 \
    });
// Each makes the text itself, before the headers' macros in it are expanded.
#define RUN1(name, A, result) RUN(name, Nothing, x, Nothing, y, A, a, result)
#define RUN2(name, A, B, result) RUN(name, Nothing, x, A, a, B, b, result)
#define RUN3(name, A, B, C, result) RUN(name, A, a, B, b, C, c, result)
#define EXACT1(A, ...) RUN1(#A " " #__VA_ARGS__, A, exactly((__VA_ARGS__)))
#define EXACT2(A, B, ...) RUN2(#A " " #B " " #__VA_ARGS__, A, B, exactly((__VA_ARGS__)))
#define EXACT3(A, B, C, ...) RUN3(#A " " #__VA_ARGS__, A, B, C, exactly((__VA_ARGS__)))
#define ROUGH1(A, ...) RUN1(#A " " #__VA_ARGS__, A, roughly((__VA_ARGS__)))
#define ROUGH2(A, B, ...) RUN2(#A " " #B " " #__VA_ARGS__, A, B, roughly((__VA_ARGS__)))
#define ROUGH3(A, B, C, ...) RUN3(#A " " #__VA_ARGS__, A, B, C, roughly((__VA_ARGS__)))

template <class T> Table tableWith(std::initializer_list<T> values) {
    Table table = {};
    for (const T& value : values) table.values[table.count++] = bitsOf(value);
    return table;
}

// clang-format off
template <class Real> Table mildTable() {
    return tableWith<Real>({0, -0.0, 1, -1, 0.3, -0.7, 2.25, INFINITY, -INFINITY, NAN, 0.5, 2, -2, 3, -2.75, 0.01, 0.97,
                            1.6, 7.5, -9.25, 20.125});
}

inline void fillTables(Table* tables) {
    tables[NoValues] = tableWith({0});
    // Narrower types take the low bytes.
    tables[Integers] = tableWith<Bits>({
        0, 1, ~0ULL, 0x7FFFFFFF, 0xFFFFFFFF80000000, 0x8000000000000000, 0x7FFFFFFFFFFFFFFF, 0x80FF7F01, 0x7F80FF80,
        0x80007FFF, 0x7FFF8000, 0x0123456789ABCDEF, 7, 33, 2, 31, 32, 63, 64, 65, 0x100, ~6ULL, 0x1000001, 0x800000,
        0x20000000000001, 0x100000001, 0xFEDCBA9876543210, 0x80808080, 65519, 65520, 2049, 0x8000008000000001});
    tables[Smalls] = tableWith({0, 1, -1, 2, 3, 5, -4});
    tables[Floats] = tableWith<float>({
        0, -0.0F, 1, -2.5F, 0.1F, FLT_MAX, 1e-45F, INFINITY, -INFINITY, NAN, -1, -1e-39F, 3, valueOf<float>(0xFFC12345),
        valueOf<float>(0x7FA00001), 0.5F, -0.5F, 1.5F, 2, -0.7F, 0.49999997F, 255.5F, -129, 65520, 8388609, 0x1p31F,
        -0x1p31F, -2147483904.0F, 0x1p32F, 0x1p63F, 0x1p64F, -1e19F, 1e30F, 2e38F, -FLT_MAX, FLT_MIN, 3e-8F, -40000.25F});
    tables[Doubles] = tableWith<double>({
        0, -0.0, 1, -2.5, 0.1, DBL_MAX, 5e-324, INFINITY, -INFINITY, NAN, -1, -1e-310, 3,
        valueOf<double>(0xFFF8123456789ABC), valueOf<double>(0x7FF4000000000001), 0.5, -0.5, 1.5, 2, -0.7,
        0.49999999999999994, 255.5, -129, 65519.999999, 0x1p52 + 1, 2147483647.5, -0x1p31, -2147483648.5, 4294967295.5,
        0x1p63, 0x1p64, -1e19, 1e300, 1e-40, -DBL_MAX, DBL_MIN, 1.00048828125001, -40000.25});
    tables[MildFloats] = mildTable<float>();
    tables[MildDoubles] = mildTable<double>();
    tables[Halves] = tableWith<unsigned short>({
        0, 0x8000, 0x3C00, 0xC100, 0x2E66, 0x7BFF, 1, 0x7C00, 0xFC00, 0x7E00, 0xBC00, 0x83FF, 0x3C01, 0xFD23, 0x3800,
        0xB800, 0x3E00, 0x4200, 0xB99A, 0x5BFC, 0xD808, 0x7800, 0xF801, 0xFBFF, 0x0400, 0x1000, 0x4900});
    tables[HalfPairs] = tableWith<unsigned>({
        0x80000000, 0x00008000, 0x3C003C00, 0x2E66C100, 0x00017BFF, 0xFC007C00, 0x3C007E00, 0xFD234200, 0x83FFBC00,
        0x3C013E00, 0xB99A3800, 0x49005BFC});
}
// clang-format on

constexpr size_t reportBytes =
#ifdef VERBOSE
    64 << 20;
#else
    64 << 10;
#endif

/// Runs a kernel of one thread, and prints its report.
inline int print(void (*kernel)(Report)) {
    static Table tables[TableCount];
    static char text[reportBytes];
    fillTables(tables);
    Table* deviceTables;
    char* deviceText;
    cudaMalloc(&deviceTables, sizeof tables);
    cudaMalloc(&deviceText, sizeof text);
    cudaMemcpy(deviceTables, tables, sizeof tables, cudaMemcpyHostToDevice);
    cudaMemset(deviceText, 0, sizeof text);
    kernel<<<1, 1>>>(Report{deviceTables, deviceText, 0});
    const cudaError_t status = cudaMemcpy(text, deviceText, sizeof text, cudaMemcpyDeviceToHost);
    fputs(status == cudaSuccess ? text : cudaGetErrorName(status), stdout);
    cudaFree(deviceTables);
    cudaFree(deviceText);
    return status != cudaSuccess;
}
