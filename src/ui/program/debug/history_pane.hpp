#pragma once

#include "base/inquiry.hpp"
#include "ui/program/program_scene.hpp"

namespace texelscope {

/// "Written by": each copy, fill and thread that wrote the picked pixel, the last one first.
class HistoryPane {
public:
    explicit HistoryPane(Activity& activity) : ofLaunch_(activity), whole_(activity) {}

    /// Asks for the history, and opens the thread that wrote the value once that is known.
    void update(const ProgramScene& scene);
    void draw(const ProgramScene& scene) const;

private:
    struct Key {
        std::shared_ptr<Debugger> debugger;
        BufferPart part;
        Moment moment;
        bool operator==(const Key&) const = default;
    };

    Inquiry<Key, History> ofLaunch_; ///< it comes first, and is quick
    Inquiry<Key, History> whole_;
    const Inquiry<Key, History>::Answer* answer_ = nullptr;
    bool isWhole_ = false;
};

} // namespace texelscope
