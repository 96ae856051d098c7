#pragma once

#include "program/sources.hpp"

namespace texelscope {

using PlaceVisitor = std::function<void(Place&)>;

/// Which of the user's lines a built program's code comes from.
class CodeMap {
public:
    /// `sources` must outlive this.
    CodeMap(const std::filesystem::path& program, const Sources& sources);

    /// Gives the places their lines.
    void resolve(const std::function<void(const PlaceVisitor&)>& forEachPlace) const;
    /// From and to, for each stretch of the line's own code, without that of the user's functions that it calls.
    [[nodiscard]] std::vector<std::array<std::uint64_t, 2>> codeAt(const SourceLine& line) const;

private:
    struct Span {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
        std::uint32_t file = 0;
        std::uint32_t line = 0;
    };

    const Sources& sources_;
    std::vector<std::string> files_;
    std::vector<Span> spans_; ///< only those in the user's files
};

} // namespace texelscope
