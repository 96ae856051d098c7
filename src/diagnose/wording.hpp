#pragma once

#include <string>
#include <string_view>

namespace texelscope {

/// To so many significant digits. It has an exponent only where zeros would be too many to count.
std::string number(double value, int digits = 7);

/// "0.25%", for a part of a whole.
std::string percent(double part, double whole);

/// Either may be empty, and neither is said twice.
std::string joinSentences(std::string_view first, std::string_view second);

/// A message, which has no last full stop, with one more sentence of that form. The sentence may be empty.
std::string withSentence(std::string_view message, std::string_view sentence);

} // namespace texelscope
