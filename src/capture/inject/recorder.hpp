#pragma once

#include "resources.hpp"

#include <map>
#include <set>
#include <unordered_map>

namespace texelscope::inject {

struct KernelLaunch {
    CUfunction function = nullptr; ///< null for a graph
    const char* name = nullptr;
    void** arguments = nullptr;
    CUstream stream = nullptr;
};

/// Follows textures from creation to destruction. The caller serializes its use.
class Recorder {
public:
    /// Logs a call, or counts it again where an equal one came from the same place. Returns its number.
    std::size_t called(Json call);

    void created(Json call, const Backing& backing, std::uint64_t handle);
    void destroying(std::uint64_t handle);
    void freeing(std::uintptr_t allocation);
    void launching(const KernelLaunch& launch);

private:
    enum class State : std::uint8_t { Live, Destroyed, Freed };

    struct Handle {
        std::size_t id = 0;
        std::uintptr_t allocation = 0;
        State state = State::Live;
    };
    struct Wanted {
        Backing backing;
        std::uintptr_t allocation = 0;
        std::uint64_t handle = 0;
        CUcontext context = nullptr;
    };
    struct Kernel {
        std::string name;
        std::vector<std::size_t> parameterBytes;
        std::set<std::vector<std::size_t>> seen;
    };

    template <class Which> void takeContents(Which which);
    void noteArguments(const KernelLaunch& launch);

    std::map<std::string, std::size_t> calls_;
    std::unordered_map<std::uint64_t, Handle> handles_;
    std::map<std::size_t, Wanted> wanted_;
    std::set<std::size_t> taken_;
    std::unordered_map<CUfunction, Kernel> kernels_;
    std::vector<std::size_t> pattern_;
    std::size_t launches_ = 0;
    std::size_t chosenLaunch_ = settingOf("TEXELSCOPE_CAPTURE_LAUNCH");
    std::size_t bytesLeft_ = settingOf("TEXELSCOPE_CAPTURE_BYTES");
};

} // namespace texelscope::inject
