#include "program/related_lines.hpp"

#include "program/tokens.hpp"

#include <fmt/format.h>

namespace texelscope {

namespace {

class RelatedLines {
public:
    RelatedLines(const Sources& sources, Finding& finding) : sources_(sources), finding_(finding) {}

    void addAll() {
        const SourceLine own = finding_.place.line();
        const SourceLine creation = lineOf(Remark::Role::TextureCreation).value_or(own);
        const SourceLine allocation = lineOf(Remark::Role::TextureAllocation).value_or(creation);
        if (finding_.field == FieldId::DataSize) {
            addMember(creation, "width");
            addVariables(allocation, 1, true);
        } else if (!finding_.member.empty() && finding_.id != FindingId::ValueUnset) {
            addMember(creation, finding_.member);
        }
        if (is(Trait::BlamesChannels)) {
            if (!addMention(creation, "cudaCreateChannelDesc", "the channels are described here"))
                addMention(allocation, "cudaCreateChannelDesc", "the channels are described here");
        }
        if (const std::string_view type = unclearedType(finding_.hint); !type.empty())
            addMention(own, type, "it is declared here");
        if (is(Trait::BlamesArguments)) addVariables(own, 2, true);
        const bool blamesNoMember = finding_.member.empty() && finding_.field != FieldId::DataSize;
        if (is(Trait::BlamesCopyArguments) && blamesNoMember) addVariables(own, 1, true);
        if (is(Trait::BlamesPointer)) addVariables(own, 1, false);
        if (is(Trait::BlamesGuard) && finding_.threads) addGuard(own);
        if (finding_.hint == Hint::RowsOverlap) addVariables(own, 1, false);
    }

private:
    [[nodiscard]] bool is(Trait trait) const { return has(finding_.id, trait); }

    [[nodiscard]] std::optional<SourceLine> lineOf(Remark::Role role) const {
        const auto found = std::ranges::find(finding_.related, role, &Remark::role);
        return found != finding_.related.end() ? std::optional(found->place.line()) : std::nullopt;
    }

    [[nodiscard]] Tokens tokensAt(const SourceLine& line) const {
        constexpr std::size_t longestLine = 400;
        const std::string_view text = sources_.textAt(line).substr(0, longestLine);
        return Tokens(text.substr(0, text.find("//")));
    }

    /// Goes up through the function, and adds each line for which `describe` has something to say, `most` at most.
    template <class Describe> bool addAbove(const SourceLine& start, std::size_t most, Describe describe) {
        constexpr std::uint32_t furthest = 30;
        std::size_t found = 0;
        for (SourceLine line = start; found < most && line.line > 1 && start.line - line.line < furthest;) {
            if (!sources_.textAt(line).starts_with(' ') && !sources_.textAt(line).starts_with('\t') &&
                sources_.textAt(line).find('{') != std::string_view::npos)
                break;
            --line.line;
            if (sources_.textAt(line).starts_with('}')) break;
            std::string message = describe(tokensAt(line));
            if (message.empty()) continue;
            ++found;
            if (std::ranges::none_of(finding_.related,
                                     [&](const Remark& remark) { return remark.place.line() == line; }))
                finding_.related.insert(finding_.related.begin(), {placeAt(line), std::move(message)});
        }
        return found > 0;
    }

    static bool holds(const Tokens& tokens, std::string_view word) {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (tokens[i] == word) return true;
        }
        return false;
    }

    /// Every kernel has such a line, so it says nothing.
    static bool onlyNumbersThreads(const Tokens& tokens) {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (tokens.is(i, Token::Kind::Number) || tokens.isOneOf(i, {"/", "-", "["})) return false;
        }
        return holds(tokens, "threadIdx");
    }

    static bool isAssigned(const Tokens& tokens, std::size_t index) {
        const std::size_t after = tokens[index + 1] == "[" ? tokens.partner(index + 1) + 1 : index + 1;
        return tokens[after] == "=" && tokens[after + 1] != "=";
    }

    bool addMention(const SourceLine& start, std::string_view word, const char* message) {
        return holds(tokensAt(start), word) ||
               addAbove(start, 1, [&](const Tokens& tokens) { return holds(tokens, word) ? message : ""; });
    }

