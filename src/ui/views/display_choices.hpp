#pragma once

#include "outcome/outcome.hpp"
#include "ui/render/picture.hpp"

#include <functional>

namespace texelscope {

// The controls that every viewer of pictures has.

/// The colour map, the range and the overlays. `range` is the one in use.
void drawColourChoices(Display& display, ValueRange range);
/// Continues the line. Nothing where there is only one channel.
void drawChannelChoice(Display& display, std::size_t channels);
/// Continues the line. `name` is the button's landmark, if that is not its label.
void popupButton(const std::string& label, const std::function<void()>& content, const std::string& name = "");

/// For each component, its bins' counts and then its mean.
using Histograms = std::vector<std::vector<double>>;
/// `valueAt` gives each of `count` numbers, whose components take turns. It gives NaN for one that is missing.
Histograms histogramsOf(const Statistics& statistics, std::size_t count,
                        const std::function<double(std::size_t)>& valueAt);
/// A table of the statistics, and beside it the histograms, which may not have come yet.
void drawStatistics(const Statistics& statistics, const Histograms& histograms, const Display& display);

} // namespace texelscope
