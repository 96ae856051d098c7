#pragma once

#include "compiler/options.hpp"

#include <filesystem>

namespace texelscope::compiler {

/// Where the stand-in headers, the emulator and the system's C++ library lie.
class Toolchain {
public:
    /// Throws UserError if one of them is missing.
    Toolchain();

    [[nodiscard]] const std::string& triple() const { return triple_; }
    [[nodiscard]] const std::filesystem::path& standInHeaders() const { return standInHeaders_; }
    /// In the order of the search.
    [[nodiscard]] const Words& systemFolders(Language language) const {
        return language == Language::C ? cFolders_ : cppFolders_;
    }
    /// Whether a path lies in the system's folders or among the stand-in headers.
    [[nodiscard]] bool holds(std::string_view path) const;

    /// The linker's command line, with the system's start files and libraries.
    [[nodiscard]] Words linkerArguments(const Words& inputs, const std::string& output, bool isLibrary) const;

    static std::string openMpLibrary();

private:
    /// The command that Clang's driver would run.
    [[nodiscard]] Words commandFor(const Words& arguments) const;
    [[nodiscard]] Words foldersFor(const char* language) const;

    std::filesystem::path libraries_;
    std::filesystem::path standInHeaders_;
    std::string triple_ = "x86_64-unknown-linux-gnu";
    Words driverFlags_;
    Words cFolders_;
    Words cppFolders_;
};

} // namespace texelscope::compiler
