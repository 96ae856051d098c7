#pragma once

#include "model/unit/sampler.hpp"
#include "outcome/outcome.hpp"
#include "scenario/device_profile.hpp"

namespace texelscope {

/// What the device would do with a texture scenario: its calls, their errors and every sample.
Outcome runModel(const Scenario& scenario, const DeviceProfile& device = {});

Statistics measure(std::span<const std::uint32_t> words, ChannelKind kind, std::size_t components);

/// A fetched word after the built-in kernel has had its way with it.
std::uint32_t afterKernel(const Scenario& scenario, std::uint32_t word);

} // namespace texelscope