    /// For `addressMode[1]` where only x is at fault.
    [[nodiscard]] bool isOtherAxis(const Tokens& tokens, std::size_t member) const {
        return !finding_.axes.empty() && tokens[member + 1] == "[" && tokens.is(member + 2, Token::Kind::Number) &&
               tokens[member + 2] != std::to_string(finding_.axes[0]);
    }

    /// Whether the token lies in an argument of a fetch that is not at fault.
    [[nodiscard]] bool isInSoundArgument(const Tokens& tokens, std::size_t token) const {
        for (std::size_t name = token; !finding_.axes.empty() && name-- > 0;) {
            const std::size_t open = tokens[name + 1] == "<" ? tokens.anglePartner(name + 1) + 1 : name + 1;
            if (!tokens[name].starts_with("tex") || tokens[open] != "(" || tokens.partner(open) < token) continue;
            std::size_t commas = 0;
            for (std::size_t i = open + 1; i < token; i = std::max(i, tokens.partner(i)) + 1)
                commas += tokens[i] == "," ? 1 : 0;
            return commas == 0 || std::ranges::count(finding_.axes, commas - 1) == 0;
        }
        return !finding_.axes.empty();
    }

    void addMember(const SourceLine& start, std::string_view member) {
        addAbove(start, 1, [&](const Tokens& tokens) {
            for (std::size_t i = 1; i < tokens.size(); ++i) {
                // A texture reference calls normalizedCoords just `normalized`.
                const bool isMember =
                    tokens[i] == member || (member == "normalizedCoords" && tokens[i] == "normalized");
                if (isMember && tokens.isOneOf(i - 1, {".", "->"}) && isAssigned(tokens, i) && !isOtherAxis(tokens, i))
                    return fmt::format("{} is set here", tokens[i]);
            }
            return std::string();
        });
    }

    /// The variables that a line computes with: in a call's arguments alone, or anywhere.
    [[nodiscard]] std::set<std::string_view> variablesAt(const SourceLine& line, bool inArguments) const {
        const Tokens tokens = tokensAt(line);
        std::set<std::string_view> names;
        bool counts = !inArguments;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            counts = counts || tokens.isOneOf(i, {"(", "<"});
            if (counts && tokens.is(i, Token::Kind::Word) && !tokens.isOneOf(i - 1, {".", "&"}) &&
                !isAssigned(tokens, i) && !isInSoundArgument(tokens, i))
                names.insert(tokens[i]);
            if (!inArguments && tokens[i + 1] == "[") names.insert(tokens[i]);
        }
        return names;
    }

    void addVariables(const SourceLine& start, std::size_t most, bool inArguments) {
        std::set<std::string_view> names = variablesAt(start, inArguments);
        addAbove(start, most, [&](const Tokens& tokens) {
            for (std::size_t i = 0; i < tokens.size() && !onlyNumbersThreads(tokens); ++i) {
                const bool isConstructed = tokens[0] == "dim3" && tokens[i + 1] == "(";
                if (tokens[i - 1] != "." && (tokens[i + 1] == "=" || isConstructed) && tokens[i + 2] != "=" &&
                    names.erase(tokens[i]) > 0)
                    return fmt::format("{} is set here", tokens[i]);
            }
            return std::string();
        });
    }

    void addGuard(const SourceLine& start) {
        const std::set<std::string_view> names = variablesAt(start, false);
        addAbove(start, 1, [&](const Tokens& tokens) {
            for (std::size_t i = 0; i < tokens.size() && tokens.isOneOf(0, {"if", "for", "while"}); ++i) {
                const bool isTemplate = tokens[i + 1] == "<" && tokens[tokens.anglePartner(i + 1) + 1] == "(" &&
                                        tokens.anglePartner(i + 1) != i + 1;
                if (names.contains(tokens[i]) && tokens.isOneOf(i + 1, {"<", ">"}) && !isTemplate)
                    return fmt::format("{} is limited here", tokens[i]);
            }
            return std::string();
        });
    }

    const Sources& sources_;
    Finding& finding_;
};

} // namespace

void addRelatedLines(const Sources& sources, Finding& finding) {
    if (!finding.cause) RelatedLines(sources, finding).addAll();
}

} // namespace texelscope
