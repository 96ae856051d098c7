#pragma once

#include "gpu/gpu.hpp"
#include "scenario/data/shape.hpp"

namespace texelscope {

/// Texels or samples in an OpenGL texture, as raw integers in rows of a power of two. The shader gives them their
/// shape.
class TexelImage {
public:
    TexelImage() = default;
    TexelImage(const TexelImage&) = delete;
    TexelImage& operator=(const TexelImage&) = delete;
    ~TexelImage();

    /// Throws UserError where OpenGL has no room.
    void upload(TexelFormat format, std::span<const std::byte> bytes);

    /// Lets the GPU's kernel write into the texture. Throws GpuError where interop is refused.
    void receive(const GpuRun& run);

    /// One row of a 32-bit image, read back from OpenGL.
    [[nodiscard]] std::vector<std::uint32_t> readRow(std::size_t row) const;

    [[nodiscard]] unsigned texture() const { return texture_; }
    [[nodiscard]] unsigned rowShift() const { return rowShift_; }
    [[nodiscard]] TexelFormat format() const { return format_; }

private:
    void allocate(TexelFormat format, std::size_t count);

    unsigned texture_ = 0;
    unsigned rowShift_ = 0;
    std::size_t rows_ = 0;
    TexelFormat format_;
    std::unique_ptr<InteropTarget> interop_;
};

TexelFormat sampleFormat(const Outcome& outcome);

} // namespace texelscope
