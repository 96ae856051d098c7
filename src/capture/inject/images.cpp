#include "images.hpp"

#include "../fat_binary.hpp"
#include "callback.hpp"
#include "guarded.hpp"

#include <array>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

namespace texelscope::inject {
namespace {

struct Image {
    const char* builtIn = nullptr; ///< a fat binary in the program, which is kept once one of its kernels needs it
    std::string file;
};

struct Images {
    std::map<const void*, Image> byHandle;        ///< a module's or a library's
    std::map<const void*, const void*> takenFrom; ///< a library's module or kernel, and a kernel's function
};

bool startsWith(const char* code, std::string_view magic) {
    return std::strncmp(code, magic.data(), magic.size()) == 0;
}

std::string_view wholeImage(const char* code) {
    if (!startsWith(code, fatBinaryMagic)) return code;
    FatBinaryHeader header{};
    std::memcpy(&header, code, sizeof header);
    return {code, sizeof header + header.entryBytes};
}

/// Machine code alone is of no use.
std::string keepImage(std::string_view image, bool isLinked) {
    if (image.find(".entry") == std::string_view::npos && !image.starts_with(fatBinaryMagic)) return "";
    std::string file = keepFile(image, ".image");
    journal({{"event", "image"}, {"file", file}, {"linked", isLinked}});
    return file;
}

struct Derivation {
    const void* const* result;
    const char* source;
};

void onLoad(const CUpti_CallbackData& data) {
    if (!succeeded(data)) return;
    const auto [handle, code] = parametersOf<Derivation>(data);
    Image image;
    if (CallName{data.functionName}.isOneOf({"cuModuleLoad", "cuLibraryLoadFromFile"})) {
        image.file = keepImage((std::ostringstream() << std::ifstream(code, std::ios::binary).rdbuf()).str(), false);
    } else if (startsWith(code, FatBinaryWrapper::wrapperMagic)) {
        FatBinaryWrapper wrapper{};
        std::memcpy(&wrapper, code, sizeof wrapper);
        if (wrapper.version == FatBinaryWrapper::wholeProgram) image.builtIn = wrapper.fatBinary;
    } else {
        image.file = keepImage(wholeImage(code), false);
    }
    const Guarded<Images> images;
    images->byHandle[*handle] = image;
    images->takenFrom.erase(*handle);
}

void onDerive(const CUpti_CallbackData& data) {
    if (!succeeded(data)) return;
    const auto [result, source] = parametersOf<Derivation>(data);
    const Guarded<Images> images;
    images->byHandle.erase(*result);
    images->takenFrom[*result] = source;
}

void onLinkData(const CUpti_CallbackData& data) {
    const auto& p = parametersOf<cuLinkAddData_v2_params>(data);
    if (succeeded(data)) keepImage({static_cast<const char*>(p.data), p.size}, true);
}

} // namespace

std::string imageOf(CUfunction function) {
    const Guarded<Images> images;
    const void* handle = function;
    // A function comes from a module or a kernel, and either from a library.
    for (int step = 0; step < 2 && images->takenFrom.contains(handle); ++step) handle = images->takenFrom.at(handle);
    const auto found = images->byHandle.find(handle);
    if (found == images->byHandle.end()) return "";
    Image& image = found->second;
    if (image.builtIn != nullptr) image.file = keepImage(wholeImage(std::exchange(image.builtIn, nullptr)), false);
    return image.file;
}

Handler imageHandlerFor(const CallName& name) {
    if (name.isSecondOf({"cuLinkAddData"})) return onLinkData;
    if (name.isOneOf({"cuModuleGetFunction", "cuLibraryGetKernel", "cuLibraryGetModule", "cuKernelGetFunction"}))
        return onDerive;
    return name.isOneOf({"cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx", "cuModuleLoadFatBinary",
                         "cuLibraryLoadData", "cuLibraryLoadFromFile"})
               ? onLoad
               : nullptr;
}

} // namespace texelscope::inject
