#include "ui/widgets/theme.hpp"

#include "base/assets.hpp"
#include "base/text.hpp"

#include <array>
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <unistd.h>

namespace texelscope {

namespace {

constexpr float baseFontSize = 17;

constexpr ImVec4 rgb(unsigned hex) {
    return {static_cast<float>(hex >> 16) / 255, static_cast<float>(hex >> 8 & 255) / 255,
            static_cast<float>(hex & 255) / 255, 1};
}

constexpr Palette darkPalette{rgb(0x111318), rgb(0x1B1E25), rgb(0x0D0F13), rgb(0x2A2F3A), rgb(0x39404F),
                              rgb(0x333946), rgb(0xE4E7EE), rgb(0x939BAD), rgb(0x6CB6FF), rgb(0x28568C),
                              rgb(0xFF7B72), rgb(0xF0B849), rgb(0x63D18A)};
constexpr Palette lightPalette{rgb(0xDDE1E8), rgb(0xF8F9FB), rgb(0xE9ECF1), rgb(0xE4E8EE), rgb(0xD2D9E3),
                               rgb(0xC8CED8), rgb(0x1B2029), rgb(0x5C6575), rgb(0x0B62C4), rgb(0xB4D4F8),
                               rgb(0xC5281C), rgb(0x955D00), rgb(0x157A3A)};

Palette currentPalette = darkPalette;
Fonts loadedFonts;

std::filesystem::path findCjkFont() {
    // Those that cover the most scripts come first.
    constexpr auto known = std::to_array<std::string_view>(
        {"notosanscjk-regular", "notosanscjksc-regular", "notosanscjk", "sourcehansans", "notoserifcjk", "wqy-",
         "droidsansfallback", "notosanssc", "uming", "notosanstc", "notosansjp", "ipag", "ipaexg", "takao", "vl-gothic",
         "notosanskr", "nanumgothic"});
    std::filesystem::path best;
    std::size_t bestRank = known.size();
    const char* home = std::getenv("HOME");
    const std::filesystem::path own(home != nullptr ? home : "/nonexistent");
    for (const auto& folder :
         {std::filesystem::path("/usr/share/fonts"), std::filesystem::path("/usr/local/share/fonts"),
          own / ".local/share/fonts", own / ".fonts"}) {
        std::error_code error;
        for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error)) {
            const std::string name = lowerCase(entry->path().filename().string());
            if (!name.ends_with(".ttc") && !name.ends_with(".ttf") && !name.ends_with(".otf")) continue;
            // Dear ImGui cannot read the outlines of a variable font.
            if (name.find("-vf.") != std::string::npos) continue;
            for (std::size_t rank = 0; rank < bestRank; ++rank) {
                if (!name.starts_with(known[rank])) continue;
                best = entry->path();
                bestRank = rank;
            }
        }
    }
    return best;
}

/// Mapped rather than read, since it is large and most runs need none of its glyphs.
std::string_view cjkFont() {
    static const std::string_view font = []() -> std::string_view {
        const std::filesystem::path path = findCjkFont();
        const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
        if (file < 0) return {};
        const std::size_t size = std::filesystem::file_size(path);
        const void* data = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
        ::close(file);
        return data == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(data), size);
    }();
    return font;
}

ImFont* addFont(std::string_view name) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    const auto add = [&](std::string_view data, float scale) {
        return atlas.AddFontFromMemoryTTF(const_cast<char*>(data.data()), static_cast<int>(data.size()),
                                          baseFontSize * scale, &config);
    };
    ImFont* font = asset(name).empty() ? atlas.AddFontDefault() : add(asset(name), 1);
    config.MergeMode = true;
    // A font is sized by its line, and such a one has tall lines, which would leave its characters too small to read.
    constexpr float cjkScale = 1.25F;
    if (!cjkFont().empty()) add(cjkFont(), cjkScale);
    return font;
}

void applyColours(ImGuiStyle& style, const Palette& p) {
    const auto set = [&](const ImVec4& colour, std::initializer_list<ImGuiCol> slots) {
        for (const ImGuiCol slot : slots) style.Colors[slot] = colour;
    };
    set(p.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
    set(p.dim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(p.window, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg});
    set(p.panel, {ImGuiCol_PopupBg, ImGuiCol_Tab});
    set(p.control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TabSelected, ImGuiCol_TableHeaderBg,
                    ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set(p.controlHover,
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
    set(p.line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    set(p.accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_TabSelectedOverline, ImGuiCol_NavCursor,
                   ImGuiCol_PlotHistogram, ImGuiCol_TextLink});
    set(p.accentFill, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg});
    set({0, 0, 0, 0}, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
    set({0, 0, 0, 0.5F}, {ImGuiCol_ModalWindowDimBg});
    set({0.5F, 0.5F, 0.5F, 0.07F}, {ImGuiCol_TableRowBgAlt});
}

} // namespace

const Palette& palette() { return currentPalette; }
const Fonts& fonts() { return loadedFonts; }

void loadFonts() {
    loadedFonts = {addFont("fonts/IBMPlexSans-Regular.ttf"), addFont("fonts/IBMPlexSans-SemiBold.ttf"),
                   addFont("fonts/DejaVuSansMono.ttf")};
}

void applyTheme(bool light, float scale) {
    currentPalette = light ? lightPalette : darkPalette;
    ImGuiStyle style;
    applyColours(style, currentPalette);
    style.WindowPadding = {10, 8};
    style.FramePadding = {6, 2};
    style.ItemSpacing = {6, 4};
    style.ItemInnerSpacing = {3, 4};
    style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
    style.ChildRounding = style.PopupRounding = style.WindowRounding = 5;
    style.ScrollbarSize = 11;
    style.TabBarOverlineSize = 2;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = baseFontSize;
    style.FontScaleDpi = scale;
    ImGui::GetStyle() = style;

    ImPlotStyle& plot = ImPlot::GetStyle();
    plot.Colors[ImPlotCol_FrameBg] = {0, 0, 0, 0};
    plot.Colors[ImPlotCol_PlotBg] = currentPalette.canvas;
    plot.Colors[ImPlotCol_AxisText] = currentPalette.dim;
    plot.PlotPadding = ImVec2(4, 4) * scale;
    plot.FitPadding = {0, 0.14F};
    plot.PlotMinSize = {50, 50};
    plot.LineWeight = 1.5F * scale;
    plot.MarkerSize = 3.5F * scale;
}

float em(float count) { return count * baseFontSize * ImGui::GetStyle().FontScaleDpi; }

ImU32 packed(const ImVec4& colour, float alpha) {
    return ImGui::ColorConvertFloat4ToU32({colour.x, colour.y, colour.z, colour.w * alpha});
}

ImVec4 categoryColour(std::size_t index) {
    constexpr std::array colours{rgb(0xE5675E), rgb(0x4FB873), rgb(0x4C9BE8),
                                 rgb(0xB58AE0), rgb(0xE0A23C), rgb(0x3CBDB9)};
    return colours[index % colours.size()];
}

FontScope::FontScope(ImFont* font, float size) {
    // The monospace face is drawn larger than the others at the same size.
    ImGui::PushFont(font, baseFontSize * size * (font == loadedFonts.mono ? 0.86F : 1));
}

Magnifier::Magnifier(float factor) : before_(ImGui::GetStyle().FontScaleDpi) {
    ImGui::GetStyle().FontScaleDpi *= factor;
    ImGui::PushFont(nullptr, baseFontSize);
}

Magnifier::~Magnifier() {
    ImGui::GetStyle().FontScaleDpi = before_;
    ImGui::PopFont();
}

} // namespace texelscope
