#pragma once

#include "scenario/fields/fields.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// What the editor's rows work on in one frame.
struct Form {
    Workspace& workspace;
    std::optional<FieldId> reveal;                  ///< a field to scroll to
    mutable std::vector<std::string_view> headings; ///< over the last row, which the next one need not repeat
    mutable float toggleWidth = 0;
};

/// One labelled row of the editor. While it lives, draw the control; it then adds the tooltip and the marks of
/// findings.
class FieldRow {
public:
    FieldRow(const Form& form, const Field& field, std::string_view label = {});
    FieldRow(const FieldRow&) = delete;
    FieldRow& operator=(const FieldRow&) = delete;
    ~FieldRow();

    [[nodiscard]] float controlWidth() const { return width_; }

private:
    const Form& form_;
    const Field& field_;
    std::string_view unused_;
    const Finding* finding_ = nullptr;
    float width_;
    ImDrawListSplitter layers_;
};

/// Small names over a row of boxes that starts at the cursor.
void columnHeadings(std::span<const std::string_view> names, float width, float gap);
/// In the column of labels, beside the box that comes next.
void labelBesideBoxes(const std::string& label);

/// A row with the control that the field's description calls for.
void fieldRow(const Form& form, const Field& field);
/// A checkbox with its own label, beside the last one if there is room.
void compactFlag(const Form& form, const Field& field, bool besideLast);

/// The most severe warning or error at any field that `among` accepts.
const Finding* worstFault(const Findings& findings, const std::function<bool(const Field&)>& among);

} // namespace texelscope
