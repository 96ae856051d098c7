#pragma once

#include "ui/program/byte_map.hpp"
#include "ui/program/comparer.hpp"

namespace texelscope {

/// A buffer before or after a launch: its values, beside what they should be, or a map of what happened to each byte.
class MemoryView {
public:
    explicit MemoryView(Activity& activity)
        : snapshots_(activity), pictures_(activity), comparer_(activity), viewer_("memory", activity) {}

    void draw(const ProgramScene& scene);

private:
    struct SnapshotKey {
        ProgramRunPtr run;
        std::shared_ptr<Debugger> debugger;
        BufferId buffer = 0;
        Moment moment;
        bool operator==(const SnapshotKey&) const = default;
    };
    using SnapshotPtr = std::shared_ptr<const Snapshot>;

    /// What a layout was chosen for. The user's choice lasts until an edit changes one of these.
    struct Subject {
        BufferId buffer = 0;
        std::size_t bytes = 0;
        std::optional<TexelFormat> element;
        bool operator==(const Subject&) const = default;
    };

    /// Null while there is none to show; it then says why.
    SnapshotPtr takeSnapshot(const ProgramScene& scene, const BufferFacts& buffer, Moment moment);
    BufferLayout& layoutFor(const ProgramScene& scene, const BufferFacts& buffer, const Snapshot& snapshot);
    void drawValues(const ProgramScene& scene, const BufferFacts& buffer, const SnapshotPtr& snapshot,
                    const BufferLayout& layout, Moment moment);

    Inquiry<SnapshotKey, SnapshotPtr> snapshots_;
    Inquiry<std::pair<SnapshotPtr, BufferLayout>, ValuePicturePtr> pictures_;
    std::map<BufferId, std::pair<Subject, BufferLayout>> layouts_;
    std::optional<Subject> shown_;
    std::optional<BufferPart> revealed_;
    Comparer comparer_;
    PictureViewer viewer_;
    ByteMap byteMap_;
    bool showsBytes_ = false;
};

} // namespace texelscope
