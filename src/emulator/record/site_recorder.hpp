#pragma once

#include "emulator/device/textures.hpp"
#include "emulator/record/detail_recorder.hpp"
#include "emulator/record/fetch_log.hpp"

#include <texelscope/abi.h>

#include <set>

namespace texelscope::emulator {

class Worker;

FetchType fetchTypeOf(const texelscope_rt::FetchForm& form);

/// Where one worker logs its fetches at one site during one launch.
struct SiteLogs {
    FetchLog* sample = nullptr; ///< null where there is no texture to tell of
    PassLog* pass = nullptr;    ///< set in a launch that is recorded in detail
    bool isMasked = false;
};

/// Keeps the trace's sites: each place's fetches through one texture, and that texture's contents.
class SiteRecorder {
    struct Site;

public:
    /// How often one launch fetched at each site.
    using Counts = std::map<Site*, std::uint64_t>;

    explicit SiteRecorder(Device& device) : device_(device) {}

    /// Any worker may call this. `texture` is an index in the trace.
    SiteLogs logsFor(const Worker& worker, Address caller, std::uint64_t handle, std::size_t texture,
                     const texelscope_rt::FetchForm& form);
    /// Forgets the fetches of a run that is to be repeated.
    void takeBack(std::uint32_t launch);
    /// Before the launch ends.
    [[nodiscard]] Counts countsOfLaunch() const;
    static void addAgain(const Counts& counts);
    /// Keeps the contents that new sites read.
    void endLaunch();
    /// Adds the sites to the trace.
    void finish();

private:
    struct Site {
        TracedSite traced;
        bool keeps = false;
        bool isInLockstep = false;
        std::uint64_t launchesBesideLockstep = 0;
        std::uint32_t lastLaunch = 0;
        std::uint64_t firstHandle = 0; ///< the lowest in its last launch
        std::map<const Worker*, FetchLog> logs;
        std::map<const Worker*, PassLog> passLogs; ///< of the running launch
        std::vector<std::size_t> passes;           ///< in the detail
    };

    Site& siteFor(const Worker& worker, Address caller, std::size_t texture, const texelscope_rt::FetchForm& form);
    [[nodiscard]] const TextureObject& textureBehind(const Site& site) const;
    [[nodiscard]] Buffer currentContents(const Site& site) const;
    [[nodiscard]] bool hasRoomFor(const CallStack& place, std::size_t texture) const;
    void keepContents(Site& site);
    void keepPass(Site& site);
    void countLaunchesOfBothForms();

    Device& device_;
    std::mutex lock_;
    std::map<std::tuple<CallStack, std::size_t, std::string>, Site> sites_;
    std::vector<Site*> fresh_;
    std::vector<Site*> inDetail_;
    std::map<FetchLog*, Site*> logsOfRun_;
    std::uint64_t keptFetches_ = 0; ///< at most, by the sites of earlier launches
    std::size_t contentBytes_ = 0;
};

} // namespace texelscope::emulator
