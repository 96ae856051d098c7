#include "base/text.hpp"
#include "diagnose/rules/rules.hpp"
#include "scenario/fetches/launch.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

constexpr std::string_view launchAxes = "xyz";
constexpr std::string_view roundUpBlocks =
    "In your program, round the division up on each axis: (n + block.x - 1) / block.x.";

std::string asDim3(const Extent& size) { return fmt::format("({})", fmt::join(size, ", ")); }

std::optional<std::size_t> axisBeyond(const Extent& limit, const Extent& size) {
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        if (size[axis] > limit[axis]) return axis;
    }
    return std::nullopt;
}

Finding rejectedLaunch(FieldId field, std::string_view why, std::vector<Fix> fixes) {
    return {FindingId::LaunchInvalid,
            Severity::Error,
            Verdict::Rejected,
            field,
            fmt::format("CUDA refused the launch, so the kernel never ran. {}", why),
            std::move(fixes)};
}

Fix withEnoughBlocks(std::string label, const Scenario& scenario) {
    Fix fix = fixBy(std::move(label), scenario, [](Scenario& s) { s.kernel.grid.reset(); });
    fix.followUp = roundUpBlocks;
    return fix;
}

/// A grid that was counted for the old block does not suit the new one.
Fix withUsualBlock(const Scenario& scenario) {
    Fix fix = scenario.kernel.grid ? withEnoughBlocks("Use a block of 256 threads, and enough blocks", scenario)
                                   : Fix{"Use a block of 256 threads", scenario};
    fix.result.kernel.block.reset();
    return fix;
}

Finding invalidBlock(const Scenario& scenario, const Extent& block, const LaunchFault& fault) {
    const Fix usual = withUsualBlock(scenario);
    const std::size_t axis = fault.axis;
    if (fault.kind == LaunchFault::Kind::EmptyBlock) {
        const std::string why = fmt::format("The block {} has 0 threads along {}, which leaves it with none at all. "
                                            "Give every axis at least 1, even one that you do not use",
                                            asDim3(block), launchAxes[axis]);
        if (axis == 0) return rejectedLaunch(FieldId::KernelBlock, why, {usual});
        const Fix ones = fixBy("Write 1 for the block's unused axes", scenario,
                               [&](Scenario& s) { s.kernel.block = atLeastOne(block); });
        return rejectedLaunch(FieldId::KernelBlock, why, {ones, usual});
    }
    const std::string excess =
        fault.kind == LaunchFault::Kind::BlockTooLong
            ? fmt::format("{} threads along {}, where the limit is {}", block[axis], launchAxes[axis],
                          launch_limits::block[axis])
            : fmt::format("{} threads in all, and the limit is {}", texelCount(block), launch_limits::threadsInBlock);
    return rejectedLaunch(
        FieldId::KernelBlock,
        fmt::format("The block {} has {}. Use smaller blocks, and more of them", asDim3(block), excess), {usual});
}

Finding invalidGrid(const Scenario& scenario, const Extent& grid, const LaunchFault& fault) {
    const std::size_t axis = fault.axis;
    if (fault.kind == LaunchFault::Kind::GridTooLong) {
        return rejectedLaunch(FieldId::KernelGrid,
                              fmt::format("The grid {} has {} blocks along {}, where the limit is {}. Launch only as "
                                          "many blocks as the samples need",
                                          asDim3(grid), grid[axis], launchAxes[axis], launch_limits::grid[axis]),
                              {withEnoughBlocks("Launch just enough blocks", scenario)});
    }
    return rejectedLaunch(
        FieldId::KernelGrid,
        fmt::format("The grid {} has 0 blocks along {}, which often comes from a division of whole "
                    "numbers that rounded down. Round up, and give an axis that you do not use 1 block",
                    asDim3(grid), launchAxes[axis]),
        {withEnoughBlocks("Launch enough blocks", scenario)});
}

/// The automatic grid of samples fits itself to a stated launch, so only a count that the user chose gets here.
void checkThreadCount(const Scenario& scenario, const Launch& launch, const Extent& shape, Findings& findings) {
    const Extent covered = launch.covered(shape);
    const auto axis = axisBeyond(covered, shape);
    if (!axis) return;
    Extent needed{};
    for (std::size_t k = 0; k < needed.size(); ++k)
        needed[k] = divideUp(std::max<std::size_t>(shape[k], 1), launch.block[k]);
    findings.push_back(
        {FindingId::TooFewThreads,
         Severity::Warning,
         Verdict::AsTold,
         FieldId::KernelGrid,
         fmt::format("only {} of the {} samples {} written; the rest show as 0 here, and are undefined in a real "
                     "program. Each sample needs a thread, and along {} the launch has {} of {} for {} samples. Launch "
                     "the grid {}",
                     texelCount(covered), texelCount(shape), texelCount(covered) == 1 ? "is" : "are", launchAxes[*axis],
                     counted(launch.grid[*axis], "block"), counted(launch.block[*axis], "thread"), shape[*axis],
                     asDim3(needed)),
         {withEnoughBlocks("Launch enough blocks", scenario)}});
}

void checkGuard(const Scenario& scenario, const Launch& launch, const Extent& shape, Findings& findings) {
    if (!guardLetsOneThrough(scenario.kernel) || launch.threads(0) <= shape[0]) return;
    const bool countIsStated = !scenario.fetch.points.empty() || scenario.fetch.grid.count;
    // A thread that is spare only for the automatic count, and not with one for each texel, is not the user's doing.
    const std::size_t width = heldSize(scenario)[0];
    if (!countIsStated && launchFor(scenario.kernel, {width, shape[1], shape[2]}).threads(0) <= width) return;
    const std::string n = countIsStated ? std::to_string(shape[0]) : "n";
    findings.push_back(
        {FindingId::GuardOffByOne,
         Severity::Error,
         Verdict::AsTold,
         FieldId::KernelGuard,
         fmt::format("the thread with x = {0} writes one element past the end of {1}. The guard `x > {0}` lets it "
                     "through, but x counts from 0, so the last element is at {2}. Write `x >= {0}` instead",
                     n, shape[1] * shape[2] > 1 ? "its row of the output" : "the output",
                     countIsStated ? std::to_string(shape[0] - 1) : "n - 1"),
         {fixBy("Guard with >=", scenario, [](Scenario& s) { s.kernel.guard = Guard::GreaterOrEqual; })}});
}

} // namespace

void checkLaunch(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    if (scenario.kernel == Kernel{}) return;
    const Extent shape = resultShape(scenario);
    const Launch launch = launchFor(scenario.kernel, shape);
    // Each is judged beside a sound other, so that both can be blamed.
    const Extent one{1, 1, 1};
    if (const auto faults = judgeLaunch({launch.block, one}); !faults.empty())
        findings.push_back(invalidBlock(scenario, launch.block, faults.front()));
    if (const auto faults = judgeLaunch({one, launch.grid}); !faults.empty())
        findings.push_back(invalidGrid(scenario, launch.grid, faults.back()));
    if (!launchIsValid(launch)) return;
    checkThreadCount(scenario, launch, shape, findings);
    checkGuard(scenario, launch, shape, findings);
}

} // namespace texelscope
