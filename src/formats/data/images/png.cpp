#include "formats/data/decoding.hpp"
#include "formats/data/encoders.hpp"
#include "formats/data/stated_spacing.hpp"

#include <png.h>

namespace texelscope {

namespace {

struct PngReader {
    std::string_view rest;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);

    explicit PngReader(std::string_view content) : rest(content) { png_set_read_fn(png, this, read); }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    // libpng allows an error handler to throw, provided that it does not return.
    static void fail(png_structp /*png*/, png_const_charp message) { refuse("the PNG is damaged: {}", message); }

    static void read(png_structp png, png_bytep out, std::size_t count) {
        std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest;
        if (count > rest.size()) refuse("the PNG is truncated: it ends before its last pixel");
        std::memcpy(out, rest.data(), count);
        rest.remove_prefix(count);
    }
};

} // namespace

DecodedFile decodePng(const EncodedFile& input) {
    const std::string_view content = input.content;
    PngReader reader(content); // NOLINT(misc-const-correctness): libpng's callback advances it
    png_structp png = reader.png;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, reader.info);
    const std::size_t width = png_get_image_width(png, reader.info);
    const std::size_t height = png_get_image_height(png, reader.info);
    if (saturatingProduct({png_get_rowbytes(png, reader.info), height}) > content.size() * bestDeflateRatio) {
        refuse("its header claims {} x {} pixels, which a file of {} bytes cannot hold", width, height, content.size());
    }
    if (png_get_color_type(png, reader.info) == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png);
    png_set_packing(png);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader.info);

    const ScalarType type = png_get_bit_depth(png, reader.info) == 16 ? ScalarType::Uint16 : ScalarType::Uint8;
    DecodedFile file = allocateImage({type, png_get_channels(png, reader.info)}, width, height);
    png_uint_32 across = 1;
    png_uint_32 down = 1;
    png_get_pHYs(png, reader.info, &across, &down, nullptr);
    file.spacing = spacingFromDensity(across, down);
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t y = 0; y < height; ++y) {
            report(input.progress, y, height);
            png_read_row(png, reinterpret_cast<png_bytep>(&file.bytes[y * width * file.format.bytes()]), nullptr);
        }
    }
    return file;
}

std::string encodePng(std::size_t width, std::size_t height, std::span<const std::uint8_t> pixels) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width),
                    .height = static_cast<png_uint_32>(height),
                    .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string content(size, '\0');
    if (png_image_write_to_memory(&image, content.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
        refuse("cannot encode the PNG: {}", image.message);
    content.resize(size);
    return content;
}

} // namespace texelscope
