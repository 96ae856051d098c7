#pragma once

#include "ui/program/program_scene.hpp"
#include "ui/views/canvas.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

/// A block of device memory or an array as a launch left it: its values, or a map of what happened to each byte.
class MemoryView {
public:
    void draw(const ProgramScene& scene);

private:
    /// What the pictures are made from.
    struct Shown {
        ProgramRunPtr run;
        const Snapshot* snapshot = nullptr;
        TexelFormat format;
        bool asBytes = false;
        bool operator==(const Shown&) const = default;
    };

    /// What a layout was chosen for. The user's choice lasts until an edit changes one of these.
    struct Subject {
        std::size_t block = 0;
        SourceLine allocatedAt;
        std::size_t bytes = 0;
        std::optional<TexelFormat> element;
        bool operator==(const Subject&) const = default;
    };

    [[nodiscard]] const Snapshot* chooseSnapshot(const ProgramScene& scene);
    void chooseLayout(const Trace& trace, const InspectedBlock& block, const Snapshot& snapshot);
    void upload(const Shown& wanted);
    void drawPicture(const ProgramScene& scene, const InspectedBlock& block);

    Shown shown_;
    std::optional<Subject> subject_;
    TexelFormat format_;
    std::size_t rowBytes_ = 1;
    std::size_t asBytes_ = 0;
    std::size_t cellCount_ = 0;
    ValueRange range_{0, 1};
    TexelImage image_;
    TexelImage unused_;
    Camera camera_;
};

} // namespace texelscope
