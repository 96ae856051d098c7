#pragma once

#include "base/process.hpp"
#include "engine/engine.hpp"
#include "formats/scenarios/scenario_reader.hpp"

namespace texelscope::test {

/// TEXELSCOPE_ROOT overrides the checkout's place, for a build that was carried to another machine.
std::filesystem::path sourceRoot();
std::filesystem::path dataFile(std::string_view name);
std::string fixture(std::string_view name); ///< the content of a data file
std::filesystem::path builtProgram(std::string_view name);

/// Empty where there is none.
std::filesystem::path nvcc();

Scenario parse(const std::string& toml);

/// A preset with some keys changed, written as TOML such as "texture.filterMode = 'linear'".
Scenario edited(std::string_view preset, const std::string& toml);

/// A sound set-up of this function on its own kind of resource, with a small grid that varies every argument.
Scenario scenarioFor(const FunctionInfo& function);

/// With every part of the transform set.
Scenario withSomeTransform(Scenario scenario);
/// With twelve of its points, as 3 x 2 x 2.
Scenario withShapedPoints(const Scenario& scenario);

std::vector<double> valuesOf(const Outcome& outcome);
std::vector<double> valuesOf(const Data& data);
/// By its key, as a script would find it. Null where there is none.
const Finding* findingCalled(const Findings& findings, std::string_view id);
std::vector<std::string> faultIds(const Findings& findings);

/// The message of the UserError that `action` throws; empty if it throws none.
std::string errorOf(const std::function<void()>& action);

/// For another thread's work. Gives up after a minute.
bool eventually(const std::function<bool()>& holds);

struct Finished {
    int exitCode;
    std::string output; ///< standard output and error together
};
Finished execute(const std::vector<std::string>& command, const std::vector<std::string>& environment = {});
Finished texelscopeCommand(std::vector<std::string> arguments);

/// An environment variable as a count, for running a random test for longer.
std::size_t countFrom(const char* variable, std::size_t fallback);

/// A kernel's fault harms some cards for later programs, so tests cause one only with TEXELSCOPE_FAULT_GPU=1.
bool mayFaultGpu();
/// Whether running this scenario on a GPU would cause a fault that has not been asked for.
bool wouldHarmGpu(const Scenario& scenario);

} // namespace texelscope::test

#define SKIP_WITHOUT_GPU()                                                                                             \
    if (!gpuInfo().usable) GTEST_SKIP() << "needs a GPU: " << gpuInfo().whyNot

#define SKIP_UNLESS_FAULTS_ARE_ALLOWED()                                                                               \
    SKIP_WITHOUT_GPU();                                                                                                \
    if (!mayFaultGpu()) GTEST_SKIP() << "faults the GPU; set TEXELSCOPE_FAULT_GPU=1 to allow that"
