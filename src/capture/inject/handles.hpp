#pragma once

#include "resources.hpp"

#include <span>

namespace texelscope::inject {

enum class HandleState : std::uint8_t { Live, Destroyed, Freed, Reset, Null };

/// Each context numbers its own textures and surfaces.
struct HandleKey {
    CUcontext context = nullptr;
    bool isSurface = false;
    std::uint64_t value = 0;
    auto operator<=>(const HandleKey&) const = default;
};

void addHandle(const HandleKey& key, std::size_t id, std::uintptr_t allocation);
void markDestroyed(const HandleKey& key);
void markFreed(std::uintptr_t allocation);
void markReset(CUcontext context);

/// Eight bytes of a kernel's arguments that could be a handle. The kernel's PTX later says which really are.
struct HandleWord {
    std::size_t parameter = 0;
    std::size_t offset = 0;
    HandleState state = HandleState::Null;
    bool isSurface = false;
    std::size_t id = 0; ///< of the call that made it
    auto operator<=>(const HandleWord&) const = default;
};

std::vector<HandleWord> handleWordsIn(CUcontext context, std::span<const std::string_view> arguments);

} // namespace texelscope::inject
