#pragma once

#include "model/unit/sampler.hpp"
#include "outcome/outcome.hpp"
#include "scenario/plan/device_profile.hpp"

namespace texelscope {

/// What the device would do with a texture scenario: its calls, their errors and every sample.
Outcome runModel(const Scenario& scenario, const DeviceProfile& device = {});

Statistics measure(std::span<const std::uint32_t> words, ChannelKind kind, std::size_t components);

/// A fetched word once the fetch type has narrowed it and the built-in kernel has squared it, where they do.
std::uint32_t afterKernel(const Scenario& scenario, std::uint32_t word);

} // namespace texelscope
