#pragma once

#include "capture/sure_accesses.hpp"

#include <filesystem>

namespace texelscope {

/// Finds the PTX of the kernels that one process launched.
class KernelLibrary {
public:
    /// Where a kernel may have come from.
    struct Origin {
        std::string name;
        std::string image;                ///< the one that the driver loaded it from, if that is known
        std::vector<std::string> modules; ///< the files whose code launched it, the innermost first
    };

    /// `isLinked` for a part of code that was linked at run time, which no launch can be traced to.
    void addImage(const std::string& name, std::string_view content, bool isLinked);

    /// What all the kernels that it could be agree on. Nothing if the program has no PTX for it.
    std::optional<std::vector<HandleAccess>> accessesOf(const Origin& origin, const Launch& launch,
                                                        std::span<const Bytes> arguments);

private:
    using Kernels = std::multimap<std::string, PtxKernel>;

    static void add(Kernels& kernels, const std::vector<std::string>& texts);
    const Kernels& holderOf(const Origin& origin);

    std::map<std::string, Kernels> images_;
    std::map<std::string, Kernels> modules_;
    Kernels linked_;
};

} // namespace texelscope
