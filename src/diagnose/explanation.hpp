#pragma once

#include "diagnose/finding_id.hpp"

#include <string>
#include <vector>

namespace texelscope {

/// The page that teaches one kind of finding, from assets/explanations/ID.toml.
struct Explanation {
    FindingId id{};
    std::string title;
    std::string what; ///< this and the next two are one paragraph each, with no line breaks
    std::string why;
    std::string cure;
    std::string wrong; ///< this and the next are CUDA source
    std::string right;
    std::string_view preset; ///< may be empty
    std::vector<FindingId> related;
};

Explanation explain(FindingId id);

/// Takes any letter case. Refuses an unknown id, naming the nearest.
FindingId findingIdCalled(std::string_view name);

} // namespace texelscope
