#pragma once

#include <set>
#include <string>

namespace texelscope {

/// What the user has agreed to: code that came with a file, and faults that would harm the card.
struct Consent {
    bool allCode = false;
    std::set<std::string> agreedCode;
    bool sparesCard = false; ///< a real fault would harm the card that draws, and the user has not asked for one

    [[nodiscard]] bool allows(const std::string& code) const { return allCode || agreedCode.contains(code); }
};

} // namespace texelscope
