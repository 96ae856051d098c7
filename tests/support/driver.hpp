#pragma once

#include "support/testing.hpp"
#include "ui/shell/studio.hpp"
#include "ui/widgets/landmarks.hpp"

#include <set>

namespace texelscope::test {

/// The real window, offscreen, worked by injected mouse and keyboard events.
class Driver {
public:
    explicit Driver(const std::string& open, WindowOptions options = {.backend = BackendChoice::Cpu});

    [[nodiscard]] static bool shows(std::string_view name) { return landmarks().contains(name); }

    /// Throws where the last frame had no such landmark.
    [[nodiscard]] static const Landmark& find(std::string_view name);
    [[nodiscard]] static std::string textOf(std::string_view name) { return find(name).text; }

    /// A place in a landmark, by fractions of its width and height.
    [[nodiscard]] static ImVec2 placeIn(std::string_view name, float x = 0.5F, float y = 0.5F);

    /// Unfolds the editor's group that holds this control, and scrolls to it.
    void reach(std::string_view name);
    void hover(ImVec2 position);
    void clickAt(ImVec2 position);
    void click(std::string_view name);
    void drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
    void wheel(ImVec2 position, float steps);
    void press(ImGuiKeyChord keys);
    void type(const std::string& text);

    /// Picks a value in a segmented control or a combo box.
    void choose(const std::string& name, const std::string& value);
    void replaceText(std::string_view name, const std::string& text);

    Workspace& workspace() { return studio_.workspace(); }
    Scene scene() { return studio_.shell().scene(); }
    Studio& studio() { return studio_; }

    /// Every word in the OpenGL texture of the result, read back from it.
    [[nodiscard]] std::vector<std::uint32_t> wordsOnScreen();
    [[nodiscard]] std::vector<double> valuesOnScreen();

private:
    /// There, every frame is drawn, since how drawing and CUDA interleave is under test.
    bool onGpu() { return workspace().runs.place().backend != BackendChoice::Cpu && gpuInfo().usable; }

    Studio studio_;
};

} // namespace texelscope::test
