#pragma once

#include "base/text.hpp"
#include "codegen/program.hpp"

#include <fmt/format.h>

namespace texelscope {

using Fields = std::vector<FieldId>;

/// More values than this go into a data file.
constexpr std::size_t mostPrintedValues = 4096;
/// An exported program lists more samples than this only when it is asked to.
constexpr std::size_t mostListedSamples = 64;

class CodeWriter {
public:
    /// Lines that come from the given scenario fields.
    template <class... Args> void from(const Fields& fields, fmt::format_string<Args...> format, Args&&... args) {
        verbatim(fmt::format(format, std::forward<Args>(args)...), fields);
    }
    template <class... Args> void add(fmt::format_string<Args...> format, Args&&... args) {
        from({}, format, std::forward<Args>(args)...);
    }

    void verbatim(std::string_view text, const Fields& fields = {}) {
        for (const std::string_view line : split(text, '\n')) program.lines.push_back({std::string(line), fields});
    }

    /// A declaration with a list of `count` items, in lines of a readable length.
    template <class Literal>
    void list(const Fields& fields, std::string_view declaration, std::size_t count, Literal literal) {
        std::string text = fmt::format("    {} = {{", declaration);
        std::size_t column = text.size();
        for (std::size_t i = 0; i < count; ++i) {
            const std::string item = literal(i) + (i + 1 < count ? "," : "");
            const bool wraps = column + item.size() > 110;
            if (wraps || i > 0) text += wraps ? "\n        " : " ";
            column = (wraps ? 8 : column + 1) + item.size();
            text += item;
        }
        verbatim(text + "};", fields);
    }

    Program program;
};

std::string numberLiteral(ScalarType type, double value);
std::string floatLiteral(float value);

/// A C++ string literal that holds exactly this text and can do nothing else.
std::string stringLiteral(std::string_view text);

void writeTextureProgram(const Scenario& scenario, std::string_view dataFileName, CodeWriter& code);
void writeCupyScript(const Scenario& scenario, std::string_view dataFileName, CodeWriter& code);
void writeLabProgram(const Scenario& scenario, CodeWriter& code);

} // namespace texelscope
