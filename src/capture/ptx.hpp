#pragma once

#include "scenario/choices.hpp"

#include <map>
#include <string>
#include <vector>

namespace texelscope {

/// A texture instruction whose handle comes straight from the kernel's arguments.
struct FetchSite {
    std::size_t parameter = 0;
    std::size_t offset = 0; ///< within a struct passed by value
    Function function = Function::Tex1Dfetch;
    ChannelKind kind = ChannelKind::Float;
    int component = 0;
    bool operator==(const FetchSite&) const = default;
};

using KernelFetches = std::map<std::string, std::vector<FetchSite>>;

/// By mangled kernel name. A handle that is loaded from memory, or chosen at run time, is left out.
KernelFetches fetchesInPtx(std::string_view ptx);

} // namespace texelscope
