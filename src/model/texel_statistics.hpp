#pragma once

#include "outcome/outcome.hpp"
#include "scenario/plan/plan.hpp"

namespace texelscope {

/// Of the first `texels` in this memory. The last answer is kept, since most edits leave the texels alone.
Statistics measureTexels(const Buffer& memory, TexelFormat format, std::size_t texels);

} // namespace texelscope
