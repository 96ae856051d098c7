#pragma once

#include <optional>
#include <string_view>

namespace texelscope {

/// A format that is recognized only so that it can be named, and not mistaken for raw binary.
struct UnreadFormat {
    std::string_view name; ///< as in "this is a GIF image"
    std::string_view advice;
    std::string_view endings;   ///< in lower case, with spaces between them
    std::string_view signature; ///< empty where it has none
    std::size_t signatureAt = 0;
};

std::optional<UnreadFormat> unreadFormatWithSignature(std::string_view content);
/// `name` is a file's name in lower case.
std::optional<UnreadFormat> unreadFormatWithEnding(std::string_view name);

/// Whether `name` has one of the endings, which are written as in `UnreadFormat`.
bool hasEnding(std::string_view name, std::string_view endings);

} // namespace texelscope
