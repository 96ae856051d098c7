#include "compiler/options.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "compiler/protocol.hpp"

#include <filesystem>
#include <functional>

namespace texelscope::compiler {

namespace {

struct Parsed : Options {
    std::optional<Language> language; ///< from -x
    Words files;
};

enum class Takes : std::uint8_t { Nothing, Value, List };

struct Flag {
    std::string_view names; ///< with spaces between
    Takes takes;
    void (*apply)(Parsed& options, const std::string& value) = nullptr; ///< null for one that changes no result
};

std::optional<Language> languageCalled(std::string_view name) {
    if (name == "cu") return Language::Cuda;
    if (name == "c") return Language::C;
    if (name == "c++" || name == "cpp" || name == "cc" || name == "cxx") return Language::Cpp;
    return std::nullopt;
}

void setLanguage(Parsed& options, const std::string& name) {
    options.language = languageCalled(name);
    if (!options.language) refuse("-x {}: the language must be cu, c++ or c", name);
}

void setStandard(Parsed& options, const std::string& name) {
    options.standard = name.substr(name.rfind('+') + 1);
    // The stand-in headers need C++17, which takes older code too.
    if (options.standard == "03" || options.standard == "11" || options.standard == "14") options.standard = "17";
    if (options.standard != "17" && options.standard != "20") refuse("-std={}: the latest standard is c++20", name);
}

void addHostFlag(Parsed& options, const std::string& flag) {
    if (flag.starts_with("-D") || flag.starts_with("-U")) options.macros.push_back(flag);
    if (flag.starts_with("-I")) options.includeFolders.push_back(flag.substr(2));
    if (flag == "-fopenmp") options.usesOpenMp = true;
}

using Value = const std::string&;
using enum Options::Goal;

const auto flags = std::to_array<Flag>({
    {"-c --compile", Takes::Nothing, [](Parsed& options, Value) { options.goal = Objects; }},
    {"-dc --device-c", Takes::Nothing,
     [](Parsed& options, Value) {
         options.goal = Objects;
         options.linksDeviceCode = true;
     }},
    {"-shared --shared", Takes::Nothing,
     [](Parsed& options, Value) { options.goal = options.goal == Program ? SharedLibrary : options.goal; }},
    {"-V --version", Takes::Nothing, [](Parsed& options, Value) { options.goal = Version; }},
    {"-o --output-file", Takes::Value, [](Parsed& options, Value path) { options.output = path; }},
    {requestFlag, Takes::Value, [](Parsed& options, Value path) { options.request = path; }},
    {namesFlag, Takes::Nothing, [](Parsed& options, Value) { options.namesMemory = true; }},
    {probesFlag, Takes::Nothing, [](Parsed& options, Value) { options.addsProbes = true; }},
    {"-x --x", Takes::Value, setLanguage},
    {"-std --std", Takes::Value, setStandard},
    {"-isystem --system-include", Takes::List,
     [](Parsed& options, Value path) { options.systemFolders.push_back(path); }},
    {"-include --pre-include", Takes::List,
     [](Parsed& options, Value path) { options.forcedIncludes.push_back(path); }},
    {"-I --include-path", Takes::Value, [](Parsed& options, Value path) { options.includeFolders.push_back(path); }},
    {"-D --define-macro", Takes::Value, [](Parsed& options, Value macro) { options.macros.push_back("-D" + macro); }},
    {"-U --undefine-macro", Takes::List, [](Parsed& options, Value name) { options.macros.push_back("-U" + name); }},
    {"-Xcompiler --compiler-options", Takes::List, addHostFlag},
    {"-rdc --relocatable-device-code", Takes::Value,
     [](Parsed& options, Value choice) { options.linksDeviceCode = choice == "true"; }},
    {"-fmad --fmad", Takes::Value, [](Parsed& options, Value choice) { options.fuses = choice == "true"; }},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", Takes::Nothing,
     [](Parsed& options, Value) { options.relaxesConstexpr = true; }},
    {"-g --debug -G --device-debug -lineinfo --generate-line-info -w --disable-warnings -m64 -extended-lambda "
     "--extended-lambda -expt-extended-lambda --expt-extended-lambda -Wno-deprecated-gpu-targets "
     "-Wno-deprecated-declarations -allow-unsupported-compiler --allow-unsupported-compiler -res-usage "
     "--resource-usage "
     "-forward-unknown-to-host-compiler -restrict --restrict",
     Takes::Nothing},
    {"-O --optimize -arch --gpu-architecture -code --gpu-code -gencode --generate-code -ccbin --compiler-bindir "
     "-Xptxas "
     "--ptxas-options -Xcudafe -maxrregcount --maxrregcount -cudart --cudart -t --threads --machine -Werror --Werror "
     "-diag-suppress --diag-suppress",
     Takes::Value},
    {"-Xlinker --linker-options", Takes::List,
     [](Parsed& options, Value flag) { append(options.linkerInputs, {"-Xlinker", flag}); }},
    {"-L --library-path", Takes::List,
     [](Parsed& options, Value path) { options.linkerInputs.push_back("-L" + path); }},
    {"-l --library", Takes::List,
     [](Parsed& options, Value name) {
         if (name != "cudart" && name != "cudart_static" && name != "cudadevrt" && name != "gomp")
             options.linkerInputs.push_back("-l" + name);
     }},
});

/// Takes the flag from the front of `words` if it stands there, as in -o NAME, -o=NAME or -oNAME.
bool takeFlag(std::span<const std::string>& words, const Flag& flag, std::string_view name, Parsed& options) {
    if (!words[0].starts_with(name)) return false;
    std::string value = words[0].substr(name.size());
    const bool isJoined = !value.empty();
    if (isJoined && (flag.takes == Takes::Nothing || (value[0] != '=' && name.size() > 2))) return false;
    if (isJoined && value[0] == '=') value.erase(0, 1);
    if (!isJoined && flag.takes != Takes::Nothing) {
        if (words.size() == 1) refuse("{} needs a value", name);
        words = words.subspan(1);
        value = words[0];
    }
    words = words.subspan(1);
    if (name != "-o" && name != "--output-file" && name != requestFlag)
        append(options.flags, {std::string(name), value});
    if (flag.apply == nullptr) return true;
    if (flag.takes != Takes::List) flag.apply(options, value);
    else
        for (const std::string_view item : split(value, ',')) flag.apply(options, std::string(item));
    return true;
}

bool takeFlag(std::span<const std::string>& words, Parsed& options) {
    for (const Flag& flag : flags) {
        for (const std::string_view name : split(flag.names, ' ')) {
            if (takeFlag(words, flag, name, options)) return true;
        }
    }
    return false;
}

void addFile(Parsed& options, const std::string& path) {
    const std::string ending = lowerCase(std::filesystem::path(path).extension().string());
    if (ending == ".o" || ending == ".a" || ending == ".so") {
        options.linkerInputs.push_back(path);
        return;
    }
    const std::optional<Language> language =
        options.language ? options.language : languageCalled(ending.substr(ending.empty() ? 0 : 1));
    if (!language) refuse("{} is not a .cu, .cpp or .c file, an object or a library", path);
    options.sources.push_back({path, *language});
}

} // namespace

Options parseOptions(std::span<const std::string> words) {
    Parsed options;
    while (!words.empty()) {
        if (!words[0].starts_with('-')) {
            options.files.push_back(words[0]);
            words = words.subspan(1);
        } else if (!takeFlag(words, options)) {
            refuse("the flag {} is not covered", words[0]);
        }
    }
    for (const std::string& file : options.files) addFile(options, file);
    if (options.files.empty() && options.goal != Version) refuse("no file was named");
    if (options.goal == Objects && options.sources.size() > 1 && !options.output.empty())
        refuse("-o names one object, and there are {} sources", options.sources.size());
    return options;
}

} // namespace texelscope::compiler
