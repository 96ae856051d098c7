#include "program/toolchain.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <thread>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

constexpr int oldestGcc = 11;
constexpr int oldestClang = 14;

void add(Command& command, const Command& more) { command.insert(command.end(), more.begin(), more.end()); }

fs::path findRuntime() {
    if (const auto path = installedFile("libtexelscope-runtime.so")) return *path;
    refuse(
        "libtexelscope-runtime.so is not beside this program, so it cannot run source code; install Texelscope again");
}

bool isOnPath(std::string_view name) {
    const char* path = std::getenv("PATH");
    return std::ranges::any_of(split(path != nullptr ? path : "", ':'), [&](std::string_view folder) {
        return ::access((fs::path(folder) / name).c_str(), X_OK) == 0;
    });
}

Command findCompiler() {
    if (const char* named = std::getenv("CXX"); named != nullptr && !trimmed(named).empty()) {
        if (fs::exists(named)) return {named};
        Command words;
        for (const std::string_view word : split(named, ' ')) {
            if (!word.empty()) words.emplace_back(word);
        }
        return words;
    }
    if (fs::exists(TEXELSCOPE_OWN_COMPILER)) return {TEXELSCOPE_OWN_COMPILER};
    for (const char* name : {"g++", "clang++"}) {
        if (isOnPath(name)) return {name};
    }
    refuse("check needs a C++ compiler, and found neither g++ nor clang++. Install one, as with `sudo apt install "
           "g++`, or name it in CXX");
}

/// The runtime needs a C++ library at least as new as this program's, and the compiler's own may be older.
fs::path ownLibraryFolder() {
    Dl_info library{};
    ::dladdr(reinterpret_cast<const void*>(&std::terminate), &library);
    return fs::path(library.dli_fname).parent_path();
}

fs::path cacheFolder() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    if (cache != nullptr && *cache != 0) return fs::path(cache) / "texelscope";
    return home != nullptr ? fs::path(home) / ".cache/texelscope" : fs::path();
}

/// Each takes about 20 MiB, and a new compiler or release leaves the old ones behind.
void dropOldPrecompiled(const fs::path& folder) {
    constexpr std::size_t kept = 4;
    std::error_code ignored;
    std::vector<std::pair<fs::file_time_type, fs::path>> all;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        all.emplace_back(entry.last_write_time(ignored), entry.path());
    std::ranges::sort(all, std::greater());
    for (std::size_t i = kept; i < all.size(); ++i) fs::remove_all(all[i].second, ignored);
}

} // namespace

Toolchain::Toolchain(std::string standard, const RunLimits& limits)
    : driver_(findCompiler()), standard_(std::move(standard)), limits_(limits), runtime_(findRuntime()),
      headers_(fs::weakly_canonical(runtime_.parent_path() / "include")), prelude_(headers_ / "texelscope/prelude.h") {
    // A short limit is meant for the program.
    limits_.seconds = std::max(limits.seconds, RunLimits().seconds);
    limits_.memoryMebibytes = std::max(limits.memoryMebibytes, RunLimits().memoryMebibytes);
    limits_.outputMebibytes = RunLimits().outputMebibytes;
    identify();
}

void Toolchain::identify() {
    Command ask = driver_;
    add(ask, {"-x", "c++", "-E", "-dM", "/dev/null"});
    identity_ = run(ask).output;
    const auto numberOf = [&](std::string_view macro) {
        const std::string definition = fmt::format("#define {} ", macro);
        const std::size_t at = identity_.find(definition);
        return at == std::string::npos ? 0 : std::atoi(&identity_[at + definition.size()]);
    };
    isClang_ = numberOf("__clang_major__") != 0;
    version_ = numberOf(isClang_ ? "__clang_major__" : "__GNUC__");
    if (version_ < (isClang_ ? oldestClang : oldestGcc)) {
        refuse("check needs g++ {} or clang++ {} or later, and {} is {}. Name another in CXX", oldestGcc, oldestClang,
               driver_.back(), version_ == 0 ? "neither" : fmt::format("version {}", version_));
    }
}

std::string Toolchain::deviceAttribute() {
    return __builtin_cpu_supports("fma") ? "__attribute__((target(\"fma\")))" : "";
}

std::string Toolchain::lambdaSpecifiers() const {
    return isClang_ ? deviceAttribute() + " mutable" : "mutable " + deviceAttribute();
}

