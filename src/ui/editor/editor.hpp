#pragma once

#include "ui/editor/list_editors.hpp"

#include <set>

namespace texelscope {

/// The scenario's controls, laid out from the table of fields.
class Editor {
public:
    void draw(Workspace& workspace);
    /// Just these rows, or where none of them applies, the first few.
    void drawOnly(Workspace& workspace, std::vector<FieldId> fields);
    /// Opens the field's group and scrolls to it, in the next frame.
    void reveal(FieldId field) { reveal_ = field; }

private:
    void drawField(const Form& form, const Field& field, bool afterCompact);
    void drawGroup(const Form& form, FieldGroup group);

    std::optional<FieldId> reveal_;
    std::set<FieldGroup> open_;
    bool hasSeenFindings_ = false;
    bool hasBeenDrawn_ = false;
    bool scrolls_ = false;
    ListEditors lists_;
};

} // namespace texelscope
