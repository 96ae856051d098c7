#pragma once

#include "diagnose/outline.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// Each finding, with its symptoms and its fixes.
class FindingsTab {
public:
    /// `brief` leaves out what the back of a room could not read.
    void draw(Workspace& workspace, bool brief);

    /// The result of the fix under the pointer, once.
    std::optional<Scenario> takePreview() { return std::exchange(preview_, std::nullopt); }

private:
    bool fixButton(const Scenario& scenario, const Fix& fix, bool primary);
    bool drawFixes(Workspace& workspace, const ShownFinding& shown);
    void drawFinding(Workspace& workspace, const ShownFinding& shown, bool brief);

    std::optional<Scenario> preview_;
    std::size_t notesShown_ = 0;
    bool showsNotes_ = false;
};

} // namespace texelscope
