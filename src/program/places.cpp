#include "program/places.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "compiler/code_lines.hpp"

#include <boost/icl/interval_set.hpp>

namespace texelscope {

CodeMap::CodeMap(const std::filesystem::path& program, const Sources& sources) : sources_(sources) {
    const auto code =
        compiler::CodeLines::fromBytes(readFile(compiler::CodeLines::fileFor(program), limits::dataBytes));
    for (const std::string& file : code.files) files_.push_back(sources.nameOf(file).value_or(""));
    for (const compiler::CodeSpan& span : code.spans) {
        if (!files_.at(span.file).empty()) spans_.push_back({span.first, span.end, span.file, span.line});
    }
}

std::vector<std::array<std::uint64_t, 2>> CodeMap::codeAt(const SourceLine& line) const {
    // Of the spans that hold an address, the first has its own line.
    boost::icl::interval_set<std::uint64_t> claimed;
    std::vector<std::array<std::uint64_t, 2>> code;
    for (const Span& span : spans_) {
        const auto stretch = boost::icl::interval<std::uint64_t>::right_open(span.first, span.end);
        if (span.line == line.line && files_[span.file] == line.file) {
            for (const auto& part : decltype(claimed)(stretch) - claimed)
                code.push_back({first(part), last_next(part)});
        }
        claimed += stretch;
    }
    return code;
}

void CodeMap::resolve(const std::function<void(const PlaceVisitor&)>& forEachPlace) const {
    std::map<CodeAddress, std::vector<SourceLine>> lines;
    forEachPlace([&](const Place& place) {
        for (const CodeAddress& address : place.addresses) lines[address];
    });
    // Only the program's own module is made of the user's files.
    for (const Span& span : spans_) {
        // A return address may belong to the next line, and the byte before it to the call.
        const auto end = lines.upper_bound({0, span.end});
        for (auto entry = lines.upper_bound({0, span.first}); entry != end; ++entry)
            entry->second.push_back({files_[span.file], span.line});
    }
    forEachPlace([&](Place& place) {
        // The compiler gives a variable's line itself.
        std::erase_if(place.lines, [&](const SourceLine& line) { return !sources_.nameOf(line.file); });
        for (SourceLine& line : place.lines) line.file = *sources_.nameOf(line.file);
        for (const CodeAddress& address : place.addresses) {
            for (const SourceLine& line : lines[address]) {
                if (place.lines.empty() || place.lines.back() != line) place.lines.push_back(line);
            }
        }
    });
}

} // namespace texelscope
