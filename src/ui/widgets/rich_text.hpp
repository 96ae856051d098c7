#pragma once

#include "formats/pages/manual.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

/// A wrapped paragraph, as one item. Returns the target of the link that was clicked, if one was.
std::optional<std::string> drawRichText(const RichText& spans, const ImVec4& colour = palette().text);

} // namespace texelscope
