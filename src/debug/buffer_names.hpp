#pragma once

#include "trace/detail.hpp"

#include <fmt/format.h>

namespace texelscope {

/// Never empty.
inline std::string nameOf(const BufferFacts& buffer) {
    if (!buffer.name.empty()) return buffer.name;
    return fmt::format("{}{}", buffer.kind == MemoryKind::Array ? "array" : "buffer", buffer.id);
}

/// Null where the run has none with that number.
inline const BufferFacts* findBuffer(const RunDetail& detail, BufferId id) {
    const auto found = std::ranges::lower_bound(detail.buffers, id, {}, &BufferFacts::id);
    return found != detail.buffers.end() && found->id == id ? &*found : nullptr;
}

} // namespace texelscope
