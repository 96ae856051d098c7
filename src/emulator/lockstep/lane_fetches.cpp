#include "emulator/lockstep/lane_fetches.hpp"

#include "emulator/checks/fetch_checks.hpp"
#include "emulator/device/built_ins.hpp"
#include "emulator/lockstep/lane_memory-inl.hpp"
#include "emulator/replay/listener.hpp"

namespace texelscope::emulator {

using texelscope_rt::FetchForm;
using texelscope_rt::LaneWords;

namespace {

ArgumentWords wordsOfLane(const LaneWords* arguments, std::size_t count, unsigned lane) {
    ArgumentWords words{};
    for (std::size_t k = 0; k < count; ++k) words[k] = arguments[k][lane];
    return words;
}

void setResult(LaneWords* results, unsigned lane, const Words& value) {
    for (std::size_t row = 0; row < value.size(); ++row) results[row][lane] = value[row];
}

template <std::size_t Channels>
void separateChannels(const std::uint32_t* __restrict words, LaneWords* __restrict rows) {
    for (unsigned lane = 0; lane < warpLanes; ++lane) {
        for (std::size_t channel = 0; channel < Channels; ++channel)
            rows[channel][lane] = words[lane * Channels + channel];
    }
}

} // namespace

void LaneFetches::fetchTogether(const Binding& binding, std::uint32_t lanes, const LaneWords* arguments,
                                LaneWords* results) {
    if (!block_) block_ = std::make_unique<BlockFetcher>();
    for (std::size_t k = 0; k < binding.arguments.size(); ++k) {
        std::memcpy(block_->arguments[k].data(), arguments[k], sizeof(LaneWords));
        // What an idle lane holds may be a value that takes the slow path.
        forEachLane(~lanes, [&](unsigned lane) { block_->arguments[k][lane] = arguments[k][std::countr_zero(lanes)]; });
    }
    const QuickLayout& layout = *binding.layout;
    alignas(lineBytes) std::array<std::uint32_t, warpLanes * std::tuple_size_v<Words> + lanePadding> words;
    // The results' other rows are room enough for the padding.
    block_->fetch(layout, *binding.quick, warpLanes, layout.channels == 1 ? results[0] : words.data());
    if (layout.channels == 2) separateChannels<2>(words.data(), results);
    if (layout.channels == 4) separateChannels<4>(words.data(), results);
}

void LaneFetches::accessSurface(const Binding& binding, FetchForm form, std::uint32_t lanes, const LaneWords* arguments,
                                LaneWords* results) {
    const std::size_t bytes = form.type.bytes;
    std::array<Address, warpLanes> places{};
    std::uint32_t inside = 0;
    std::uint32_t follows = 0;
    std::array<std::byte, warpLanes * sizeof(Words) + texelscope_rt::laneValueSlack> values{};
    forEachLane(lanes, [&](unsigned lane) {
        const ArgumentWords words = wordsOfLane(arguments, form.writes ? maxArguments : binding.arguments.size(), lane);
        const SurfaceLanding landing = binding.landingAt(binding.surfacePlaceOf(words), form);
        if (landing.fault != SurfaceFault::None) warps_.giveUp();
        if (!landing.offset) return;
        places[lane] = binding.texture->first + *landing.offset;
        inside |= 1U << lane;
        if (lane > 0 && places[lane] == places[lane - 1] + bytes) follows |= 1U << lane;
        if (form.writes) std::memcpy(&values[lane * bytes], &words[firstWrittenWord], sizeof(Words));
    });
    const texelscope_rt::LaneAccess access{static_cast<unsigned char>(bytes)};
    const LaneMasks masks(inside, follows);
    if (form.writes) {
        warps_.memory.write<0>(places.data(), masks, access, values.data());
        return;
    }
    const std::byte* const read = warps_.memory.read<0>(places.data(), masks, access, values.data());
    forEachLane(lanes, [&](unsigned lane) {
        Words value{};
        if ((inside >> lane & 1) != 0) std::memcpy(value.data(), read + lane * bytes, bytes);
        setResult(results, lane, value);
    });
}

void LaneFetches::fetch(Address caller, std::uint64_t handle, FetchForm form, std::uint32_t lanes,
                        const LaneWords* arguments, LaneWords* results, bool keepsOthers) {
    // Fewer are quicker one at a time.
    constexpr int fewestTogether = 8;
    const BoundSite& site = worker_.fetcher.siteAt(caller, handle, form);
    const Binding& binding = *site.binding;
    const bool isSoundSurface = binding.surface && binding.texture->state == TextureObject::State::Live &&
                                !writesDoubleIntoSurface(binding, form);
    if (!binding.needsNoCheck() && !isSoundSurface) warps_.giveUp();
    if (site.logs.sample != nullptr) {
        site.logs.sample->addLanes(arguments, lanes, worker_.fetcher.takeOrders(warpLanes), [&](unsigned lane) {
            const auto& index = warps_.indexes().along;
            texelscope_threadIdx = {index[0][lane], index[1][lane], index[2][lane]};
            return wordsOfLane(arguments, maxArguments, lane);
        });
    }
    if (site.logs.isMasked) {
        forEachLane(lanes, [&](unsigned lane) { setResult(results, lane, Fetcher::maskedValue(form)); });
    } else if (isSoundSurface) {
        accessSurface(binding, form, lanes, arguments, results);
    } else if (binding.layout && !keepsOthers && form.type.bytes <= binding.layout->channels * form.type.scalarBytes &&
               std::popcount(lanes) >= fewestTogether) {
        fetchTogether(binding, lanes, arguments, results);
    } else {
        forEachLane(lanes, [&](unsigned lane) {
            setResult(results, lane, binding.quick->fetch(wordsOfLane(arguments, binding.arguments.size(), lane)));
        });
    }
    if (site.logs.pass == nullptr && site.listener == nullptr) return;
    forEachLane(lanes, [&](unsigned lane) {
        const unsigned thread = warps_.current() * warpLanes + lane;
        const ArgumentWords words = wordsOfLane(arguments, maxArguments, lane);
        const Words value{results[0][lane], results[1][lane], results[2][lane], results[3][lane]};
        if (site.logs.pass != nullptr) worker_.fetcher.addToPass(*site.logs.pass, form, thread, words, value);
        if (site.listener != nullptr) site.listener->onFetch(worker_, {site, form, thread, words, value});
    });
}

} // namespace texelscope::emulator
