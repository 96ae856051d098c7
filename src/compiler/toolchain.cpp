#include "compiler/toolchain.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <clang/Basic/Diagnostic.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <dlfcn.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <map>

namespace texelscope::compiler {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view runtimeName = "libtexelscope-runtime.so";

/// The emulator needs a C++ library at least as new as this program's, and the system's may be older.
fs::path ownCppLibraryFolder() {
    Dl_info library{};
    ::dladdr(reinterpret_cast<const void*>(&std::terminate), &library);
    return fs::path(library.dli_fname).parent_path();
}

/// Clang takes the newest GCC, though on Ubuntu that one often lacks C++. Empty where none lies in the usual place.
fs::path newestGccWithCpp() {
    std::map<int, fs::path> byVersion;
    std::error_code ignored;
    for (const auto& target : fs::directory_iterator("/usr/lib/gcc", ignored)) {
        if (!target.path().filename().string().starts_with("x86_64")) continue;
        for (const auto& version : fs::directory_iterator(target, ignored)) {
            const fs::path name = version.path().filename();
            if (fs::exists(version.path() / "crtbegin.o", ignored) &&
                fs::exists("/usr/include/c++" / name / "cmath", ignored))
                byVersion[static_cast<int>(std::strtol(name.c_str(), nullptr, 10))] = version;
        }
    }
    return byVersion.empty() ? fs::path() : byVersion.rbegin()->second;
}

} // namespace

Toolchain::Toolchain()
    : libraries_(executablePath().parent_path()), standInHeaders_(fs::weakly_canonical(libraries_ / "include")) {
    for (const fs::path& part : {libraries_ / runtimeName, standInHeaders_, libraries_ / "clang"}) {
        if (!fs::exists(part)) refuse("{} is missing; install Texelscope again", part.string());
    }
    driverFlags_ = {"--no-default-config", "--sysroot=/", "-resource-dir", (libraries_ / "clang").string()};
    // A build in a conda environment has that one's C++ library. A package has none, and takes the system's.
    if (const std::string environment = TEXELSCOPE_CONDA_PREFIX; !environment.empty() && fs::exists(environment)) {
        triple_ = "x86_64-conda-linux-gnu";
        driverFlags_.push_back("--gcc-toolchain=" + environment);
        // The person's other libraries go with the system's C library, where that has its headers.
        if (!fs::exists("/usr/include/stdio.h"))
            driverFlags_.push_back(fmt::format("--sysroot={}/{}/sysroot", environment, triple_));
    } else if (const fs::path gcc = newestGccWithCpp(); !gcc.empty()) {
        driverFlags_.push_back("--gcc-install-dir=" + gcc.string());
    }
    cFolders_ = foldersFor("c");
    cppFolders_ = foldersFor("c++");
    if (std::ranges::none_of(cppFolders_, [](const fs::path& folder) { return fs::exists(folder / "cmath"); }))
        refuse(
            "compiling a program needs the system's C++ library with its headers, and none was found. Install g++, as "
            "with `sudo apt install g++`");
}

std::string Toolchain::openMpLibrary() { return ownCppLibraryFolder() / "libomp.so"; }

Words Toolchain::commandFor(const Words& arguments) const {
    std::vector<const char*> words{"clang++", "--driver-mode=g++"};
    for (const std::string& word : driverFlags_) words.push_back(word.c_str());
    for (const std::string& word : arguments) words.push_back(word.c_str());
    clang::DiagnosticOptions options;
    clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, options, new clang::IgnoringDiagConsumer);
    clang::driver::Driver driver(executablePath().string(), triple_, diagnostics);
    driver.setCheckInputsExist(false);
    const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(words));
    if (!compilation || compilation->getJobs().empty()) refuse("there is nothing to link");
    const auto& found = compilation->getJobs().begin()->getArguments();
    return {found.begin(), found.end()};
}

Words Toolchain::foldersFor(const char* language) const {
    const Words command = commandFor({"-fsyntax-only", "-x", language, "-"});
    Words folders;
    const auto add = [&](const fs::path& folder) {
        std::error_code failure;
        const std::string plain = fs::canonical(folder, failure).string();
        if (!failure && std::ranges::count(folders, plain) == 0) folders.push_back(plain);
    };
    for (std::size_t i = 1; i < command.size(); ++i) {
        if (command[i - 1].starts_with("-internal-") && command[i - 1].ends_with("isystem")) add(command[i]);
    }
    add(standInHeaders_ / "fallbacks");
    return folders;
}

bool Toolchain::holds(std::string_view path) const {
    const auto isUnder = [&](std::string_view folder) {
        return path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
    };
    return isUnder(standInHeaders_.native()) || std::ranges::any_of(cppFolders_, isUnder);
}

Words Toolchain::linkerArguments(const Words& inputs, const std::string& output, bool isLibrary) const {
    // The emulator tells the host's memory by its address, which is fixed only without -pie.
    Words arguments{isLibrary ? "-shared" : "-no-pie", "-pthread", "-o", output};
    append(arguments, inputs);
    append(arguments, {(libraries_ / runtimeName).string(), "-ldl", "-lrt",
                       "-Wl,--allow-shlib-undefined,--disable-new-dtags,--no-mmap-output-file,--threads=1"});
    for (const fs::path& folder : {libraries_, ownCppLibraryFolder()})
        append(arguments, {"-Xlinker", "-rpath", "-Xlinker", folder.string()});
    return commandFor(arguments);
}

} // namespace texelscope::compiler
