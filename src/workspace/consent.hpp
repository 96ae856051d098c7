#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>

namespace texelscope {

/// What the user has agreed to: code that came with a file, and faults that would harm the card.
struct Consent {
    bool allCode = false;
    std::set<std::string> agreedCode;
    bool sparesCard = false; ///< a real fault would harm the card that draws, and the user has not asked for one

    [[nodiscard]] bool allows(const std::string& code) const { return allCode || agreedCode.contains(code); }
    [[nodiscard]] bool allowsAll(const std::map<std::string, std::string>& textsByName) const {
        return std::ranges::all_of(textsByName, [&](const auto& file) { return allows(file.second); });
    }
};

} // namespace texelscope
