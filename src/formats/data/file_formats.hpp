#pragma once

#include "formats/data/decoders.hpp"

namespace texelscope {

/// Tells the format by its signature, since endings are often wrong, and otherwise by its ending or its looks.
/// Refuses, by name, a format that is known but not read.
DecodedFile decodeAnyFormat(const EncodedFile& input);

} // namespace texelscope
