#include "handles.hpp"

#include "guarded.hpp"

#include <cstring>
#include <map>

namespace texelscope::inject {
namespace {

struct Handle {
    std::size_t id = 0;
    std::uintptr_t allocation = 0;
    HandleState state = HandleState::Live;
};

struct Handles {
    std::map<HandleKey, Handle> byKey;
};

} // namespace

void addHandle(const HandleKey& key, std::size_t id, std::uintptr_t allocation) {
    const Guarded<Handles> handles;
    handles->byKey[key] = {id, allocation};
}

void markDestroyed(const HandleKey& key) {
    const Guarded<Handles> handles;
    if (const auto found = handles->byKey.find(key); found != handles->byKey.end())
        found->second.state = HandleState::Destroyed;
}

void markFreed(std::uintptr_t allocation) {
    const Guarded<Handles> handles;
    for (auto& [key, handle] : handles->byKey) {
        if (handle.allocation == allocation && handle.state == HandleState::Live) handle.state = HandleState::Freed;
    }
}

void markReset(CUcontext context) {
    const Guarded<Handles> handles;
    for (auto& [key, handle] : handles->byKey) {
        if (key.context == context && handle.state != HandleState::Destroyed) handle.state = HandleState::Reset;
    }
}

std::vector<HandleWord> handleWordsIn(CUcontext context, std::span<const std::string_view> arguments) {
    const Guarded<Handles> handles;
    std::vector<HandleWord> words;
    for (std::size_t parameter = 0; parameter < arguments.size(); ++parameter) {
        std::uint64_t value = 0;
        for (std::size_t offset = 0; offset + sizeof value <= arguments[parameter].size(); offset += sizeof value) {
            std::memcpy(&value, &arguments[parameter][offset], sizeof value);
            if (value == 0) words.push_back({parameter, offset});
            for (const bool isSurface : {false, true}) {
                const auto found = handles->byKey.find({context, isSurface, value});
                if (found != handles->byKey.end())
                    words.push_back({parameter, offset, found->second.state, isSurface, found->second.id});
            }
        }
    }
    return words;
}

} // namespace texelscope::inject
