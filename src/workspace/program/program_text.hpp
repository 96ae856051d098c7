#pragma once

#include "program/sources.hpp"

namespace texelscope {

/// Files as they were read, by name.
using DecodedFiles = std::map<std::string, DecodedText>;

/// A program's files as they are being edited, beside what is on the disk.
class ProgramText {
public:
    ProgramText() = default;
    explicit ProgramText(ChosenEncodings chosen) : chosen_(std::move(chosen)) {}

    /// Throws UserError if the file cannot be read.
    void open(const std::string& name);
    /// Takes in the files that a build has read, unless they are known.
    void addReadByBuild(const SourceTexts& read);
    /// For text that has no file yet.
    void addUnsaved(const std::string& name, std::string text);
    /// For edits that began on `original`, whatever the file holds now.
    void setOriginal(const std::string& name, const DecodedText& original);
    /// For edits that may have begun on something else than `original`, so that saving must ask.
    void markOriginalUncertain(const std::string& name) { saved_.at(name).isCertain = false; }
    [[nodiscard]] bool knowsOriginal(const std::string& name) const { return saved_.at(name).isCertain; }

    [[nodiscard]] const SourceTexts& texts() const { return texts_; }
    [[nodiscard]] bool hasFile(const std::string& name) const { return saved_.contains(name); }
    /// What its file held when it was last read or saved here.
    [[nodiscard]] const DecodedText& original(const std::string& name) const { return saved_.at(name).content; }
    [[nodiscard]] bool isModified(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> modifiedFiles() const;

    /// The texts that have no file came from a lesson, so nothing is lost with them until they are edited.
    void markAsFromLesson() { fromLesson_ = texts_; }
    [[nodiscard]] bool hasWorkToLose() const;

    /// Files that it does not name stay as they are.
    void set(const SourceTexts& texts);

    /// The one that it is to be saved in.
    [[nodiscard]] Encoding encodingOf(const std::string& name) const;
    void setEncoding(const std::string& name, Encoding encoding) { wanted_[name] = encoding; }
    /// Takes the file's bytes to be in another encoding. Returns its text, with the edits, as it reads then.
    std::string readAgainAs(const std::string& name, Encoding encoding);
    [[nodiscard]] const ChosenEncodings& chosenEncodings() const { return chosen_; }
    /// Those, and the guesses made so far, so that a file reads the same for as long as it is open.
    [[nodiscard]] ChosenEncodings settledEncodings() const;

    /// Whether someone else has changed the file since it was read or saved here.
    [[nodiscard]] bool changedOnDisk(const std::string& name) const;
    /// What saving would write. Throws UnheldCharacter.
    [[nodiscard]] std::string bytesOf(const std::string& name) const;
    /// Throws UserError if it cannot be written.
    void save(const std::string& name) { saveAs(name, name); }
    /// Under another name, the text stays unsaved.
    void saveAs(const std::string& name, const std::string& target);

    /// The files that have been saved elsewhere since the last call. A change must hold for two calls, since an editor
    /// that is saving leaves half a file for a moment.
    DecodedFiles findChanges();
    /// Takes these as what the files hold. Until then, saving would ask. Returns their texts.
    SourceTexts acceptChanges(const DecodedFiles& changes);

private:
    struct Saved {
        DecodedText content;
        bool isCertain = true;
        std::filesystem::file_time_type handled;
        std::filesystem::file_time_type seen;
    };

    [[nodiscard]] std::optional<DecodedText> contentOnDisk(const std::string& name) const;

    SourceTexts texts_;
    SourceTexts fromLesson_;
    std::map<std::string, Saved> saved_;
    std::map<std::string, Encoding> wanted_; ///< for the next save
    ChosenEncodings chosen_;
};

} // namespace texelscope
