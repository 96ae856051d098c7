#include "ui/render/texel_image.hpp"

#include <glad/glad.h>

namespace texelscope {

namespace {

struct GlLayout {
    GLint internal;
    GLenum channels;
    GLenum scalar;
};

GlLayout glLayoutOf(TexelFormat format) {
    constexpr std::array<std::array<GLint, 4>, 3> internal{{{GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI},
                                                            {GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI},
                                                            {GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI}}};
    constexpr std::array<GLenum, 4> channels{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER};
    constexpr std::array<GLenum, 3> scalars{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
    const std::size_t width = bytesOf(format.type) / 2;
    return {internal[width][format.channels - 1], channels[format.channels - 1], scalars[width]};
}

} // namespace

TexelFormat sampleFormat(const Outcome& outcome) {
    return {scalarType(outcome.kind, 32).value_or(ScalarType::Uint32), outcome.components};
}

TexelImage::~TexelImage() {
    interop_.reset();
    glDeleteTextures(1, &texture_);
}

void TexelImage::allocate(TexelFormat format, std::size_t count) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    const unsigned shift = std::max(static_cast<unsigned>(std::bit_width(count - 1) + 1) / 2, 6U);
    const std::size_t rows = divideUp(count, std::size_t{1} << shift);
    if ((1 << shift) > largest)
        refuse("{} values are too many to show: OpenGL here allows textures of {} a side", count, largest);
    const bool fits = texture_ != 0 && shift == rowShift_ && rows == rows_ && format.bytes() == format_.bytes() &&
                      format.channels == format_.channels;
    format_ = format;
    if (fits) return;

    interop_.reset();
    glDeleteTextures(1, &texture_);
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    const GlLayout layout = glLayoutOf(format);
    glGetError();
    glTexImage2D(GL_TEXTURE_2D, 0, layout.internal, 1 << shift, static_cast<GLsizei>(rows), 0, layout.channels,
                 layout.scalar, nullptr);
    rowShift_ = shift;
    rows_ = glGetError() == GL_NO_ERROR ? rows : 0;
    if (rows_ == 0) refuse("OpenGL ran out of memory for {} values; use less data or fewer samples", count);
}

void TexelImage::upload(TexelFormat format, std::span<const std::byte> bytes) {
    Bytes narrowed;
    if (format.type == ScalarType::Float64) {
        narrowed = convertScalars(bytes, format.type, ScalarType::Float32);
        format.type = ScalarType::Float32;
        bytes = narrowed;
    }
    const std::size_t count = bytes.size() / format.bytes();
    allocate(format, count);
    const GlLayout layout = glLayoutOf(format);
    const std::size_t fullRows = count >> rowShift_;
    const std::size_t rest = count - (fullRows << rowShift_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    if (fullRows > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1 << rowShift_, static_cast<GLsizei>(fullRows), layout.channels,
                        layout.scalar, bytes.data());
    if (rest > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, static_cast<GLint>(fullRows), static_cast<GLsizei>(rest), 1,
                        layout.channels, layout.scalar, &bytes[(count - rest) * format.bytes()]);
}

void TexelImage::receive(const GpuRun& run) {
    allocate(sampleFormat(run.outcome()), texelCount(run.outcome().shape));
    if (!interop_) interop_ = registerGlTexture(texture_, rowShift_);
    run.writeTo(*interop_);
}

std::vector<std::uint32_t> TexelImage::readRow(std::size_t row) const {
    GLint previous = 0;
    GLuint framebuffer = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &previous);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
    std::vector<std::uint32_t> words(format_.channels << rowShift_);
    glReadPixels(0, static_cast<GLint>(row), 1 << rowShift_, 1, glLayoutOf(format_).channels, GL_UNSIGNED_INT,
                 words.data());
    glBindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(previous));
    glDeleteFramebuffers(1, &framebuffer);
    return words;
}

} // namespace texelscope
