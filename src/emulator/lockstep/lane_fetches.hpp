#pragma once

#include "emulator/device/fetch.hpp"
#include "model/simd/block_fetcher.hpp"

#include <texelscope/lockstep.h>

namespace texelscope::emulator {

class Warps;

/// The fetches and surface accesses of a warp in lockstep.
class LaneFetches {
public:
    LaneFetches(Worker& worker, Warps& warps) : worker_(worker), warps_(warps) {}

    /// For lanes that share a handle. It leaves the other lanes' results as they are only if `keepsOthers`.
    void fetch(Address caller, std::uint64_t handle, texelscope_rt::FetchForm form, std::uint32_t lanes,
               const texelscope_rt::LaneWords* arguments, texelscope_rt::LaneWords* results, bool keepsOthers);

private:
    void fetchTogether(const Binding& binding, std::uint32_t lanes, const texelscope_rt::LaneWords* arguments,
                       texelscope_rt::LaneWords* results);
    void accessSurface(const Binding& binding, texelscope_rt::FetchForm form, std::uint32_t lanes,
                       const texelscope_rt::LaneWords* arguments, texelscope_rt::LaneWords* results);

    Worker& worker_;
    Warps& warps_;
    std::unique_ptr<BlockFetcher> block_; ///< made when it is first needed, since it is large
};

} // namespace texelscope::emulator
