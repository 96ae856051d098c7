#include "ui/render/picture.hpp"

#include "base/assets.hpp"
#include "ui/widgets/theme.hpp"

#include <glad/glad.h>

namespace texelscope {

namespace {

void attachShader(GLuint program, GLenum stage, std::string_view name) {
    const GLuint shader = glCreateShader(stage);
    const std::string source(asset(name));
    const char* start = source.c_str();
    glShaderSource(shader, 1, &start, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        std::array<char, 2048> log{};
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        refuse("the OpenGL driver cannot compile {}: {}", name, log.data());
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/// The shader's number for a type: FLOAT, HALF, SIGNED, or anything else for unsigned.
int encodingOf(ScalarType type) {
    if (kindOf(type) == ChannelKind::Float) return type == ScalarType::Float16 ? 1 : 0;
    return kindOf(type) == ChannelKind::Signed ? 2 : 3;
}

} // namespace

ImVec4 mapColour(ColourMap map, float t) {
    t = t >= 0 ? std::min(t, 1.0F) : 0;
    if (map == ColourMap::Grey) return {t, t, t, 1};
    if (map == ColourMap::Diverging) return ImPlot::SampleColormap(1 - t, ImPlotColormap_RdBu);
    return ImPlot::SampleColormap(t, map == ColourMap::Viridis ? ImPlotColormap_Viridis : ImPlotColormap_Plasma);
}

PictureRenderer::PictureRenderer() : program_(glCreateProgram()) {
    attachShader(program_, GL_VERTEX_SHADER, "shaders/picture.vert");
    attachShader(program_, GL_FRAGMENT_SHADER, "shaders/picture.frag");
    glLinkProgram(program_);
    glGenTextures(static_cast<GLsizei>(colourMaps_.size()), colourMaps_.data());
    for (std::size_t map = 0; map < colourMaps_.size(); ++map) {
        std::array<ImU32, 256> colours{};
        for (std::size_t i = 0; i < colours.size(); ++i)
            colours[i] = packed(mapColour(static_cast<ColourMap>(map), static_cast<float>(i) / 255));
        glBindTexture(GL_TEXTURE_2D, colourMaps_[map]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, colours.size(), 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, colours.data());
    }
}

PictureRenderer::~PictureRenderer() {
    glDeleteTextures(static_cast<GLsizei>(colourMaps_.size()), colourMaps_.data());
    glDeleteProgram(program_);
}

void PictureRenderer::add(const Picture& picture) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCallback(
        [](const ImDrawList*, const ImDrawCmd* command) {
            const auto& queued = *static_cast<const Queued*>(command->UserCallbackData);
            queued.renderer->draw(queued.picture, command->ClipRect);
        },
        &queued_.emplace_back(Queued{this, picture}));
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

void PictureRenderer::draw(const Picture& picture, const ImVec4& clip) const {
    const ImGuiIO& io = ImGui::GetIO();
    const double scale = io.DisplayFramebufferScale.x;
    const double height = io.DisplaySize.y;
    const auto pixel = [&](double length) { return static_cast<GLint>(length * scale); };
    if (clip.z <= clip.x || clip.w <= clip.y) return;
    glScissor(pixel(clip.x), pixel(height - clip.w), pixel(clip.z - clip.x), pixel(clip.w - clip.y));

    glUseProgram(program_);
    const auto at = [&](const std::string& name) { return glGetUniformLocation(program_, name.c_str()); };
    const auto set = [&](const std::string& name, auto value) { glUniform1i(at(name), static_cast<GLint>(value)); };
    const auto bind = [&](GLenum unit, const std::string& name, GLuint texture) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        set(name, unit);
    };
    const auto bindImage = [&](GLenum unit, const std::string& name, const char* encoding, const TexelImage* wanted) {
        const TexelImage& image = wanted != nullptr ? *wanted : *picture.image;
        bind(unit, name, image.texture());
        set(name + "Shift", image.rowShift());
        if (encoding != nullptr)
            glUniform2i(at(encoding), encodingOf(image.format().type),
                        static_cast<GLint>(bytesOf(image.format().type) * 8));
    };
    bindImage(1, "image", "encoding", picture.image);
    bindImage(2, "other", "otherEncoding", picture.subtracted);
    bindImage(3, "affected", nullptr, picture.affected);
    const Display& display = picture.display;
    bind(4, "colourMap", colourMaps_[static_cast<std::size_t>(display.map)]);
    glActiveTexture(GL_TEXTURE0);

    const auto channels = static_cast<int>(picture.image->format().channels);
    set("channels", channels);
    set("solo", display.solo < channels ? display.solo : -1);
    set("subtract", picture.subtracted != nullptr);
    set("first", picture.first);
    set("end", picture.end);
    set("shade", picture.affected != nullptr && display.shadeAffected);
    set("affectedByCell", picture.affectedByCell);
    set("sliceAffected", picture.sliceAffected);
    const auto [cellWidth, cellHeight] = picture.cellSize;
    glUniform4f(at("cellOfPixel"), static_cast<float>(-picture.origin[0] / cellWidth),
                static_cast<float>((height - picture.origin[1]) / cellHeight),
                static_cast<float>(1 / (cellWidth * scale)), static_cast<float>(-1 / (cellHeight * scale)));
    glUniform2i(at("size"), static_cast<GLint>(picture.size[0]), static_cast<GLint>(picture.size[1]));
    const auto mode = [](const std::optional<AddressMode>& outside) {
        return outside ? static_cast<GLint>(*outside) : -1;
    };
    glUniform2i(at("outside"), mode(picture.outside[0]), mode(picture.outside[1]));
    glUniform4fv(at("border"), 1, picture.border.data());
    glUniform2fv(at("range"), 1, picture.range.data());
    glUniform3i(at("overlays"), static_cast<GLint>(display.markZero), static_cast<GLint>(display.markNan),
                static_cast<GLint>(display.markInfinity));
    glUniform1f(at("stripe"), em(0.25F) * static_cast<float>(scale));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

} // namespace texelscope
