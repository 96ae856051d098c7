#include "program/sources.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "program/tokens.hpp"

namespace texelscope {

namespace {

/// Compilers end a line at a carriage return too.
std::vector<std::string> linesOf(std::string_view text) {
    std::vector<std::string> lines(1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("\r\n")) continue;
        if (text[i] == '\n' || text[i] == '\r') lines.emplace_back();
        else lines.back() += text[i];
    }
    return lines;
}

} // namespace

void Sources::add(const std::string& name, const SourceTexts& edited, const std::set<std::uint32_t>& skipped) {
    const auto [known, isNew] = names_.try_emplace(identityOf(name), name);
    skipped_[known->second].insert(skipped.begin(), skipped.end());
    if (!isNew) return;
    try {
        DecodedText source = edited.contains(name) ? DecodedText{.text = edited.at(name)} : readSource(name, chosen_);
        if (encodingInfo(source.encoding).isCodePage() && !chosen_.of(name)) guessed_[name] = source.encoding;
        lines_[name] = linesOf(source.text);
        texts_[name] = std::move(source.text);
    } catch (const UserError&) {
        lines_[name] = {};
    }
}

std::optional<std::string> Sources::nameOf(const std::filesystem::path& path) const {
    const auto found = names_.find(identityOf(path));
    return found != names_.end() ? std::optional(found->second) : std::nullopt;
}

std::string_view Sources::textAt(const SourceLine& line) const {
    const auto file = lines_.find(line.file);
    if (file == lines_.end() || line.line == 0 || line.line > file->second.size()) return {};
    return file->second[line.line - 1];
}

std::set<std::uint32_t> Sources::skippedLines(const std::string& name) const {
    return skipped_.contains(name) ? skipped_.at(name) : std::set<std::uint32_t>();
}

std::optional<Encoding> Sources::guessedEncoding(const std::string& name) const {
    return guessed_.contains(name) ? std::optional(guessed_.at(name)) : std::nullopt;
}

bool readsInput(const Sources& sources) {
    return std::ranges::any_of(sources.texts(), [](const auto& file) {
        const Tokens tokens(file.second);
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (tokens.isOneOf(i, {"scanf", "cin", "stdin", "getchar", "gets", "STDIN_FILENO"})) return true;
        }
        return false;
    });
}

} // namespace texelscope
