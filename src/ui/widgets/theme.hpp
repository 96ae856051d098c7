#pragma once

#include "ui/platform/toolkit.hpp"

namespace texelscope {

struct Palette {
    ImVec4 window, panel, canvas, control, controlHover, line, text, dim, accent, accentFill, error, warning, good;
};

const Palette& palette();

struct Fonts {
    ImFont* text = nullptr;
    ImFont* bold = nullptr;
    ImFont* mono = nullptr;
};

const Fonts& fonts();
void loadFonts();

/// Call it between frames.
void applyTheme(bool light, float scale);

/// A length in units of the text's size, which follows the interface's scale.
float em(float count = 1);

ImU32 packed(const ImVec4& colour, float alpha = 1);

/// Distinct colours for things that are merely different, such as copies or channels.
ImVec4 categoryColour(std::size_t index);

/// Uses a font, at a multiple of the normal size, until it goes out of scope.
class FontScope {
public:
    explicit FontScope(ImFont* font, float size = 1);
    FontScope(const FontScope&) = delete;
    FontScope& operator=(const FontScope&) = delete;
    ~FontScope() { ImGui::PopFont(); }
};

/// Enlarges text, and all that is measured in ems, until it goes out of scope.
class Magnifier {
public:
    explicit Magnifier(float factor);
    Magnifier(const Magnifier&) = delete;
    Magnifier& operator=(const Magnifier&) = delete;
    ~Magnifier();

private:
    float before_;
};

} // namespace texelscope
