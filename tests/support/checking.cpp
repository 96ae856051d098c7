#include "support/checking.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fstream>
#include <future>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace texelscope::test {

std::string ProgramFolder::add(const std::string& name, std::string_view text) const {
    const std::filesystem::path file = path() / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file.string();
}

std::map<std::string, std::string> ProgramFolder::contents() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(path()).string()] = readFile(entry.path(), limits::mebibyte);
    }
    return files;
}

void withoutNamespaces(const std::function<void()>& work) {
    const auto filtered = [&] {
        std::array rules{sock_filter{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                         sock_filter{BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_unshare},
                         sock_filter{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EPERM},
                         sock_filter{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}};
        const sock_fprog filter{rules.size(), rules.data()};
        ASSERT_EQ(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
        ASSERT_EQ(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
        work();
    };
    std::async(std::launch::async, filtered).get();
}

CheckResult checkSource(std::string_view source, CheckOptions options) {
    const ProgramFolder folder;
    options.build.files = {folder.add("main.cu", source)};
    return checkProgram(options);
}

std::string exampleProgram(std::string_view name) {
    return readFile(sourceRoot() / "assets/programs" / fmt::format("{}.cu", name), limits::mebibyte);
}

std::string withReplaced(std::string text, std::string_view old, std::string_view replacement) {
    return text.replace(text.find(old), old.size(), replacement);
}

std::vector<std::string> faultsOf(const CheckResult& result) {
    std::vector<std::string> faults;
    for (const Finding& finding : result.findings) {
        if (finding.isFault() && !finding.cause)
            faults.push_back(fmt::format("{} {}", finding.place.line().line, keyOf(finding.id)));
    }
    std::ranges::sort(faults);
    return faults;
}

std::vector<std::string> markedFaults(std::string_view source) {
    constexpr std::string_view mark = "// finds: ";
    std::vector<std::string> faults;
    std::size_t number = 0;
    for (const std::string_view line : split(source, '\n')) {
        ++number;
        const std::size_t at = line.find(mark);
        if (at == std::string_view::npos) continue;
        for (const std::string_view id : split(line.substr(at + mark.size()), ' '))
            faults.push_back(fmt::format("{} {}", number, id));
    }
    std::ranges::sort(faults);
    return faults;
}

const Finding& findingOf(const CheckResult& result, std::string_view id) {
    const auto found = std::ranges::find(result.findings, id, [](const Finding& finding) { return keyOf(finding.id); });
    if (found == result.findings.end()) throw std::runtime_error(fmt::format("no finding is {}", id));
    return *found;
}

} // namespace texelscope::test
