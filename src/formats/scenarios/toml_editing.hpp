#pragma once

#include "base/encoding.hpp"

#include <string>
#include <string_view>

namespace texelscope {

/// Valid TOML with one key changed and every other byte as it was. `key` is dotted, and matches in any spelling that
/// the readers take. An empty `value` removes it. Comments inside the old value move above the key. Throws UserError
/// where the key is written as a table.
std::string withTomlValue(std::string text, std::string_view key, std::string_view value);

/// The comments in some TOML, a line for each.
std::string commentsIn(std::string_view text);

// Each makes new text look as `original` does.
std::string inLineEndingsOf(std::string_view original, std::string_view text);
std::string inEncodingOf(const DecodedText& original, std::string_view text);

} // namespace texelscope
