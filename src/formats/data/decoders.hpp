#pragma once

#include "formats/data/data_files.hpp"

namespace texelscope {

struct DecodedFile {
    TexelFormat format;
    Extent size{};
    Bytes bytes;
};

/// Sizes the buffer for a header's claims, after checking them against the product's limits.
DecodedFile allocateImage(TexelFormat format, std::size_t width, std::size_t height);

DecodedFile decodePng(std::string_view content, Progress* progress);
DecodedFile decodeJpeg(std::string_view content, Progress* progress);
DecodedFile decodeExr(const std::filesystem::path& path, Progress* progress);
DecodedFile decodeNpy(std::string_view content, const DataLayout& request, Progress* progress);
DecodedFile decodeCsv(std::string content, const DataLayout& request, Progress* progress);

} // namespace texelscope
