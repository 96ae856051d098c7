#include "workspace/program_text.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace texelscope {

namespace {

std::optional<std::string> textOnDisk(const std::string& name) {
    try {
        return toUtf8(readFile(name, mostSourceBytes));
    } catch (const UserError&) {
        return std::nullopt;
    }
}

} // namespace

void ProgramText::learn(const SourceTexts& read) {
    for (const auto& [name, text] : read) {
        if (texts_.try_emplace(name, text).second) saved_[name] = {text};
    }
}

void ProgramText::addUnsaved(const std::string& name, std::string text) { texts_[name] = std::move(text); }

bool ProgramText::isModified(const std::string& name) const {
    return !hasFile(name) || saved_.at(name).text != texts_.at(name);
}

std::vector<std::string> ProgramText::modifiedFiles() const {
    std::vector<std::string> names;
    for (const auto& [name, text] : texts_) {
        if (isModified(name)) names.push_back(name);
    }
    return names;
}

bool ProgramText::hasWorkToLose() const {
    return std::ranges::any_of(modifiedFiles(), [&](const std::string& name) {
        return hasFile(name) || !given_.contains(name) || given_.at(name) != texts_.at(name);
    });
}

void ProgramText::set(const SourceTexts& texts) {
    for (const auto& [name, text] : texts) {
        if (texts_.contains(name)) texts_[name] = text;
    }
}

bool ProgramText::changedOnDisk(const std::string& name) const {
    const std::optional<std::string> now = textOnDisk(name);
    return now && now != saved_.at(name).text;
}

void ProgramText::save(const std::string& name) {
    writeFileAtomically(name, asSavedIn(name, texts_.at(name)));
    saved_[name].text = texts_.at(name);
}

SourceTexts ProgramText::takeChanges() {
    SourceTexts changes;
    for (auto& [name, saved] : saved_) {
        std::error_code error;
        const auto written = std::filesystem::last_write_time(name, error);
        if (error || std::exchange(saved.seen, written) != written || std::exchange(saved.handled, written) == written)
            continue;
        if (const std::optional<std::string> now = textOnDisk(name); now && now != saved.text)
            changes[name] = saved.text = *now;
    }
    return changes;
}

std::uint32_t lineAfterEdits(std::string_view before, std::string_view now, std::uint32_t line) {
    if (before == now) return line;
    const std::vector<std::string_view> old = split(before, '\n');
    const std::vector<std::string_view> current = split(now, '\n');
    const auto sameAtStart = std::ranges::mismatch(old, current).in1 - old.begin();
    const auto sameAtEnd =
        std::ranges::mismatch(old.rbegin(), old.rend(), current.rbegin(), current.rend()).in1 - old.rbegin();
    if (line <= sameAtStart) return line;
    const std::ptrdiff_t moved = line + std::ssize(current) - std::ssize(old);
    return line > std::ssize(old) - sameAtEnd && moved > sameAtStart ? static_cast<std::uint32_t>(moved) : 0;
}

} // namespace texelscope
