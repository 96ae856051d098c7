#include "workspace/program/program_text.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <algorithm>

namespace texelscope {

void ProgramText::open(const std::string& name) { setOriginal(name, readSource(name, chosen_)); }

void ProgramText::addReadByBuild(const SourceTexts& read) {
    for (const auto& [name, text] : read) {
        if (texts_.contains(name)) continue;
        // A file that has changed since the build is found by `findChanges`.
        const std::optional<DecodedText> now = contentOnDisk(name);
        setOriginal(name, now && now->text == text ? *now : DecodedText{text, Encoding::Utf8, text});
    }
}

void ProgramText::setOriginal(const std::string& name, const DecodedText& original) {
    texts_[name] = original.text;
    saved_[name] = {original};
}

void ProgramText::addUnsaved(const std::string& name, std::string text) { texts_[name] = std::move(text); }

bool ProgramText::isModified(const std::string& name) const {
    return !hasFile(name) || original(name).text != texts_.at(name) || original(name).encoding != encodingOf(name);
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
        return hasFile(name) || !fromLesson_.contains(name) || fromLesson_.at(name) != texts_.at(name);
    });
}

void ProgramText::set(const SourceTexts& texts) {
    for (const auto& [name, text] : texts) {
        if (texts_.contains(name)) texts_[name] = text;
    }
}

Encoding ProgramText::encodingOf(const std::string& name) const {
    if (wanted_.contains(name)) return wanted_.at(name);
    return hasFile(name) ? original(name).encoding : Encoding::Utf8;
}

std::string ProgramText::readAgainAs(const std::string& name, Encoding encoding) {
    DecodedText& content = saved_.at(name).content;
    // What was typed or pasted, and is beyond the old encoding, is right as it stands.
    const std::string edited = encodeText(texts_.at(name), content.encoding, content,
                                          [&](std::string_view typed) { return encodeText(typed, encoding); });
    content = decodeText(content.bytes, encoding);
    wanted_.erase(name);
    chosen_.choose(name, encoding);
    return decodeText(edited, encoding).text;
}

ChosenEncodings ProgramText::settledEncodings() const {
    ChosenEncodings settled = chosen_;
    for (const auto& [name, saved] : saved_) {
        if (encodingInfo(saved.content.encoding).isCodePage()) settled.choose(name, saved.content.encoding);
    }
    return settled;
}

std::optional<DecodedText> ProgramText::contentOnDisk(const std::string& name) const {
    try {
        return readSource(name, settledEncodings());
    } catch (const UserError&) {
        return std::nullopt;
    }
}

bool ProgramText::changedOnDisk(const std::string& name) const {
    return holdsOtherContent(name, knowsOriginal(name) ? original(name).bytes : "");
}

std::string ProgramText::bytesOf(const std::string& name) const {
    return encodeText(texts_.at(name), encodingOf(name), hasFile(name) ? original(name) : DecodedText());
}

void ProgramText::saveAs(const std::string& name, const std::string& target) {
    const Encoding encoding = encodingOf(name);
    std::string bytes = bytesOf(name);
    writeFileAtomically(target, bytes);
    // A file that would now be guessed otherwise must still open as it was written.
    if (encodingInfo(encoding).isCodePage() && decodeText(bytes, chosen_.of(target)).encoding != encoding)
        chosen_.choose(target, encoding);
    if (target != name || !hasFile(name)) return;
    saved_[name] = {{std::move(bytes), encoding, texts_.at(name)}};
    wanted_.erase(name);
}

DecodedFiles ProgramText::findChanges() {
    DecodedFiles changes;
    for (auto& [name, saved] : saved_) {
        std::error_code error;
        const auto written = std::filesystem::last_write_time(name, error);
        if (error || std::exchange(saved.seen, written) != written || std::exchange(saved.handled, written) == written)
            continue;
        if (std::optional<DecodedText> now = contentOnDisk(name); now && now->bytes != saved.content.bytes)
            changes[name] = std::move(*now);
    }
    return changes;
}

SourceTexts ProgramText::acceptChanges(const DecodedFiles& changes) {
    SourceTexts texts;
    for (const auto& [name, content] : changes) {
        if (!hasFile(name)) continue;
        saved_[name] = {content};
        wanted_.erase(name);
        texts[name] = content.text;
    }
    return texts;
}

} // namespace texelscope
