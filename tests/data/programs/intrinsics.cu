// The intrinsics whose results are defined bit for bit. The .txt beside it is what a GPU printed.
#include <cstdio>
#include <cuda_fp16.h>
#include <initializer_list>

#define SHOW(value) printf(#value " = %llx\n", bitsOf(value))

template <class T> __device__ unsigned long long bitsOf(T value) {
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

__global__ void integers(int a, unsigned b) {
    SHOW(__mul24(a, b));
    SHOW(__umul24(a, b));
    SHOW(__mulhi(a, b));
    SHOW(__umul64hi(a, b));
    SHOW(__brev(b));
    SHOW(__clz(b));
    SHOW(__ffs(a));
    SHOW(__byte_perm(a, b, 0x7150));
    SHOW(__funnelshift_l(a, b, 44));
    SHOW(__funnelshift_rc(a, b, 44));
    SHOW(__sad(a, b, 1));
    SHOW(__rhadd(a, b));
    SHOW(__vaddus4(a, b));
    SHOW(__vavgu2(a, b));
    SHOW(__vsadu4(a, b));
    SHOW(__dp4a(a, (int)b, 1));
    SHOW(min(a, b));
}

__global__ void reals(float x, float y) {
    SHOW(__float2int_rn(x));
    SHOW(__float2int_ru(x));
    SHOW(__float2uint_rd(x));
    SHOW(__float2int_rz(x * 1e30f));
    SHOW(__int2float_rz(y * 1e8f));
    SHOW(__fadd_rd(x, y * 1e-9f));
    SHOW(__fmul_ru(x, y));
    SHOW(__fdiv_rz(x, y));
    SHOW(__fsqrt_ru(y));
    SHOW(__fmaf_rn(x, y, y));
    SHOW(__fmul_rn(y, y) - 0.49f);
    SHOW(x * y + 1.75f);
    SHOW(__double2float_rd(y / 3.0));
    SHOW(__saturatef(x));
    SHOW(__double2hiint(y));
    SHOW(cospif(x));
    SHOW(__float2half_ru(y));
    SHOW(__float2half_rz(y * 1e6f));
    SHOW(__float2half(y * 1e6f));
    SHOW(__float2half(y * 1e-6f));
    SHOW(__hfma(__float2half(x), __float2half(y), __float2half(y)));
    SHOW(__hsub2(__floats2half2_rn(x, y), __floats2half2_rn(y, 1e-3f)));
    SHOW(__half2int_rn(__float2half(x)));
}

int main() {
    integers<<<1, 1>>>(-19088744, 0x0089ABCD);
    integers<<<1, 1>>>(0, 0);
    reals<<<1, 1>>>(-2.5f, 0.7f);
    reals<<<1, 1>>>(0.5f, 3.3f);
    cudaDeviceSynchronize();
    for (const cudaChannelFormatDesc format :
         {cudaCreateChannelDesc<char>(), cudaCreateChannelDesc<float3>(), cudaCreateChannelDesc<double>(),
          cudaCreateChannelDesc<__half>(), cudaCreateChannelDesc<ushort4>(), cudaCreateChannelDesc<long>()})
        printf("%d %d %d %d, kind %d\n", format.x, format.y, format.z, format.w, format.f);
}
