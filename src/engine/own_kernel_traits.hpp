#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

// What an own kernel's text shows, so that the model can leave work out. In doubt, each says what costs more.

/// Whether a sample may depend on other threads, or on which thread makes it.
bool mayDependOnThreads(std::string_view source);

/// Whether the result's slices may differ. They cannot where `sample` uses no argument after x and y.
bool slicesMayDiffer(const Scenario& scenario);

} // namespace texelscope
