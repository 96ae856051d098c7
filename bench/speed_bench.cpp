// `check` at real sizes. The rows under table/ sum up those under kernels/ and host/. The kernels under aside/
// are left alone while tuning, and show afterwards whether the speed is general.
#include "base/limits.hpp"
#include "comparison.hpp"
#include "programs/harness/clock.h"
#include "support/support.hpp"
#include "timed_programs.hpp"

#include <fmt/format.h>

namespace texelscope::test {
namespace {

using Sources = std::vector<std::filesystem::path>;
using Compare = std::function<Comparison(const std::filesystem::path&)>;

std::filesystem::path benchProgram(std::string_view name) { return sourceRoot() / "bench/programs" / name; }

/// Empty where the build was carried away from its checkout.
Sources programsIn(std::string_view folder) {
    Sources sources;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(benchProgram(folder), missing)) {
        if (entry.path().extension() == ".cu") sources.push_back(entry.path());
    }
    std::ranges::sort(sources);
    return sources;
}

Sources thoseWithTextures(Sources sources) {
    std::erase_if(sources, [](const std::filesystem::path& source) {
        return readFile(source, limits::dataBytes).find("TEXTURE_") == std::string::npos;
    });
    return sources;
}

void addRow(const std::string& name, const std::function<void(benchmark::State&)>& measure) {
    benchmark::RegisterBenchmark(name, [measure](benchmark::State& state) {
        measureEach(state, [&] { measure(state); });
    })->Apply(asOneMeasurement);
}

/// Programs that are compared in one way. Each runs once, so that a summary agrees with the rows above it.
class Group {
public:
    Group(std::string baselineName, Compare compare)
        : baselineName_(std::move(baselineName)), compare_(std::move(compare)) {}

    void addRows(const std::string& prefix, const Sources& sources) const {
        for (const std::filesystem::path& source : sources) {
            addRow(prefix + "/" + source.stem().string(),
                   [*this, source](benchmark::State& state) { show(state, comparisonOf(source), baselineName_); });
        }
    }

    void addSummary(const std::string& name, const Sources& sources) const {
        if (sources.empty()) return;
        addRow(name, [*this, sources](benchmark::State& state) {
            std::map<std::string, Comparison> byName;
            for (const std::filesystem::path& source : sources) byName[source.stem().string()] = comparisonOf(source);
            showSummary(state, byName);
        });
    }

private:
    [[nodiscard]] Comparison comparisonOf(const std::filesystem::path& source) const {
        if (!known_->contains(source)) known_->emplace(source, compare_(source));
        return known_->at(source);
    }

    using Known = std::map<std::filesystem::path, Comparison>;
    std::string baselineName_;
    Compare compare_;
    std::shared_ptr<Known> known_ = std::make_shared<Known>();
};

/// The baseline runs first, since it may be missing.
Compare beside(decltype(&outputUnderPocl) outputOfBaseline, const Words& arguments) {
    return [=](const std::filesystem::path& source) {
        const std::string baseline = outputOfBaseline(source, arguments);
        return compareOutputs(outputUnderCheck(source, arguments), baseline);
    };
}

void measureMemory(benchmark::State& state, const std::filesystem::path& source) {
    constexpr double mebibyte = 1 << 20;
    std::string output;
    state.SetIterationTime(secondsOf([&] { output = outputUnderCheck(source); }));
    const double own = numberAfter("own", output);
    const double peak = numberAfter("peak", output);
    state.counters["own_MiB"] = own / mebibyte;
    state.counters["peak_MiB"] = peak / mebibyte;
    state.counters["ratio"] = peak / own;
}

void measureRepeatedLaunch(benchmark::State& state) {
    const std::string output = outputUnderCheck(benchProgram("repeated_launch.cu"));
    show(state, {.checkedSeconds = numberAfter("repeated", output), .baselineSeconds = numberAfter("once", output)},
         "once");
}

bool addAllRows() {
    const Sources kernels = programsIn("kernels");
    const Sources aside = programsIn("aside");
    for (const std::string size : {"small", "large"}) {
        const Group pocl("pocl", beside(outputUnderPocl, {size}));
        pocl.addRows("kernels/" + size, kernels);
        pocl.addSummary("table/kernels/" + size, kernels);
        pocl.addSummary("table/textures/" + size, thoseWithTextures(kernels));
        pocl.addRows("aside/" + size, aside);
        pocl.addSummary("aside/" + size + "/summary", aside);
    }

    const Sources references = programsIn("host");
    const Group native("native", beside(outputOfNativeBuild, {}));
    native.addRows("host", references);
    native.addSummary("table/host", references);

    for (const std::filesystem::path& source : programsIn("memory"))
        addRow("table/memory/" + source.stem().string(),
               [=](benchmark::State& state) { measureMemory(state, source); });
    addRow("table/repeatedLaunch", measureRepeatedLaunch);

    // It interprets, so one round of the small size is all that there is time for.
    const Group oclgrind("oclgrind", beside(outputUnderOclgrind, {"small", "1"}));
    oclgrind.addRows("oclgrind", kernels);
    oclgrind.addSummary("oclgrind/summary", kernels);
    return true;
}

[[maybe_unused]] const bool rowsAreAdded = addAllRows();

} // namespace
} // namespace texelscope::test
