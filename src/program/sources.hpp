#pragma once

#include "trace/trace.hpp"

#include <filesystem>
#include <map>

namespace texelscope {

/// The user's files, by the names that findings give them.
class Sources {
public:
    /// A file that cannot be read, as after a #line, has no text.
    void add(const std::string& name);

    /// Its name here, whichever way the path is spelled. Empty for a file that is not the user's.
    [[nodiscard]] std::optional<std::string> nameOf(const std::filesystem::path& path) const;
    /// Empty where there is no such line.
    [[nodiscard]] std::string_view textAt(const SourceLine& line) const;
    [[nodiscard]] const std::map<std::string, std::vector<std::string>>& files() const { return lines_; }

private:
    std::map<std::string, std::vector<std::string>> lines_;
    std::map<std::filesystem::path, std::string> names_;
};

/// The most that one source file may hold.
constexpr std::size_t mostSourceBytes = std::size_t{64} << 20;

/// A note at each file's first test of `__CUDA_ARCH__`.
std::vector<ProgramFinding> noteArchitectureTests(const Sources& sources);

/// Whether the nearest directive above the line tests `__CUDA_ARCH__`.
bool isUnderArchitectureTest(const Sources& sources, SourceLine line);

} // namespace texelscope
