#include "program/places.hpp"

#include <cpptrace/basic.hpp>
#include <cpptrace/utils.hpp>

namespace texelscope {

void resolvePlaces(Trace& trace, RunDetail& detail, const std::filesystem::path& program, const Sources& sources) {
    const auto forAll = [&](const std::function<void(Place&)>& visit) {
        forEachPlace(trace, visit);
        forEachPlace(detail, visit);
    };
    std::map<CodeAddress, std::vector<SourceLine>> lines;
    forAll([&](const Place& place) {
        for (const CodeAddress& address : place.addresses) lines[address];
    });
    cpptrace::object_trace wanted;
    // A return address may belong to the next line, and the byte before it to the call.
    for (const auto& [address, found] : lines)
        wanted.frames.push_back(
            {.object_address = address.offset - 1,
             .object_path = address.module == 0 ? program.string() : trace.libraries.at(address.module - 1)});
    cpptrace::experimental::set_cache_mode(cpptrace::cache_mode::hybrid);
    cpptrace::enable_inlined_call_resolution(true);

    // Each address gives its inlined calls, the innermost first, and then its function.
    std::map<std::string, std::optional<std::string>> names;
    auto current = lines.begin();
    for (const cpptrace::stacktrace_frame& frame : wanted.resolve()) {
        if (current == lines.end()) break;
        const auto [name, isNew] = names.try_emplace(frame.filename);
        if (isNew) name->second = sources.nameOf(frame.filename);
        if (name->second && frame.line.value_or(0) != 0) current->second.push_back({*name->second, frame.line.value()});
        if (!frame.is_inline) ++current;
    }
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
