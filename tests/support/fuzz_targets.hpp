#pragma once

#include <functional>
#include <string>
#include <vector>

namespace texelscope::test {

/// A reader, with good inputs to start from. It may accept an input or throw UserError, and nothing else.
struct FuzzTarget {
    std::string name;
    std::function<std::vector<std::string>()> seeds;
    std::function<void(const std::string&)> read;
};

const std::vector<FuzzTarget>& fuzzTargets();

} // namespace texelscope::test
