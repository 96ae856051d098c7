#include "support/driver.hpp"

#include "scenario/fields/fields.hpp"

namespace texelscope::test {
namespace {

WindowOptions forTests(const std::string& open, WindowOptions options) {
    options.open = open;
    options.offscreen = true;
    options.executable = builtProgram("texelscope");
    if (options.size[0] == 0) options.size = {1280, 1000};
    return options;
}

} // namespace

Driver::Driver(const std::string& open, WindowOptions options) : studio_(forTests(open, std::move(options))) {
    // A test's clipboard is its own, not the desktop's.
    static std::string clipboard;
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = [](ImGuiContext*) { return clipboard.c_str(); };
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) { clipboard = text; };
    ImGui::GetIO().MouseDoubleClickTime = 0.01F;
    studio_.settle(onGpu());
}

const Landmark& Driver::find(std::string_view name) {
    const auto found = landmarks().find(name);
    if (found == landmarks().end()) throw std::runtime_error(fmt::format("the window shows no \"{}\"", name));
    return found->second;
}

ImVec2 Driver::placeIn(std::string_view name, float x, float y) {
    return find(name).area.Min + find(name).area.GetSize() * ImVec2(x, y);
}

void Driver::hover(ImVec2 position) {
    ImGui::GetIO().AddMousePosEvent(position.x, position.y);
    studio_.settle(onGpu());
}

void Driver::clickAt(ImVec2 position) {
    ImGui::GetIO().AddMousePosEvent(position.x, position.y);
    studio_.frame(onGpu());
    ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, true);
    ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, false);
    studio_.settle(onGpu());
}

void Driver::reach(std::string_view name) {
    if (shows(name) && (!shows("pane.editor") || find(name).area.Max.y < find("pane.editor").area.Max.y - em(3)))
        return;
    const Field* nearest = nullptr;
    std::ptrdiff_t longest = 0;
    for (const Field& field : allFields()) {
        const std::ptrdiff_t shared = std::ranges::mismatch(field.key, name).in1 - field.key.begin();
        if (shared <= longest ||
            (shared <= std::ssize(field.section()) || (field.section().empty() && !name.starts_with(field.key))))
            continue;
        nearest = &field;
        longest = shared;
    }
    if (nearest == nullptr || (shows(name) && find(name).area.Min.x > find("pane.editor").area.Max.x)) return;
    workspace().cues.reveal = nearest->id;
    studio_.settle(onGpu());
}

void Driver::click(std::string_view name) {
    reach(name);
    clickAt(placeIn(name));
}

void Driver::drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button) {
    ImGuiIO& io = ImGui::GetIO();
    hover(from);
    io.AddMouseButtonEvent(button, true);
    studio_.frame(onGpu());
    for (const float part : {0.5F, 1.0F}) hover(ImLerp(from, to, part));
    io.AddMouseButtonEvent(button, false);
    studio_.settle(onGpu());
}

void Driver::wheel(ImVec2 position, float steps) {
    hover(position);
    ImGui::GetIO().AddMouseWheelEvent(0, steps);
    studio_.settle(onGpu());
}

void Driver::press(ImGuiKeyChord keys) {
    ImGuiIO& io = ImGui::GetIO();
    for (const bool down : {true, false}) {
        for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt})
            io.AddKeyEvent(modifier, down && (keys & modifier) != 0);
        io.AddKeyEvent(static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_), down);
        studio_.frame(onGpu());
    }
    studio_.settle(onGpu());
}

void Driver::type(const std::string& text) {
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    studio_.settle(onGpu());
}

void Driver::choose(const std::string& name, const std::string& value) {
    if (!shows(name + "=" + value)) reach(name + ".open");
    if (shows(name + ".open")) click(name + ".open");
    click(name + "=" + value);
}

void Driver::replaceText(std::string_view name, const std::string& text) {
    reach(name);
    // Only a quick click turns a number into a text box.
    ImGui::GetIO().MouseDoubleClickTime = 0.3F;
    click(name);
    ImGui::GetIO().MouseDoubleClickTime = 0.01F;
    press(ImGuiMod_Ctrl | ImGuiKey_A);
    type(text);
}

std::vector<std::uint32_t> Driver::wordsOnScreen() {
    const SampleImage& samples = scene().samples();
    const std::size_t count = samples.evaluation().coordinates->size() * samples.evaluation().outcome.components;
    std::vector<std::uint32_t> words;
    for (std::size_t row = 0; words.size() < count; ++row) {
        const std::vector<std::uint32_t> line = samples.image().readRow(row);
        words.insert(words.end(), line.begin(), line.end());
    }
    words.resize(count);
    return words;
}

std::vector<double> Driver::valuesOnScreen() {
    return valuesOf(
        Outcome{.kind = scene().samples().evaluation().outcome.kind, .words = Shared<std::uint32_t>(wordsOnScreen())});
}

} // namespace texelscope::test
