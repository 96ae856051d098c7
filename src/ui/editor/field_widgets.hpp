#pragma once

#include "scenario/fields.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

/// One labelled row of the editor. While it lives, draw the control; it then adds the tooltip, the marks of findings
/// and a failed call.
class FieldRow {
public:
    FieldRow(Workbench& bench, const Field& field, std::string_view label = {});
    FieldRow(const FieldRow&) = delete;
    FieldRow& operator=(const FieldRow&) = delete;
    ~FieldRow();

    [[nodiscard]] float controlWidth() const { return width_; }

private:
    Workbench& bench_;
    const Field& field_;
    std::string_view unused_;
    const Finding* finding_ = nullptr;
    float width_;
    ImDrawListSplitter layers_;
};

/// A row with the control that the field's description calls for.
void fieldRow(Workbench& bench, std::string_view key);

/// Checkboxes side by side.
void flagRow(Workbench& bench, std::initializer_list<std::string_view> keys);

/// The most severe warning or error at a field.
const Finding* faultAt(const Workbench& bench, std::string_view key);

/// Makes an edit as part of the current gesture. One that is over a limit is refused in the status bar.
void editWith(Workbench& bench, const std::function<Scenario()>& edit);

void dataSourceRows(Workbench& bench);
void coordinateRows(Workbench& bench);

} // namespace texelscope
