#pragma once

#include "base/text.hpp"
#include "diagnose/finding.hpp"
#include "ui/widgets/landmarks.hpp"
#include "ui/widgets/theme.hpp"

#include <fmt/format.h>

namespace texelscope {

// Text goes through these, never through a printf-style call, since much of it is the user's.
void text(std::string_view content, const ImVec4& colour = palette().text);
void paragraph(std::string_view content, const ImVec4& colour = palette().text);
/// One line, which ends in an ellipsis where the window is too narrow.
void clippedText(std::string_view content, const ImVec4& colour);
void caption(std::string_view content);
void heading(std::string_view content);
void monoText(std::string_view content, const ImVec4& colour = palette().text);
void tooltip(std::string_view content);

/// User text as a widget's label: "##" would otherwise hide the rest.
std::string asLabel(std::string_view content);

/// Few digits, for the picture and for summaries.
std::string shortNumber(double value);

/// With fewer digits if it must, but never so few that a fraction looks whole. Empty if it does not fit.
std::string numberWithin(double value, float width);
/// Breaks a line before a word such as 0.5, which Dear ImGui would wrap after its dot.
std::string withDottedWordsWhole(std::string content, float width);

/// A button that is a landmark under its own label.
bool button(const std::string& label, bool primary = false);
bool toggleButton(const std::string& label, bool& on, std::string_view help);
bool menuItem(const std::string& label, const char* shortcut = nullptr, bool selected = false, bool enabled = true);

/// Joined buttons of which one is chosen. With `width` 0 each fits its label.
bool segmented(std::string_view name, std::span<const std::string_view> labels, std::size_t& chosen, float width = 0);

/// Continues the line if an item this wide still fits on it.
void sameLineIfFits(float width);
float buttonWidth(std::string_view label);

const ImVec4& severityColour(Severity severity);

/// A cross, a triangle or a ring, so that severity shows without colour.
void drawSeverityIcon(Severity severity, ImVec2 centre);
void severityIcon(Severity severity);

/// A rounded pane at a fixed place. Always pair it with ImGui::EndChild.
void beginPane(const char* name, const ImRect& area, ImGuiWindowFlags flags = 0);

/// The gap between two panes, which can be dragged. Returns how far it was, along `axis`.
float splitter(const char* name, const ImRect& area, ImGuiAxis axis);

/// Text at a place, on a plate that keeps it readable over a picture. `anchor` is (0, 0) for its top left corner.
void drawTag(ImVec2 position, ImVec2 anchor, std::string_view content, const ImVec4& colour = palette().text);

/// Scrolls through any number of rows by index, where a pixel offset would run out of precision.
/// Draws the scrollbar along the right of what is left of the window, and returns how many rows fit.
std::size_t scrollRows(std::size_t count, float rowHeight, std::size_t& first);

} // namespace texelscope
