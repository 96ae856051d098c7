#pragma once

#include "cli/streams.hpp"
#include "engine/engine.hpp"
#include "engine/verification.hpp"
#include "program/check.hpp"

namespace texelscope {

// Each command returns the process's exit code, or throws UserError, which gives `unusable`.

constexpr int exitClean = 0;
constexpr int exitFaults = 1;
constexpr int exitUnusable = 2;

struct RunOptions {
    std::vector<std::string> files;
    BackendChoice backend = BackendChoice::Auto;
    bool json = false;
    bool allowCode = false;
    std::string samplesFile;
};
int runCommand(const RunOptions& options);

/// Each of `choices` is written ID or ID=N.
int fixCommand(const std::string& file, const std::filesystem::path& output, const std::vector<std::string>& choices);
int exportCommand(const std::string& file, const std::filesystem::path& output);
int presetsCommand();
int lessonsCommand();
int bundleCommand(const std::string& lesson, const std::filesystem::path& output);
int handoutCommand(const std::string& lesson, const std::filesystem::path& output, bool allowCode);
/// An empty `id` lists them all.
int explainCommand(const std::string& id, bool json);
int verifyCommand(VerifyOptions options, const std::filesystem::path& folder, const std::filesystem::path& recordTo);

struct CheckCommand {
    CheckOptions check;
    std::filesystem::path folder;
    bool json = false;
    bool allNotes = false;
    BackendChoice backend = BackendChoice::Cpu;
    bool allowsFaults = false;
    bool failsOnWarning = false;
    bool failsOnFailure = false; ///< of the program itself
    std::filesystem::path sarifFile;
};
int checkCommand(const CheckCommand& options);

struct FixProgramCommand {
    CheckOptions check;
    std::filesystem::path output;
    std::vector<std::string> skipped;
    std::vector<std::string> choices;
    bool allowsWrites = false;
};
int fixProgramCommand(const FixProgramCommand& command);

/// Its last three texts are as the person wrote them.
struct DebugCommand {
    CheckOptions check;
    std::uint32_t launch = 0; ///< 0 for the last
    bool json = false;
    bool allowsWrites = false;
    std::string thread;
    std::string element;
    std::string steps;
};
int debugCommand(const DebugCommand& command);

struct CaptureCommand {
    std::filesystem::path folder;
    std::vector<std::string> program;
    bool json = false;
    std::size_t maxMebibytes = 1024;
    std::size_t launch = 0;
};
int captureCommand(const CaptureCommand& options);

} // namespace texelscope
