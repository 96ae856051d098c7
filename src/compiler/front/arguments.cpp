#include "compiler/front/arguments.hpp"

#include "base/text.hpp"

namespace texelscope::compiler {

namespace {

void add(Words& words, std::string_view more) {
    for (const std::string_view word : split(more, ' ')) words.emplace_back(word);
}

/// Only reserved names and a few others change what the system's headers and ours declare.
bool reachesHeaders(std::string_view macro) {
    const std::string_view name = macro.substr(2);
    return name.starts_with('_') || name.starts_with("NDEBUG") || name.starts_with("CUDA");
}

void addCudaArguments(Words& words, const Job& job) {
    const std::string device = "nvptx64-nvidia-cuda";
    if (job.isDevice()) {
        append(words, {"-triple", device, "-aux-triple", job.toolchain.triple()});
        // With errno, the maths functions stay calls that the passes can tell by name.
        add(words, "-fcuda-is-device -target-cpu sm_90 -aux-target-cpu x86-64 -target-feature +ptx87 -fmath-errno "
                   "-ffp-contract=fast-honor-pragmas -fno-threadsafe-statics -debug-info-kind=constructor");
    } else {
        // Clang registers the kernels only if it has GPU code to embed. The passes put a link in its place.
        append(words, {"-aux-triple", device, "-fcuda-include-gpubinary", "/dev/null"});
    }
    add(words,
        "-target-sdk-version=12.8 -fcuda-allow-variadic-functions -D__CUDACC__ -D__NVCC__ -D__CUDA_ARCH_LIST__=900 "
        "-D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 -D__CUDACC_VER_BUILD__=0 -D__CUDACC_EXTENDED_LAMBDA__");
    // Older versions of Boost take the two compilers' names together for one that has no type traits.
    add(words, "-DBOOST_IS_BASE_OF(T,U)=(__is_base_of(T,U)&&!__is_same(T,U))");
    if (job.options.relaxesConstexpr) add(words, "-D__CUDACC_RELAXED_CONSTEXPR__");
    if (job.options.linksDeviceCode) add(words, "-D__CUDACC_RDC__");
}

/// What g++ and Visual Studio take, and Clang by default does not.
void addLeniencies(Words& words, Language language) {
    words.emplace_back("-D__int64=long long");
    add(words, "-fdeclspec -Wno-invalid-source-encoding -Wno-non-pod-varargs");
    if (language == Language::C)
        add(words,
            "-fcommon -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion -Wno-return-mismatch "
            "-Wno-incompatible-function-pointer-types");
    else
        add(words, "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal -Wno-invalid-constexpr "
                   "-Wno-dynamic-exception-spec -Wno-missing-template-arg-list-after-template-kw -Wno-increment-bool "
                   "-Wno-elaborated-enum-base -Wno-address-of-temporary");
}

} // namespace

Words sharedArguments(const Job& job) {
    const Language language = job.source.language;
    Words words{"-x", language == Language::Cuda ? "cuda" : language == Language::Cpp ? "c++" : "c"};
    if (language == Language::C) add(words, "-std=gnu17");
    else add(words, "-std=gnu++" + job.options.standard + " -fcxx-exceptions -fexceptions -fdeprecated-macro");
    if (!job.isDevice()) {
        append(words, {"-triple", job.toolchain.triple()});
        add(words, "-target-cpu x86-64 -ffp-contract=off -debug-info-kind=line-tables-only");
    }
    if (job.isCuda()) addCudaArguments(words, job);
    if (job.options.usesOpenMp) add(words, job.isDevice() ? "-D_OPENMP=201511" : "-fopenmp");
    addLeniencies(words, language);
    add(words, "-O1 -disable-llvm-passes -discard-value-names -dwarf-version=4 -pic-level 2 -pthread -funwind-tables=2 "
               "-fgnuc-version=4.2.1 -U__OPTIMIZE__ -ferror-limit 100 -fmodules-validate-system-headers "
               "-fpch-instantiate-templates");
    // A mistake must do what it says, and not license the optimizer.
    add(words,
        "-fwrapv -fwrapv-pointer -relaxed-aliasing -fno-strict-return -fno-finite-loops -disable-lifetime-markers "
        "-fno-delete-null-pointer-checks -no-enable-noundef-analysis");
    // Shows what was never initialized, and makes it the same in every run.
    add(words, "-ftrivial-auto-var-init=pattern");

    // Before the user's folders, one of which may be a real toolkit's.
    append(words, {"-nostdsysteminc", "-nobuiltininc", "-I", job.toolchain.standInHeaders().string()});
    for (const std::string& folder : job.toolchain.systemFolders(language))
        append(words, {"-internal-isystem", folder});
    std::ranges::copy_if(job.options.macros, std::back_inserter(words), reachesHeaders);
    return words;
}

Words ownArguments(const Job& job) {
    Words words;
    if (job.isDevice() && job.options.addsProbes) add(words, "-debug-info-kind=standalone");
    if (!job.isDevice() && job.options.namesMemory) add(words, "-debug-info-kind=limited");
    for (const std::string& folder : job.options.includeFolders) append(words, {"-I", folder});
    for (const std::string& folder : job.options.systemFolders) append(words, {"-isystem", folder});
    for (const std::string& header : job.options.forcedIncludes) append(words, {"-include", header});
    std::ranges::remove_copy_if(job.options.macros, std::back_inserter(words), reachesHeaders);
    return words;
}

} // namespace texelscope::compiler
