#pragma once

#include "base/enum_table.hpp"
#include "scenario/tables/choices.hpp"

#include <array>

namespace texelscope {

/// The part of a table that files and the editor need, from rows that each have a key, a CUDA name and help.
template <const auto& Rows> std::span<const Choice> choicesIn() {
    static_assert(describesEveryValue(Rows), "each value needs a row, in the same order");
    static constexpr auto choices = [] {
        std::array<Choice, Rows.size()> list{};
        for (std::size_t i = 0; i < list.size(); ++i) {
            list[i] = {Rows[i].key, Rows[i].cudaName, Rows[i].help};
            if constexpr (requires { Rows[i].otherNames; }) list[i].otherNames = Rows[i].otherNames;
        }
        return list;
    }();
    return choices;
}

template <class Enum> struct NamedValue {
    Enum id;
    std::string_view key;
    std::string_view cudaName;
    std::string_view help;
    std::string_view otherNames{};
};

#define TEXELSCOPE_CHOICES(Enum, ...)                                                                                  \
    template <> std::span<const Choice> choicesOf<Enum>() {                                                            \
        using enum Enum;                                                                                               \
        static constexpr auto rows = std::to_array<NamedValue<Enum>>({__VA_ARGS__});                                   \
        return choicesIn<rows>();                                                                                      \
    }

} // namespace texelscope
