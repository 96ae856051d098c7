// What a kernel's printf makes of each conversion, and what it returns.
#include <cstdio>

#define SHOW(...) printf(" -> %d\n", printf(__VA_ARGS__))

__global__ void show(double real, long long wide, const char* none) {
    SHOW("[%zu]", sizeof wide);
    SHOW("[%hd] [%hu] [%d]", 70000, 70000, 7);
    SHOW("[%ld] [%li] [%lx] [%llu] [%llX] [%lo]", wide, wide, wide, wide, wide, wide);
    SHOW("[%lf] [%F] [%E] [%G] [%A] [%le]", real, real, real, real, real, real);
    SHOW("[%Lf]", real);
    SHOW("[%-*d] [%*d] [%d]", 4, 5, -4, 6, 7);
    SHOW("[%*.1f]", 6, 2.5);
    SHOW("[%.*f]", 3, 2.5);
    SHOW("[%.2s] [%-5s] [%s] [%3c] [%c]", "abc", "ab", none, 'x', 'y' + 256);
    SHOW("[%p] [%p] [%8p]", none, none + 255, none + 16);
    SHOW("[% d] [%+d] [%#o] [%#.3g] [%08.2f] [%.0f] [%.d] [%'d]", 1, 2, 8, real, real, 2.5, 0, 1234567);
    SHOW("[%y] [%d]", 7, 8);
    SHOW("[%5%] [%%d] [%d]", 7);
    SHOW("[%d] %", 7);
    SHOW("[%d]", 7, 8, 9);
    SHOW("[%d] [%d] [%d]", wide, 7);
    SHOW("[%d] [%d]", real);
    SHOW("[%f] [%f] [%g] [%e]", real / (wide - wide), -real / (wide - wide), (float)(wide - wide) / 0.0f, -0.0);
    SHOW("[%d] [%d] [%f]", true, (char)-1, 1.5f);
    SHOW("");
    SHOW("%d%d%d%d%d%d%d%d %d%d%d%d%d%d%d%d %d%d%d%d%d%d%d%d %d%d%d%d%d%d%d%d", 1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5,
         6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8);
}

int main() {
    show<<<1, 1>>>(3.14159, -1234567890123LL, nullptr);
    return cudaDeviceSynchronize();
}
