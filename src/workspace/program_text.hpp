#pragma once

#include "program/sources.hpp"

namespace texelscope {

/// A program's files as they are being edited, beside what is on the disk.
class ProgramText {
public:
    /// Takes in the files that a build has read, unless they are known.
    void learn(const SourceTexts& read);
    /// For text that has no file yet.
    void addUnsaved(const std::string& name, std::string text);

    [[nodiscard]] const SourceTexts& texts() const { return texts_; }
    [[nodiscard]] bool hasFile(const std::string& name) const { return saved_.contains(name); }
    [[nodiscard]] bool isModified(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> modifiedFiles() const;

    /// The texts that have no file came from a lesson, so nothing is lost with them until they are edited.
    void takeAsGiven() { given_ = texts_; }
    [[nodiscard]] bool hasWorkToLose() const;

    /// Files that it does not name stay as they are.
    void set(const SourceTexts& texts);

    /// Whether someone else has changed the file since it was read or saved here.
    [[nodiscard]] bool changedOnDisk(const std::string& name) const;
    /// Keeps the file's byte order mark. Throws UserError if it cannot be written.
    void save(const std::string& name);

    /// The files that have been saved elsewhere since the last call, with their new text. A change must hold for two
    /// calls, since an editor that is saving leaves half a file for a moment.
    SourceTexts takeChanges();

private:
    struct Saved {
        std::string text;
        std::filesystem::file_time_type handled;
        std::filesystem::file_time_type seen;
    };

    SourceTexts texts_;
    SourceTexts given_;
    std::map<std::string, Saved> saved_;
};

/// Where a line of `before` is in `now`, going by what the two have in common at their ends. 0 for an edited line.
std::uint32_t lineAfterEdits(std::string_view before, std::string_view now, std::uint32_t line);

} // namespace texelscope
