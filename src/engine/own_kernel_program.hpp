#pragma once

#include "codegen/own_kernel.hpp"
#include "program/check.hpp"
#include "scenario/fetches/launch.hpp"
#include "scenario/plan/device_profile.hpp"

namespace texelscope {

/// A scenario's own kernel as a program for `check`, with the input that the scenario gives it.
class OwnKernelProgram {
public:
    static constexpr double stallSeconds = 8;
    static constexpr double mostSeconds = 120;

    /// Compiles, unless `earlier` has the same text. Throws UserError if there is no C++ compiler.
    OwnKernelProgram(Scenario scenario, DeviceProfile device, const OwnKernelProgram* earlier);

    [[nodiscard]] const CompiledProgram& compiled() const { return *compiled_; }
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    [[nodiscard]] const Extent& shape() const { return shape_; }
    [[nodiscard]] const Launch& launch() const { return launch_; }

    /// For a run of these blocks of the launch, which saves the first `slices` slices of the result in `samplesFile`.
    [[nodiscard]] CheckOptions optionsFor(const BlockRange& blocks, std::size_t slices,
                                          const std::filesystem::path& samplesFile) const;

private:
    Scenario scenario_;
    DeviceProfile device_;
    Extent shape_;
    Launch launch_;
    BuildOptions build_;
    std::shared_ptr<const CompiledProgram> compiled_;
};

} // namespace texelscope
