#pragma once

#include "formats/data/data_files.hpp"

namespace texelscope {

/// One of the files of a stack, and what the scenario says about them.
struct EncodedFile {
    std::string_view content;
    std::filesystem::path path;
    DataLayout stated; ///< of the whole stack
    ReadOptions options;
    std::size_t filesInStack = 1;
    Progress* progress = nullptr;
    Compression compression = Compression::None; ///< of raw bytes
};

struct DecodedFile {
    TexelFormat format;
    Extent size{};
    Bytes bytes;
    std::vector<ReadNote> notes;
    std::vector<std::filesystem::path> namedFiles; ///< others that were read
    Compression compression = Compression::None;
    std::optional<TextureShape> shape;
    Spacing spacing = evenSpacing;

    template <class... Args> void note(FieldId field, fmt::format_string<Args...> message, Args&&... args) {
        notes.push_back({field, fmt::format(message, std::forward<Args>(args)...)});
    }
};

/// An .npy file's values in C order, with the shape that NumPy gives them.
struct NpyArray {
    std::vector<std::size_t> shape;
    ScalarType type{};
    Bytes bytes;
};
/// 64-bit integers become doubles if `stated` has a type.
NpyArray readNpyArray(std::string_view content, const DataLayout& stated, Progress* progress);

DecodedFile decodeBmp(const EncodedFile& input);
DecodedFile decodeCsv(const EncodedFile& input);
DecodedFile decodeDds(const EncodedFile& input);
/// Reads from the path, not the content.
DecodedFile decodeExr(const EncodedFile& input);
DecodedFile decodeJpeg(const EncodedFile& input);
DecodedFile decodeKtx(const EncodedFile& input);
DecodedFile decodeNetpbm(const EncodedFile& input);
DecodedFile decodeNpy(const EncodedFile& input);
DecodedFile decodeNpz(const EncodedFile& input);
DecodedFile decodeNrrd(const EncodedFile& input);
DecodedFile decodePng(const EncodedFile& input);
DecodedFile decodeRadiance(const EncodedFile& input);
DecodedFile decodeRaw(const EncodedFile& input);
DecodedFile decodeTiff(const EncodedFile& input);

/// Whether the file has just the bytes that the stated type and size need, with or without mip levels.
bool fitsAsRaw(const EncodedFile& input);

} // namespace texelscope
