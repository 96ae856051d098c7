#pragma once

#include "formats/lessons/lesson.hpp"
#include "workspace/program/program_setup.hpp"

#include <filesystem>

namespace texelscope {

/// A file as it was when its edits began.
struct EditedFile {
    std::string bytes;
    Encoding readAs = Encoding::Utf8;
    bool operator==(const EditedFile&) const = default;
};

/// A program with edits that no file has.
struct UnsavedProgram {
    ProgramSetup setup;                          ///< with the edits in `build.edited`
    std::vector<std::string> withFiles;          ///< those of the edited texts that have a file to go back to
    std::map<std::string, EditedFile> originals; ///< of those. An earlier release kept none
    std::map<std::string, Encoding> savedIn;     ///< for each edited text
    bool operator==(const UnsavedProgram&) const = default;
};

/// The steps that the unsaved scenario and program belong to, from 0.
struct LessonPlace {
    std::size_t openStep = 0;
    std::optional<std::size_t> programsStep; ///< where the program is a step's copy
    bool operator==(const LessonPlace&) const = default;
};

/// What closing the window would ask about.
struct UnsavedWork {
    std::optional<Scenario> scenario;
    std::filesystem::path path; ///< the scenario's own file, if it has one
    std::optional<Lesson> lesson;
    std::string fileText; ///< what that file held when it was opened
    std::optional<UnsavedProgram> program;
    std::filesystem::path lessonPath; ///< as `path` and `fileText` are for the scenario
    std::string lessonText;
    std::optional<LessonPlace> lessonPlace; ///< an earlier release kept none
    bool operator==(const UnsavedWork&) const = default;
};

/// Keeps unsaved work on disk while the window is open. The folder stays locked, so one that is found unlocked
/// was left by a process that died. It has its own copy of the data, whose files may change or go.
class Recovery {
public:
    Recovery() = default;
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    /// Replaces what was kept before.
    void keep(const UnsavedWork& work);
    void clear();

private:
    using Copies = std::vector<std::pair<Buffer, std::filesystem::path>>;

    void makeFolder();
    /// Points the scenario at a copy of its values in the folder, if it needs one, and adds that to `used`.
    void copyData(Scenario& scenario, Copies& used) const;

    std::filesystem::path folder_;
    int lock_ = -1;
    Copies copies_; ///< so that an edit does not write the same values again
};

std::vector<std::filesystem::path> abandonedWork();
/// Such as "a lesson, and changes to a.toml". It reads none of the data.
std::string describeWork(const std::filesystem::path& folder);
UnsavedWork recoverWork(const std::filesystem::path& folder);
void discardWork(const std::filesystem::path& folder);

} // namespace texelscope
