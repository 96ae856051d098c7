#include "capture/kernel_library.hpp"

#include "capture/binaries.hpp"

namespace texelscope {

void KernelLibrary::add(Kernels& kernels, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) kernels.merge(kernelsInPtx(text));
}

void KernelLibrary::addImage(const std::string& name, std::string_view content, bool isLinked) {
    add(isLinked ? linked_ : images_[name], ptxInImage(content));
}

const KernelLibrary::Kernels& KernelLibrary::holderOf(const Origin& origin) {
    if (images_.contains(origin.image)) return images_.at(origin.image);
    if (linked_.contains(origin.name)) return linked_;
    for (const std::string& module : origin.modules) {
        const auto [entry, isNew] = modules_.try_emplace(module);
        if (isNew) add(entry->second, ptxInProgram(module));
        if (entry->second.contains(origin.name)) return entry->second;
    }
    return linked_;
}

std::optional<std::vector<HandleAccess>> KernelLibrary::accessesOf(const Origin& origin, const Launch& launch,
                                                                   std::span<const Bytes> arguments) {
    std::optional<std::vector<HandleAccess>> agreed;
    const auto [first, last] = holderOf(origin).equal_range(origin.name);
    for (auto candidate = first; candidate != last; ++candidate) {
        const std::vector<HandleAccess> own = sureAccesses(candidate->second, launch, arguments);
        if (!agreed) agreed = own;
        std::erase_if(*agreed, [&](const HandleAccess& access) { return std::ranges::find(own, access) == own.end(); });
    }
    return agreed;
}

} // namespace texelscope
