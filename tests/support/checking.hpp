#pragma once

#include "program/check.hpp"
#include "program/scratch_run.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

/// Source files in a folder of their own.
class ProgramFolder {
public:
    /// Returns the file's path.
    std::string add(const std::string& name, std::string_view text) const;
    [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
    /// Every file's bytes, by its path in the folder.
    [[nodiscard]] std::map<std::string, std::string> contents() const;

private:
    TemporaryFolder folder_;
};

CheckResult checkSource(std::string_view source, CheckOptions options = {});

/// One of the programs in assets/programs.
std::string exampleProgram(std::string_view name);

/// Throws if `old` is not in the text.
std::string withReplaced(std::string text, std::string_view old, std::string_view replacement);

/// "line id" for each error and warning that is no symptom, sorted.
std::vector<std::string> faultsOf(const CheckResult& result);

/// The same for the lines that end in a comment such as `// finds: shared-race`.
std::vector<std::string> markedFaults(std::string_view source);

/// The first with this id. Throws if there is none.
const Finding& findingOf(const CheckResult& result, std::string_view id);

/// Runs `work` on a thread that, with all that it starts, is refused new namespaces, as in a container.
void withoutNamespaces(const std::function<void()>& work);

} // namespace texelscope::test

#define SKIP_WITHOUT_SCRATCH_LAYER()                                                                                   \
    if (const std::string why = whyNoScratchLayer(); !why.empty()) GTEST_SKIP() << "needs a scratch layer: " << why

#ifdef __SANITIZE_ADDRESS__
#define SKIP_WITHOUT_RUNTIME() GTEST_SKIP() << "a program cannot load a sanitized runtime"
#else
#define SKIP_WITHOUT_RUNTIME() static_cast<void>(0)
#endif