Command Toolchain::withSharedFlags(Language language) const {
    Command command = driver_;
    if (language != Language::C) add(command, {"-std=gnu++" + standard_, "-Wno-narrowing"});
    add(command, {"-O1", "-g1", "-Wuninitialized", "-pipe", "-pthread", "-fno-pie", "-fno-strict-aliasing", "-fwrapv",
                  "-ffp-contract=fast", "-fno-math-errno"});
    // Each line must keep a return address of its own, and each of these calls must stay a call.
    add(command, {"-fno-optimize-sibling-calls", "-fno-builtin-printf", "-fno-builtin-memcpy", "-fno-builtin-memmove",
                  "-fno-builtin-memset"});
    add(command, {"-fstack-clash-protection", "-fsanitize=thread"});
    if (language == Language::Cuda) add(command, {"-fsanitize=alignment,float-cast-overflow"});
    // Shows what was never initialized, and makes it the same in every run.
    if (isClang_ || version_ >= 12) add(command, {"-ftrivial-auto-var-init=pattern"});
    if (isClang_) {
        add(command, {"-gdwarf-4", "-ferror-limit=20", "-fno-caret-diagnostics", "-fno-color-diagnostics",
                      "-Wno-register", "-mllvm", "-tsan-instrument-func-entry-exit=0", "-mllvm",
                      "-tsan-distinguish-volatile=1", "-mllvm", "-tsan-instrument-read-before-write=1"});
    } else {
        // Lanes are brought together by the order of their code, so that must be the source's.
        add(command, {"-fmax-errors=20", "-fdiagnostics-plain-output", "-ftrack-macro-expansion=0",
                      "-fexpensive-optimizations", "-fno-reorder-blocks", "-fno-thread-jumps",
                      "--param=tsan-instrument-func-entry-exit=0", "--param=tsan-distinguish-volatile=1"});
    }
    return command;
}

Command Toolchain::headerFlags(Language language) const {
    // Before the user's folders, one of which may be a real toolkit's.
    Command flags{"-I" + headers_.string(), "-U_FORTIFY_SOURCE"};
    if (language == Language::Cuda)
        add(flags, {"-D__CUDACC__", "-D__CUDA_ARCH__=900", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0",
                    "-DTEXELSCOPE_DEVICE_CODE=" + deviceAttribute()});
    return flags;
}

Command Toolchain::preprocessor(Language language) const {
    Command command = withSharedFlags(language);
    add(command, headerFlags(language));
    add(command, {"-E", "-x", language == Language::C ? "c" : "c++"});
    if (language == Language::Cuda) add(command, {"-include", prelude_.string()});
    if (language == Language::Cuda && !isClang_) add(command, {"-fpch-preprocess"});
    return command;
}

Command Toolchain::compiler(Language language) const {
    Command command = withSharedFlags(language);
    add(command, {"-c", "-x", language == Language::C ? "cpp-output" : "c++-cpp-output"});
    return command;
}

Command Toolchain::linker(const std::vector<fs::path>& objects, const fs::path& program) const {
    Command command = driver_;
    add(command, {"-no-pie", "-pthread", "-o", program.string()});
    for (const fs::path& object : objects) command.push_back(object.string());
    add(command, {"-Wl,--no-as-needed", runtime_.string(),
                  "-Wl,--unresolved-symbols=ignore-in-shared-libs,--disable-new-dtags"});
    for (const fs::path& folder : {runtime_.parent_path(), ownLibraryFolder()})
        add(command, {"-Xlinker", "-rpath", "-Xlinker", folder.string()});
    for (const char* name : {"malloc", "calloc", "_Znwm", "_Znam", "memcpy", "memmove", "memset", "printf",
                             "__assert_fail", "_exit", "_Exit", "clock", "time", "gettimeofday", "clock_gettime",
                             "timespec_get", "_ZNSt6chrono3_V212steady_clock3nowEv",
                             "_ZNSt6chrono3_V212system_clock3nowEv", "_ZNSt13random_device9_M_getvalEv"})
        command.push_back(fmt::format("-Wl,--wrap={}", name));
    return command;
}

RunEnd Toolchain::run(const Command& command) const {
    const FileDescriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    RunEnd end = runSupervised(
        command, {.environment = {"LC_ALL=C"}, .inputDescriptor = nothing.number(), .ownGroup = true}, limits_);
    if (end.stopped == StopReason::Time)
        refuse("the compiler took over {} s; raise --max-seconds if that is expected", limits_.seconds);
    if (limits_.stop.stop_requested()) throw Cancelled();
    return end;
}

void Toolchain::precompile() {
    // Clang cannot go on from preprocessed text that names a precompiled header.
    if (isClang_ || cacheFolder().empty()) return;
    Command command = withSharedFlags(Language::Cuda);
    add(command, headerFlags(Language::Cuda));
    std::size_t key = std::hash<std::string>()(fmt::format("{}{}", command, identity_));
    for (const auto& header : fs::recursive_directory_iterator(headers_)) {
        if (header.is_regular_file()) key += std::hash<std::string>()(readFile(header.path(), limits::mebibyte));
    }
    const fs::path folder = cacheFolder() / "precompiled" / fmt::format("{:016x}", key);
    const fs::path stub = folder / "prelude.h";
    const fs::path precompiled = folder / "prelude.h.gch";
    std::error_code failure;
    if (!fs::exists(precompiled, failure)) {
        // Without a cache that can be written, each run only takes longer.
        fs::create_directories(folder, failure);
        if (failure || ::access(folder.c_str(), W_OK) != 0) return;
        writeFileAtomically(stub, "#include <texelscope/prelude.h>\n");
        const fs::path draft =
            folder / fmt::format("draft-{}-{}", ::getpid(), std::hash<std::thread::id>()(std::this_thread::get_id()));
        add(command, {"-x", "c++-header", stub.string(), "-o", draft.string()});
        if (run(command).process.exitCode != 0) return;
        fs::rename(draft, precompiled, failure);
        dropOldPrecompiled(folder.parent_path());
    }
    prelude_ = stub;
}

} // namespace texelscope
