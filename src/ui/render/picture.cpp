#include "ui/render/picture.hpp"

#include "ui/widgets/theme.hpp"

#include <glad/glad.h>

namespace texelscope {

ImVec4 mapColour(ColourMap map, float t) {
    t = t >= 0 ? std::min(t, 1.0F) : 0;
    if (map == ColourMap::Grey) return {t, t, t, 1};
    if (map == ColourMap::Diverging) return ImPlot::SampleColormap(1 - t, ImPlotColormap_RdBu);
    return ImPlot::SampleColormap(t, map == ColourMap::Viridis ? ImPlotColormap_Viridis : ImPlotColormap_Plasma);
}

PictureRenderer::PictureRenderer() {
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

PictureRenderer::~PictureRenderer() { glDeleteTextures(static_cast<GLsizei>(colourMaps_.size()), colourMaps_.data()); }

void PictureRenderer::add(const AnyPicture& picture) {
    if (std::holds_alternative<SpacePicture>(picture) && !space_) space_.emplace("shaders/space.frag");
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCallback(
        [](const ImDrawList*, const ImDrawCmd* command) {
            const auto& queued = *static_cast<const Queued*>(command->UserCallbackData);
            const ImVec4& clip = command->ClipRect;
            const ImGuiIO& io = ImGui::GetIO();
            const auto pixel = [&](double length) { return static_cast<GLint>(length * io.DisplayFramebufferScale.x); };
            if (clip.z <= clip.x || clip.w <= clip.y) return;
            glScissor(pixel(clip.x), pixel(io.DisplaySize.y - clip.w), pixel(clip.z - clip.x), pixel(clip.w - clip.y));
            std::visit([&](const auto& kind) { queued.renderer->prepare(kind); }, queued.picture);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        },
        &queued_.emplace_back(Queued{this, picture}));
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

void PictureRenderer::begin(const CellShader& shader, const TexelImage& image, const TexelImage* other,
                            const ValueRange& range, const Display& display) const {
    shader.use();
    shader.bindImage(1, "image", image);
    shader.bindImage(2, "other", other != nullptr ? *other : image);
    shader.bind(4, "colourMap", colourMaps_[static_cast<std::size_t>(display.map)]);
    shader.set("solo", display.solo);
    glUniform2fv(shader.at("range"), 1, range.data());
}

void PictureRenderer::prepare(const Picture& picture) const {
    const double scale = ImGui::GetIO().DisplayFramebufferScale.x;
    const double height = ImGui::GetIO().DisplaySize.y;
    const Display& display = picture.display;
    begin(flat_, *picture.image, picture.subtracted, picture.range, display);
    flat_.bindImage(3, "affected", picture.affected != nullptr ? *picture.affected : *picture.image);
    flat_.set("subtract", picture.subtracted != nullptr);
    flat_.set("first", picture.first);
    flat_.set("end", picture.end);
    flat_.set("shade", picture.affected != nullptr && display.shadeAffected);
    flat_.set("affectedByCell", picture.affectedByCell);
    flat_.set("sliceAffected", picture.sliceAffected);
    flat_.set("hidesAffected", picture.hidesAffected);
    const auto [cellWidth, cellHeight] = picture.cellSize;
    glUniform4f(flat_.at("cellOfPixel"), static_cast<float>(-picture.origin[0] / cellWidth),
                static_cast<float>((height - picture.origin[1]) / cellHeight),
                static_cast<float>(1 / (cellWidth * scale)), static_cast<float>(-1 / (cellHeight * scale)));
    glUniform2i(flat_.at("size"), static_cast<GLint>(picture.size[0]), static_cast<GLint>(picture.size[1]));
    const auto [across, down] = picture.stride.value_or(std::array<std::size_t, 2>{1, picture.size[0]});
    glUniform2i(flat_.at("stride"), static_cast<GLint>(across), static_cast<GLint>(down));
    const auto mode = [](const std::optional<AddressMode>& outside) {
        return outside ? static_cast<GLint>(*outside) : -1;
    };
    glUniform2i(flat_.at("outside"), mode(picture.outside[0]), mode(picture.outside[1]));
    glUniform4fv(flat_.at("border"), 1, picture.border.data());
    glUniform3i(flat_.at("overlays"), static_cast<GLint>(display.markZero), static_cast<GLint>(display.markNan),
                static_cast<GLint>(display.markInfinity));
    glUniform1f(flat_.at("stripe"), em(0.25F) * static_cast<float>(scale));
}

void PictureRenderer::prepare(const SpacePicture& picture) const {
    const double scale = ImGui::GetIO().DisplayFramebufferScale.x;
    const Affine fromFragment{{{{1 / scale, 0, 0}, {0, -1 / scale, 0}, {0, 0, 1}}},
                              {0, ImGui::GetIO().DisplaySize.y, 0}};
    const CellShader& shader = *space_;
    begin(shader, *picture.texels, picture.cut ? picture.cut->samples : nullptr, picture.range, picture.display);
    const auto side = [&](std::size_t axis) { return static_cast<GLint>(picture.size[axis]); };
    glUniform3i(shader.at("size"), side(0), side(1), side(2));
    shader.set("kind", picture.kind);
    shader.set("first", picture.first);
    shader.setAffine("rays", picture.rays.after(fromFragment));
    // A software renderer needs fewer steps even at rest.
    static const bool isSoftware =
        std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).find("pipe") !=
        std::string_view::npos;
    const int stepsAtRest = isSoftware ? 48 : 256;
    const int steps = picture.isMoving ? 14 : stepsAtRest;
    shader.set("steps", picture.seesThrough ? steps : 0);
    glUniform1f(shader.at("diagonal"), static_cast<float>(picture.diagonal));
    shader.set("cuts", picture.cut.has_value());
    if (!picture.cut) return;
    shader.setAffine("toCut", picture.cut->fromTexels);
    glUniform2i(shader.at("cutSize"), static_cast<GLint>(picture.cut->size[0]),
                static_cast<GLint>(picture.cut->size[1]));
    shader.set("cutFirst", picture.cut->first);
    glUniform2fv(shader.at("cutRange"), 1, picture.cut->range.data());
}

} // namespace texelscope
