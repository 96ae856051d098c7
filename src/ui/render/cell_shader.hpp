#pragma once

#include "scenario/fetches/transform.hpp"
#include "ui/render/texel_image.hpp"

#include <map>

namespace texelscope {

/// A fragment shader that starts with cells.glsl, over one triangle that covers the viewport.
class CellShader {
public:
    /// Throws UserError if the driver cannot compile it.
    explicit CellShader(std::string_view fragmentName);
    CellShader(const CellShader&) = delete;
    CellShader& operator=(const CellShader&) = delete;
    ~CellShader();

    void use() const;
    [[nodiscard]] int at(const std::string& uniform) const;
    void set(const std::string& uniform, auto value) const { setInteger(uniform, static_cast<int>(value)); }
    void setAffine(const std::string& uniform, const Affine& affine) const;
    void bind(unsigned unit, const std::string& uniform, unsigned texture) const;
    /// Sets the uniforms that start with its name too.
    void bindImage(unsigned unit, const std::string& uniform, const TexelImage& image) const;

private:
    void setInteger(const std::string& uniform, int value) const;

    unsigned program_ = 0;
    mutable std::map<std::string, int> locations_;
};

} // namespace texelscope
