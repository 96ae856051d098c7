#pragma once

#include "diagnose/evidence.hpp"
#include "outcome/outcome.hpp"

namespace texelscope {

/// What people notice about a result, and come to ask about.
enum class Symptom : std::uint8_t { None, AllZero, AllConstant, NonFinite };

Symptom symptomOf(const Statistics& statistics, ChannelKind kind);

/// Of a spread of the samples, confirmed on all of them where it shows a symptom.
Statistics sampledStatistics(const Scenario& working, const DeviceProfile& device, std::span<const std::size_t> picks);

/// What the stored texels are like, over `count` channels from `first` on.
Statistics texelStatistics(const Sampler& sampler, std::size_t first, std::size_t count);
/// The same over the channels that the fetch returns.
Statistics fetchedChannels(const Sampler& sampler);

/// Where the fetches fall.
struct Reads {
    bool onlyBorder = true;
    bool onlyOutside = true;
    bool anyBorder = false;
    bool farOutside = false; ///< further than padding or a stencil reaches
};

Reads readsOf(const Evidence& evidence, const Sampler& sampler);

} // namespace texelscope
