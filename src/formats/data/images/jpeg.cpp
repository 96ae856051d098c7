#include "formats/data/decoding.hpp"
#include "formats/data/stated_spacing.hpp"

#include <cstdio>
#include <jpeglib.h>
// It needs jpeglib.h first.
#include <jerror.h>

namespace texelscope {

namespace {

struct JpegReader {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct state{};
    bool endsEarly = false; ///< which may cost no more than the end marker
    std::string damage;     ///< the first warning that puts pixels in doubt

    JpegReader() {
        state.err = jpeg_std_error(&errors);
        errors.error_exit = fail;
        errors.emit_message = warn;
        jpeg_create_decompress(&state);
        state.client_data = this;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&state); }

    static std::string messageOf(j_common_ptr common) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        common->err->format_message(common, message.data());
        return message.data();
    }

    static void fail(j_common_ptr common) { refuse("the JPEG is damaged or truncated: {}", messageOf(common)); }

    /// Most warnings are about padding or a camera's odd headers, and leave the pixels as they are.
    static void warn(j_common_ptr common, int level) {
        if (level >= 0) return;
        JpegReader& reader = *static_cast<JpegReader*>(common->client_data);
        const int code = common->err->msg_code;
        // libjpeg would go on with grey pixels of its own.
        if (code == JWRN_HIT_MARKER) fail(common);
        if (code == JWRN_JPEG_EOF) reader.endsEarly = true;
        if (reader.damage.empty() &&
            (code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC || code == JWRN_ARITH_BAD_CODE))
            reader.damage = messageOf(common);
    }

    /// Whether every coefficient is known to have arrived, in a file that has no end marker.
    bool isComplete() {
        if (state.arith_code != FALSE || !damage.empty()) return false;
        if (state.progressive_mode == FALSE) return jpeg_has_multiple_scans(&state) == FALSE;
        return std::all_of(state.coef_bits, state.coef_bits + state.num_components, [](const auto& bitsToCome) {
            return std::ranges::all_of(bitsToCome, [](int bits) { return bits == 0; });
        });
    }
};

} // namespace

DecodedFile decodeJpeg(const EncodedFile& input) {
    const std::string_view content = input.content;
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
    file.spacing = spacingFromDensity(jpeg.X_density, jpeg.Y_density);
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
        report(input.progress, jpeg.output_scanline, jpeg.output_height);
        auto* row = reinterpret_cast<JSAMPROW>(&file.bytes[jpeg.output_scanline * file.size[0] * file.format.channels]);
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    if (reader.endsEarly && !reader.isComplete()) refuse("the JPEG is truncated: it ends before its last pixel");
    if (jpeg.out_color_space == JCS_CMYK) {
        file.note(FieldId::DataChannels, "the channels are CMYK inks, not RGBA{}",
                  jpeg.saw_Adobe_marker != FALSE ? ", and 0 stands for full ink" : "");
    }
    if (!reader.damage.empty()) file.note(FieldId::DataFiles, "some pixels may be wrong: {}", reader.damage);
    return file;
}

} // namespace texelscope
