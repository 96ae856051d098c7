#pragma once

#include "engine/engine.hpp"
#include "trace/site_fetches.hpp"
#include "workspace/program/program_document.hpp"

namespace texelscope {

struct SiteChoice {
    ProgramRunPtr run;
    ProgramRunPtr earlier; ///< set where it is of the same build, with other descriptors
    std::size_t site = 0;
    std::optional<std::uint32_t> launch;
    std::size_t nthFetch = 0; ///< of each thread
    std::size_t threadSlice = 0;
    /// From a replay, where the run did not keep them all. It is for that launch and that fetch of each thread.
    std::shared_ptr<const question::Fetches::Answer> replayed;
    bool operator==(const SiteChoice&) const = default;
};

/// One z of a launch's threads as the cells of a picture.
struct ThreadPicture {
    std::array<std::size_t, 2> cells{1, 1};
    std::size_t width = 1; ///< of the threads. A single long row of them is folded to fit `cells`
    std::size_t slices = 1;
    std::size_t mostFetches = 0; ///< of one thread
    TexelFormat format;
    Buffer values;  ///< NaN for a thread with no such fetch. Empty where there are too many threads
    Buffer changed; ///< a byte for each cell; empty with no earlier run
    std::size_t changedCount = 0;
    Statistics statistics;

    [[nodiscard]] std::size_t cellOf(const Extent& position) const { return position[1] * width + position[0]; }
};

/// All that the views show of one site. It takes a while, so it is made on a thread.
struct SiteStudy {
    explicit SiteStudy(const SiteChoice& choice);

    SiteFetches fetches;
    Evaluation texture; ///< has only what `prepareInspection` gives
    Coverage coverage;
    bool coversAll = false; ///< of the launch's fetches at the site
    Buffer unread;          ///< a byte for each texel
    ThreadPicture threads;
};

} // namespace texelscope
