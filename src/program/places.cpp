#include "program/places.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "compiler/code_lines.hpp"

namespace texelscope {

namespace {

using LinesByAddress = std::map<CodeAddress, std::vector<SourceLine>>;

/// Only the program's own module is made of the user's files.
void lookUp(LinesByAddress& wanted, const std::filesystem::path& program, const Sources& sources) {
    const auto code =
        compiler::CodeLines::fromBytes(readFile(compiler::CodeLines::fileFor(program), limits::dataBytes));
    std::vector<std::optional<std::string>> names;
    names.reserve(code.files.size());
    for (const std::string& file : code.files) names.push_back(sources.nameOf(file));
    for (const compiler::CodeSpan& span : code.spans) {
        const std::optional<std::string>& name = names.at(span.file);
        if (!name) continue;
        // A return address may belong to the next line, and the byte before it to the call.
        const auto end = wanted.upper_bound({0, span.end});
        for (auto entry = wanted.upper_bound({0, span.first}); entry != end; ++entry)
            entry->second.push_back({*name, span.line});
    }
}

} // namespace

void resolvePlaces(Trace& trace, RunDetail& detail, const std::filesystem::path& program, const Sources& sources) {
    const auto forAll = [&](const std::function<void(Place&)>& visit) {
        forEachPlace(trace, visit);
        forEachPlace(detail, visit);
    };
    LinesByAddress lines;
    forAll([&](const Place& place) {
        for (const CodeAddress& address : place.addresses) lines[address];
    });
    lookUp(lines, program, sources);
    forAll([&](Place& place) {
        // The compiler gives a variable's line itself.
        std::erase_if(place.lines, [&](const SourceLine& line) { return !sources.nameOf(line.file); });
        for (SourceLine& line : place.lines) line.file = *sources.nameOf(line.file);
        for (const CodeAddress& address : place.addresses) {
            for (const SourceLine& line : lines[address]) {
                if (place.lines.empty() || place.lines.back() != line) place.lines.push_back(line);
            }
        }
    });
}

} // namespace texelscope
