#pragma once

#include "formats/scenarios/recordings.hpp"
#include "scenario/plan/device_profile.hpp"
#include "scenario/scenario.hpp"

#include <functional>

namespace texelscope {

struct VerifyOptions {
    std::uint64_t seed = 1;
    std::size_t fetches = 1'000'000;
    std::size_t pointsPerScenario = 1024;
    std::vector<std::string> groups; ///< all, when empty
    bool record = false;
};

struct GroupTally {
    std::string group;
    std::size_t scenarios = 0;
    std::size_t fetches = 0;
    std::size_t agreeing = 0;
    bool approximate = false; ///< the model does not claim these bits
    std::size_t close = 0;    ///< counted only then; see `closeSamples`
};

struct Verification {
    std::vector<GroupTally> tallies;
    std::vector<std::pair<std::string, Scenario>> disagreements; ///< by name, each cut down to the fetches that differ
    std::vector<Recording> recordings;
};

/// How near a close sample is, as a share of the range of the GPU's samples in its scenario.
constexpr double closeShare = 0.02;

/// How many samples are close in every component; none if the first failed calls differ.
std::size_t closeSamples(const Outcome& measured, const Outcome& modelled);

/// Runs seeded random scenarios on `judge` and on the model. `progress` gets the number of fetches done.
Verification verifyModel(const VerifyOptions& options, const DeviceProfile& device,
                         const std::function<Outcome(const Scenario&)>& judge,
                         const std::function<void(std::size_t)>& progress);

} // namespace texelscope
