#pragma once

#include "scenario/fields/fields.hpp"

namespace texelscope {

// Builds a field's description from its member of Scenario, for field_table.cpp.

/// How one C++ type appears as a FieldValue.
template <class T> struct Codec {
    static constexpr void describe(Field& field) {
        if constexpr (std::is_enum_v<T>) {
            field.kind = FieldKind::Choice;
            field.choices = choicesOf<T>;
        } else if constexpr (std::is_integral_v<T>) {
            field.kind = std::is_same_v<T, bool> ? FieldKind::Flag : FieldKind::Integer;
        } else {
            field.kind = FieldKind::Real;
            field.singlePrecision = std::is_same_v<T, Real>;
        }
    }
    static void encode(const T& value, FieldValue& out) { out.numbers.push_back(static_cast<double>(value)); }
    static T decode(const FieldValue& in, std::size_t i) {
        if constexpr (std::is_enum_v<T>) return static_cast<T>(static_cast<int>(in.numbers[i]));
        else if constexpr (std::is_same_v<T, Real>) return static_cast<float>(in.numbers[i]);
        else return static_cast<T>(in.numbers[i]);
    }
};

template <> struct Codec<std::string> {
    static constexpr void describe(Field& field) { field.kind = FieldKind::Text; }
    static void encode(const std::string& value, FieldValue& out) { out.text = value; }
    static std::string decode(const FieldValue& in, std::size_t /*index*/) { return in.text; }
};

template <class T, std::size_t N> struct Codec<std::array<T, N>> {
    static constexpr void describe(Field& field) {
        Codec<T>::describe(field);
        field.count = N;
    }
    static void encode(const std::array<T, N>& values, FieldValue& out) {
        for (const T& value : values) Codec<T>::encode(value, out);
    }
    static std::array<T, N> decode(const FieldValue& in, std::size_t /*index*/) {
        std::array<T, N> values{};
        for (std::size_t i = 0; i < std::min(N, in.numbers.size()); ++i) values[i] = Codec<T>::decode(in, i);
        return values;
    }
};

template <class T> struct Codec<std::optional<T>> {
    static constexpr void describe(Field& field) {
        Codec<T>::describe(field);
        field.optional = true;
    }
    static void encode(const std::optional<T>& value, FieldValue& out) {
        if (value) Codec<T>::encode(*value, out);
    }
    static std::optional<T> decode(const FieldValue& in, std::size_t index) {
        return in.numbers.empty() ? std::nullopt : std::optional(Codec<T>::decode(in, index));
    }
};

/// Lists of any length, which have readers, writers and editors of their own.
template <class T> constexpr bool isBulk = false;
template <class T> inline constexpr bool isBulk<Shared<T>> = true;
template <class T> inline constexpr bool isBulk<std::vector<T>> = true;

/// `Access` is a function object that gives the member of a scenario.
template <class Access>
constexpr Field field(FieldId id, std::string_view key, Access /*access*/, FieldGroup group, std::string_view label,
                      std::string_view cudaName, std::string_view help, const FieldTraits& traits = {}) {
    using T = std::remove_cvref_t<std::invoke_result_t<Access, Scenario&>>;
    Field made{traits, id, key, group, label, cudaName, help};
    made.same = [](const Scenario& a, const Scenario& b) { return Access()(a) == Access()(b); };
    if constexpr (!isBulk<T>) {
        Codec<T>::describe(made);
        made.get = [](const Scenario& scenario) {
            FieldValue value;
            Codec<T>::encode(Access()(scenario), value);
            return value;
        };
        made.set = [](Scenario& scenario, const FieldValue& value) { Access()(scenario) = Codec<T>::decode(value, 0); };
    }
    return made;
}

struct AnyMember {
    template <class T> operator T() const;
};

/// How many members a plain struct has, found by trying ever longer initializers.
template <class Struct, class... SoFar> consteval std::size_t memberCount() {
    if constexpr (requires { Struct{SoFar()..., AnyMember()}; }) return memberCount<Struct, SoFar..., AnyMember>();
    else return sizeof...(SoFar);
}

} // namespace texelscope
