#pragma once

#include <cstddef>
#include <magic_enum/magic_enum.hpp>

namespace texelscope {

/// Whether the rows' `id`s are every value of their enumeration, in order. Each table asserts this, so a value that is
/// added without its row does not compile. The first `skipped` values have no row.
template <class Rows> consteval bool describesEveryValue(const Rows& rows, std::size_t skipped = 0) {
    if (skipped + rows.size() != magic_enum::enum_count<decltype(rows[0].id)>()) return false;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (static_cast<std::size_t>(rows[i].id) != skipped + i) return false;
    }
    return true;
}

template <class Rows, class Enum> constexpr const auto& rowOf(const Rows& rows, Enum id) {
    return rows.at(static_cast<std::size_t>(id) - static_cast<std::size_t>(rows[0].id));
}

} // namespace texelscope
