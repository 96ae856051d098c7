#pragma once

#include "ui/editor/list_editors.hpp"

namespace texelscope {

/// The scenario's controls, laid out from the table of fields.
class Editor {
public:
    void draw(Workspace& workspace);
    /// Opens the field's group and scrolls to it, in the next frame.
    void reveal(FieldId field) { reveal_ = field; }

private:
    void drawGroup(const Form& form, FieldGroup group);

    std::optional<FieldId> reveal_;
    ListEditors lists_;
};

} // namespace texelscope
