#include "formats/data/decoders.hpp"

#include <cstdio>
#include <jpeglib.h>

namespace texelscope {

namespace {

struct JpegReader {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct state{};

    JpegReader() {
        state.err = jpeg_std_error(&errors);
        errors.error_exit = fail;
        // A truncated file is only a warning to libjpeg, which would then invent grey pixels.
        errors.emit_message = [](j_common_ptr common, int level) {
            if (level < 0) fail(common);
        };
        jpeg_create_decompress(&state);
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&state); }

    static void fail(j_common_ptr common) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        common->err->format_message(common, message.data());
        refuse("the JPEG is damaged or truncated: {}", message.data());
    }
};

} // namespace

DecodedFile decodeJpeg(std::string_view content, Progress* progress) {
    JpegReader reader;
    jpeg_decompress_struct& jpeg = reader.state;
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(content.data()), content.size());
    jpeg_read_header(&jpeg, TRUE);
    // Huffman coding spends at least one bit on each 8 x 8 block.
    if (jpeg.arith_code == FALSE && std::size_t{jpeg.image_width} * jpeg.image_height > content.size() * 8 * 64) {
        refuse("its header claims {} x {} pixels, which a file of {} bytes cannot hold", jpeg.image_width,
               jpeg.image_height, content.size());
    }
    if (jpeg.num_components > 4) refuse("the JPEG has {} channels; at most 4 are possible", jpeg.num_components);
    DecodedFile file = allocateImage({ScalarType::Uint8, static_cast<std::size_t>(jpeg.num_components)},
                                     jpeg.image_width, jpeg.image_height);
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
        report(progress, jpeg.output_scanline, jpeg.output_height);
        auto* row = reinterpret_cast<JSAMPROW>(&file.bytes[jpeg.output_scanline * file.size[0] * file.format.channels]);
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    return file;
}

} // namespace texelscope
