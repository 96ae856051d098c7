#pragma once

#include <string>
#include <string_view>

namespace texelscope {

/// Valid TOML with one key changed and every other byte as it was. `key` is dotted, and matches in any spelling that
/// the readers take. An empty `value` removes it. Throws UserError where the key is written as a table.
std::string withTomlValue(std::string text, std::string_view key, std::string_view value);

} // namespace texelscope
