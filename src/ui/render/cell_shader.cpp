#include "ui/render/cell_shader.hpp"

#include "base/assets.hpp"

#include <glad/glad.h>

namespace texelscope {

namespace {

void attachShader(GLuint program, GLenum stage, std::string_view name, std::string source = {}) {
    const GLuint shader = glCreateShader(stage);
    const char* start = source.append(asset(name)).c_str();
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

CellShader::CellShader(std::string_view fragmentName) : program_(glCreateProgram()) {
    attachShader(program_, GL_VERTEX_SHADER, "shaders/picture.vert");
    attachShader(program_, GL_FRAGMENT_SHADER, fragmentName, std::string(asset("shaders/cells.glsl")));
    glLinkProgram(program_);
}

CellShader::~CellShader() { glDeleteProgram(program_); }

void CellShader::use() const { glUseProgram(program_); }

int CellShader::at(const std::string& uniform) const {
    const auto [entry, isNew] = locations_.try_emplace(uniform);
    if (isNew) entry->second = glGetUniformLocation(program_, uniform.c_str());
    return entry->second;
}

void CellShader::setInteger(const std::string& uniform, int value) const { glUniform1i(at(uniform), value); }

void CellShader::setAffine(const std::string& uniform, const Affine& affine) const {
    std::array<GLfloat, 12> byRows{};
    for (std::size_t i = 0; i < byRows.size(); ++i)
        byRows[i] = static_cast<GLfloat>(i % 4 == 3 ? affine.offset[i / 4] : affine.rows[i / 4][i % 4]);
    glUniformMatrix4x3fv(at(uniform), 1, GL_TRUE, byRows.data());
}

void CellShader::bind(unsigned unit, const std::string& uniform, unsigned texture) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
    set(uniform, unit);
}

void CellShader::bindImage(unsigned unit, const std::string& uniform, const TexelImage& image) const {
    bind(unit, uniform, image.texture());
    set(uniform + "Shift", image.rowShift());
    set(uniform + "Channels", image.format().channels);
    glUniform2i(at(uniform + "Encoding"), encodingOf(image.format().type),
                static_cast<GLint>(bytesOf(image.format().type) * 8));
}

} // namespace texelscope
