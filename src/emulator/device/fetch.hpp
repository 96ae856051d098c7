#pragma once

#include "emulator/device/bindings.hpp"
#include "emulator/record/site_recorder.hpp"

namespace texelscope::emulator {

class Listener;

/// One place in the code with one handle, as one worker sees it during one launch.
struct BoundSite {
    Address caller = 0;
    std::uint64_t handle = 0;
    const Binding* binding = nullptr;
    const QuickSampler* unchecked = nullptr; ///< set where a fetch needs no check
    SiteLogs logs;
    std::optional<std::size_t> texture; ///< in the trace
    Listener* listener = nullptr;       ///< where it wants these fetches
};

/// One worker's fetches and surface accesses.
class Fetcher {
public:
    explicit Fetcher(Worker& worker) : worker_(worker) {}

    void beginLaunch();
    void beginBlock(std::uint32_t launch, std::uint64_t block) { order_ = {launch, block}; }

    [[gnu::always_inline]] const BoundSite& siteAt(Address caller, std::uint64_t handle,
                                                   texelscope_rt::FetchForm form) {
        BoundSite& site = recent_[(caller / 4 + handle * 7) % recent_.size()];
        if (site.caller != caller || site.handle != handle) [[unlikely]]
            findSite(site, caller, handle, form);
        return site;
    }
    /// Returns the first of so many.
    FetchOrder takeOrders(unsigned count) {
        return {order_.launch, order_.block, std::exchange(order_.inBlock, order_.inBlock + count)};
    }

    [[gnu::always_inline]] Words fetch(Address caller, std::uint64_t handle, texelscope_rt::FetchForm form,
                                       const ArgumentWords& words) {
        const BoundSite& site = siteAt(caller, handle, form);
        if (site.logs.sample != nullptr) site.logs.sample->add(words, takeOrders(1));
        Words result;
        if (site.unchecked == nullptr || !site.unchecked->tryFetch(words, result)) [[unlikely]]
            return fetchCarefully(site, form, words);
        return result;
    }

    /// What a site gives that the ledger masks.
    static Words maskedValue(texelscope_rt::FetchForm form);
    /// For the fetch that has just been made.
    void addToPass(PassLog& pass, texelscope_rt::FetchForm form, unsigned thread, const ArgumentWords& words,
                   Words value) const;

private:
    [[gnu::noinline]] void findSite(BoundSite& slot, Address caller, std::uint64_t handle,
                                    texelscope_rt::FetchForm form);
    [[gnu::noinline]] Words fetchCarefully(const BoundSite& site, texelscope_rt::FetchForm form,
                                           const ArgumentWords& words);

    Worker& worker_;
    FetchOrder order_; ///< of the next
    std::array<BoundSite, 128> recent_{};
    std::map<std::pair<Address, std::uint64_t>, BoundSite> all_;
};

} // namespace texelscope::emulator
