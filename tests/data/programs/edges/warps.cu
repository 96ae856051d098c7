// Warp functions, votes at a barrier and cooperative groups. The .txt beside it is what an H100 printed.
// clang-format off: it would run the lists of cases together.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

constexpr int threads = 64, mostRows = 128;
constexpr unsigned everyLane = ~0U;

struct Row {
    char name[96];
    unsigned bytes;
    unsigned long long results[threads];
};

template <class T> __device__ void note(Row* row, const char* name, T result) {
    memcpy(&row->results[threadIdx.x], &result, sizeof result);
    if (threadIdx.x == 0) {
        for (int i = 0; name[i] != 0; ++i) row->name[i] = name[i];
        row->bytes = sizeof result;
    }
    __syncthreads();
}
#define SHOW(...) note(rows++, #__VA_ARGS__, __VA_ARGS__);
#define SHUFFLES(value, distance, width)                                                                               \
    SHOW(__shfl_sync(everyLane, value, distance, width)) SHOW(__shfl_up_sync(everyLane, value, distance, width))       \
    SHOW(__shfl_down_sync(everyLane, value, distance, width)) SHOW(__shfl_xor_sync(everyLane, value, distance, width))
#define SHUFFLE(value) SHOW(__shfl_xor_sync(everyLane, value, 1))

__global__ void warps(Row* rows) {
    const int id = threadIdx.x, mixed = (id * 37 + 11) % 64 - 20;
    const unsigned ownHalf = id % 32 < 16 ? 0xFFFF : 0xFFFF0000;
    int allEqual = 7;
    SHUFFLES(id, 3, 32) SHUFFLES(id, 3, 8) SHUFFLES(id, 9, 8) SHUFFLES(id, 35, 32) SHUFFLES(id, id - 40, 16)
    SHUFFLES(id, 1, 1) SHUFFLES(id, mixed, 32)
    SHUFFLE((signed char)mixed) SHUFFLE((unsigned short)mixed) SHUFFLE(id > 8) SHUFFLE(mixed * 0.5F) SHUFFLE(mixed * 0.5)
    SHUFFLE(mixed * 0x100000001L) SHUFFLE(mixed * 0x100000001ULL) SHUFFLE(half(mixed)) SHUFFLE(half2(id, mixed))
    SHOW(__ballot_sync(everyLane, mixed & 4)) SHOW(__ballot_sync(ownHalf, mixed & 4)) SHOW(__any_sync(ownHalf, id == 3))
    SHOW(__all_sync(ownHalf, id != 3)) SHOW(__uni_sync(ownHalf, id > 20)) SHOW(__activemask())
    SHOW(__match_any_sync(everyLane, mixed / 8)) SHOW(__match_any_sync(ownHalf, id % 2 ? 0.0F : -0.0F))
    SHOW(__match_any_sync(everyLane, (long long)(id % 3) << 40)) SHOW(__match_all_sync(ownHalf, id / 24, &allEqual))
    SHOW(allEqual) SHOW(__reduce_add_sync(ownHalf, mixed)) SHOW(__reduce_add_sync(everyLane, (short)(mixed * 700)))
    SHOW(__reduce_min_sync(everyLane, mixed)) SHOW(__reduce_min_sync(everyLane, (unsigned)mixed))
    SHOW(__reduce_max_sync(ownHalf, mixed)) SHOW(__reduce_max_sync(ownHalf, (unsigned)mixed))
    SHOW(__reduce_and_sync(ownHalf, id)) SHOW(__reduce_or_sync(ownHalf, id)) SHOW(__reduce_xor_sync(ownHalf, mixed * id))
    SHOW(__syncthreads_count(mixed > 0)) SHOW(__syncthreads_and(mixed)) SHOW(__syncthreads_or(mixed & 8))
}

__global__ void groups(Row* rows) {
    __shared__ int copied[threads];
    const int id = threadIdx.x, mixed = (id * 37 + 11) % 64 - 20;
    const cg::thread_block block = cg::this_thread_block();
    const auto warp = cg::tiled_partition<32>(block);
    const auto tile = cg::tiled_partition<8>(warp);
    const cg::coalesced_group third = cg::labeled_partition(warp, id % 3);
    int allEqual = 7;
    SHOW(block.size()) SHOW(block.thread_rank()) SHOW(cg::this_grid().thread_rank()) SHOW(tile.thread_rank())
    SHOW((unsigned)tile.size()) SHOW((unsigned)tile.meta_group_rank()) SHOW((unsigned)tile.meta_group_size())
    SHOW(tile.shfl(id, 11)) SHOW(tile.shfl_up(id, 3)) SHOW(tile.shfl_down(id, 3)) SHOW(tile.shfl_xor(id, 5))
    SHOW(tile.shfl((char)id, 2)) SHOW(tile.shfl(make_float3(1, 2, id), 2).z)
    SHOW(tile.ballot(mixed & 4)) SHOW(tile.any(id == 3)) SHOW(tile.all(id != 3)) SHOW(tile.match_any(id % 3))
    SHOW(tile.match_all(id / 12, allEqual)) SHOW(allEqual) SHOW((unsigned)third.size())
    SHOW((unsigned)third.thread_rank()) SHOW(third.shfl(id, 2)) SHOW(third.shfl_up(id, 2)) SHOW(third.ballot(id & 4))
    SHOW((unsigned)cg::binary_partition(warp, mixed > 0).thread_rank())
    SHOW((unsigned)cg::tiled_partition(third, 4).thread_rank()) SHOW((unsigned)cg::tiled_partition(third, 4).size())
    SHOW((unsigned)cg::tiled_partition(block, 4).thread_rank())
    SHOW(cg::reduce(tile, mixed, cg::plus<int>())) SHOW(cg::reduce(third, mixed, cg::less<int>()))
    SHOW(cg::reduce(warp, 1.0F / (id + 1), cg::plus<float>())) SHOW(cg::reduce(third, 1.0F / (id + 1), cg::plus<float>()))
    SHOW(cg::inclusive_scan(warp, 1.0F / (id + 1))) SHOW(cg::exclusive_scan(tile, mixed))
    SHOW(cg::inclusive_scan(third, mixed, cg::greater<int>())) SHOW(cg::exclusive_scan(third, mixed))
    SHOW(cg::invoke_one_broadcast(tile, [=] { return id / 8; }))
    cg::memcpy_async(block, copied, (const int*)rows[-1].results, sizeof copied);
    cg::wait(block);
    SHOW(copied[threads - 1 - id])
}

int main() {
    static Row rows[mostRows];
    Row* deviceRows;
    cudaMalloc(&deviceRows, sizeof rows);
    for (int pass = 0; pass < 2; ++pass) {
        cudaMemset(deviceRows, 0, sizeof rows);
        if (pass == 0) warps<<<1, threads>>>(deviceRows);
        else groups<<<1, threads>>>(deviceRows);
        if (cudaMemcpy(rows, deviceRows, sizeof rows, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
        for (const Row* row = rows; row->bytes != 0; ++row) {
            printf("%s, %u bytes:", row->name, row->bytes);
            for (int id = 0; id < threads; id += id < 18 ? 1 : 5) printf(" %llx", row->results[id]);
            printf("\n");
        }
    }
    cudaFree(deviceRows);
}
