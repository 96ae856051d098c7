#include "cli/commands.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_writer.hpp"

#include <unistd.h>

namespace texelscope {

int verifyCommand(VerifyOptions options, const std::filesystem::path& folder, const std::filesystem::path& recordTo) {
    if (folder == standardStream || recordTo == standardStream)
        refuse("verify prints its report on standard output, so its files need names");
    const GpuInfo& gpu = gpuInfo();
    if (!gpu.usable) refuse("verify compares the model with a GPU, and there is none: {}", gpu.whyNot);
    fmt::print("{} (sm_{}), CUDA runtime {}.{}, seed {}\n", gpu.profile.name, gpu.architecture,
               gpu.runtimeVersion / 1000, gpu.runtimeVersion % 1000 / 10, options.seed);
    options.record = !recordTo.empty();
    const auto backend = makeGpuBackend();
    const bool terminal = ::isatty(STDERR_FILENO) != 0;
    std::size_t shown = 0;
    const Verification result = verifyModel(
        options, gpu.profile, [&](const Scenario& scenario) { return backend->prepare(scenario)->withSamples(); },
        [&](std::size_t done) {
            const std::size_t percent = std::min<std::size_t>(100 * done / options.fetches, 100);
            if (percent < shown + (terminal ? 1 : 25)) return;
            shown = percent;
            fmt::print(stderr, "{:3}% of {} fetches{}", percent, options.fetches,
                       terminal && percent < 100 ? '\r' : '\n');
        });

    GroupTally all{"all"};
    const auto print = [](const GroupTally& t) {
        fmt::print("{:<18}{:>7} scenarios {:>10} / {:<10} {:.4f}%\n", t.group, t.scenarios, t.agreeing, t.fetches,
                   100.0 * static_cast<double>(t.agreeing) / static_cast<double>(t.fetches));
    };
    for (const GroupTally& tally : result.tallies) {
        if (tally.fetches == 0 || tally.approximate) continue;
        print(tally);
        all = {all.group, all.scenarios + tally.scenarios, all.fetches + tally.fetches, all.agreeing + tally.agreeing};
    }
    if (all.fetches > 0) print(all);
    for (const GroupTally& tally : result.tallies) {
        if (tally.fetches == 0 || !tally.approximate) continue;
        print(tally);
        fmt::print("  The model is only close here, so this is not counted above. {:.2f}% are within {}% of the "
                   "samples' range.\n",
                   100.0 * static_cast<double>(tally.close) / static_cast<double>(tally.fetches), 100 * closeShare);
    }
    if (options.record) writeRecordings(recordTo, result.recordings);
    if (!result.disagreements.empty()) {
        std::filesystem::create_directories(folder);
        for (const auto& [name, scenario] : result.disagreements) saveScenario(scenario, folder / (name + ".toml"));
        fmt::print("{} scenarios that disagree are saved in {}\n", result.disagreements.size(), folder.string());
    }
    return all.agreeing * 1000 >= all.fetches * 999 ? exitClean : exitFaults;
}

} // namespace texelscope
