#pragma once

// What a program's probes mean: the compiler's tables for its files, joined into one.

#include "program/sources.hpp"

namespace texelscope {

/// In the order of the compiler's own list.
enum class ValueKind : std::uint8_t { Unknown, Signed, Unsigned, Float, Bool, Pointer, Record, Array };

struct SourceType {
    struct Member {
        std::string name; ///< empty for a base class, or a union with no name
        const SourceType* type = nullptr;
        std::uint64_t firstBit = 0;
        std::uint32_t bits = 0; ///< 0 unless it is a bit-field
    };

    ValueKind kind = ValueKind::Unknown;
    std::size_t bytes = 0;
    const SourceType* element = nullptr; ///< of an array, or what a pointer points to
    std::vector<Member> members;

    [[nodiscard]] bool isCompound() const { return kind == ValueKind::Record || kind == ValueKind::Array; }
};

struct SourceScope {
    const SourceScope* outer = nullptr;

    [[nodiscard]] bool liesIn(const SourceScope* other) const {
        return this == other || (outer != nullptr && outer->liesIn(other));
    }
};

struct SourceVariable {
    std::string name;
    const SourceType* type = nullptr;
    const SourceScope* scope = nullptr; ///< null for a __shared__ or a global one
    bool isResult = false;              ///< it stands for what its function returns
    std::vector<std::uint32_t> setters; ///< its probes
};

struct SourceProbe {
    SourceLine line;              ///< 0 outside the user's files
    std::uint32_t lineNumber = 0; ///< the same for all probes on one line, and no other's
    std::string_view text;        ///< of that line
    std::uint32_t column = 0;
    const SourceScope* scope = nullptr;
    bool isAtClosingBrace = false;
    bool mayBeSame = false;  ///< it looks at a variable again after a call
    std::uint32_t bytes = 0; ///< of a value

    // One of these is set, by its kind.
    const SourceVariable* variable = nullptr;
    std::string function;
    const SourceType* accessed = nullptr;
};

class SourceProbes {
public:
    SourceProbes(std::span<const std::string> tables, const Sources& sources);
    SourceProbes(const SourceProbes&) = delete;
    SourceProbes& operator=(const SourceProbes&) = delete;

    [[nodiscard]] const SourceProbe& operator[](std::size_t number) const { return probes_.at(number); }
    [[nodiscard]] std::size_t size() const { return probes_.size(); }
    /// Null where there is none of that name and size.
    [[nodiscard]] const SourceType* globalType(std::string_view name, std::size_t bytes) const;
    /// Those that are `extern __shared__`.
    [[nodiscard]] std::vector<const SourceVariable*> dynamicArrays() const;

private:
    struct File {
        std::vector<SourceType> types;
        std::vector<SourceScope> scopes;
        std::vector<SourceVariable> variables;
    };

    void add(const std::string& table, const Sources& sources, File& file);

    std::vector<File> files_;
    std::vector<SourceProbe> probes_;
    std::map<SourceLine, std::pair<std::uint32_t, std::string>> lines_; ///< each one's number and text
};

} // namespace texelscope
