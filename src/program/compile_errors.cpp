#include "program/compile_errors.hpp"

#include "base/text.hpp"
#include "program/not_covered.hpp"
#include "trace/rules/observed.hpp"

#include <regex>

namespace texelscope {

namespace {

constexpr std::size_t mostErrors = 10;

struct Message {
    SourceLine line;
    std::string kind; ///< "error", "fatal error", "warning", "note", or empty for a line of context
    std::string text;
};

/// The patterns recurse once for each character, so they get no more than a screenful.
std::vector<std::string> shortLines(std::string_view text) {
    constexpr std::size_t longest = 1000;
    constexpr std::size_t mostLines = 2000;
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        if (lines.size() < mostLines) lines.emplace_back(line.substr(0, longest));
    }
    return lines;
}

std::optional<Message> parseMessage(const std::string& line) {
    static const std::regex form(
        R"(^(?:In file included from | +from )?(.+?):(\d{1,9})(?::\d+)?[:,] *(?:(fatal error|error|warning|note): )?(.*)$)");
    std::smatch parts;
    if (!std::regex_match(line, parts, form)) return std::nullopt;
    return Message{{parts[1], static_cast<std::uint32_t>(std::stoul(parts[2]))}, parts[3], parts[4]};
}

std::string inUsersTerms(std::string text) {
    static const std::array<std::pair<std::regex, const char*>, 9> changes{{
        {std::regex(R"('[^']*texelscope_type_\d+[^']*' [{(]aka ('[^']*')[})])"), "$1"},
        {std::regex(R"(\{aka '[^']*texelscope[^']*'\} ?)"), ""},
        {std::regex(R"(texelscope_rt::(Target|Described<void>))"), "void*"},
        {std::regex(R"(texelscope_rt::(Source|Symbol|Described<const void>))"), "const void*"},
        {std::regex(R"(texelscope_rt::AddressMode)"), "cudaTextureAddressMode"},
        {std::regex(R"(texelscope_rt::SurfaceHandle)"), "cudaSurfaceObject_t"},
        {std::regex(R"('(void )?texelscopeConfigure[^']*')"), "the launch's <<<blocks, threads>>>"},
        {std::regex(
             R"(; did you mean '[^']*texelscope[^']*'\?| \[-[fW][^\]]*\]|static assertion failed: |::<lambda\(\)( mutable)?>)"),
         ""},
        {std::regex(R"(texelscope_rt::|texelscope_(?=texture|surface))"), ""},
    }};
    for (const auto& [pattern, replacement] : changes) text = std::regex_replace(text, pattern, replacement);
    return text;
}

std::optional<std::string> uncoveredIn(const std::string& text) {
    static const std::regex ownRefusal("not covered: ([^\"]*)");
    static const std::regex missingHeader(R"(^'?([^ ':]+)'?(: No such file| file not found))");
    static const std::regex unknownName(
        R"('(\w+)' (was not declared|has not been declared|does not name a type|is not a)|(?:undeclared identifier|unknown type name|no member named) '(\w+)')");
    std::smatch found;
    if (std::regex_search(text, found, ownRefusal)) return found[1];
    if (std::regex_search(text, found, missingHeader)) return uncoveredByHeader(found.str(1));
    if (std::regex_search(text, found, unknownName)) return uncoveredByName(found.str(found[1].matched ? 1 : 3));
    return std::nullopt;
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

void addAdvice(Finding& error, std::string_view sourceLine) {
    static const std::regex pointers(
        R"(cannot convert '[\w ]+\*' to '[\w ]+\*'|no known conversion from '[\w ]+\*' to '[\w ]+\*')");
    const std::string& text = error.message;
    const bool launches = has(sourceLine, "<<<") || has(sourceLine, "<< <");
    if (has(sourceLine, "__shared__") &&
        (has(text, "variably modified") || has(text, "no matching function") || has(text, "variable length"))) {
        error.message = "the size of a __shared__ array must be a constant";
        error.advice =
            "Use a constant, or declare the array extern __shared__ and give its size in bytes as the launch's "
            "third argument.";
        error.related.clear();
    } else if (has(sourceLine, "__shared__") && (has(text, "texelscope_type") || has(text, "illegal initializer"))) {
        error.message =
            "a __shared__ variable cannot be declared this way; for one thing, it can have no initial value";
    } else if (has(text, "No such file") || has(text, "file not found")) {
        error.advice = has(text, "helper_") || has(text, "cutil")
                           ? "It belongs to NVIDIA's samples, not to CUDA. Name its folder with -I."
                           : "Name its folder with -I.";
    } else if (!error.place.line().file.ends_with(".cu") && !error.place.line().file.ends_with("h") &&
               (launches || has(text, "threadIdx") || has(text, "blockIdx"))) {
        error.advice = "Kernels and launches belong in a .cu file.";
    } else if (launches && has(text, "expected") && !has(sourceLine, ">>>") && !has(sourceLine, ">> >")) {
        error.advice = "A launch has three brackets on each side: kernel<<<blocks, threads>>>(arguments).";
    } else if (launches && std::regex_search(text, pointers)) {
        error.advice =
            "Declare the pointer with the kernel's own type. A cast would compile, but the kernel would then "
            "misread the bytes.";
    } else if (has(text, "no matching function for call to 'tex") && !has(sourceLine, ">(")) {
        error.advice = "With a texture object, name the type that is fetched, as in tex2D<float>(tex, x, y).";
    }
}

/// In the wrong code page, half of a character may be read as a backslash.
void doubtGuessedEncoding(Finding& error, const Sources& sources) {
    const std::optional<Encoding> guess = sources.guessedEncoding(error.place.line().file);
    const auto isForeign = [](unsigned char byte) { return byte >= 0x80; };
    if (guess && error.advice.empty() && std::ranges::any_of(sources.textAt(error.place.line()), isForeign))
        error.advice =
            fmt::format("The file's encoding was guessed to be {}. If this line looks garbled, name the right "
                        "one with --encoding.",
                        encodingInfo(*guess).key);
}

Finding compilerError(const SourceLine& line, std::string message, FindingId id = FindingId::CompileError) {
    return {.id = id, .severity = Severity::Error, .message = std::move(message), .place = placeAt(line)};
}

Finding errorAt(const SourceLine& line, const std::string& text) {
    if (const auto what = uncoveredIn(text))
        return compilerError(line, notCoveredMessage(*what), FindingId::NotCovered);
    return compilerError(line, inUsersTerms(text));
}

/// What is not covered causes many errors, and the first says it all.
Findings withoutRepeats(const Findings& errors) {
    const bool uncovered = std::ranges::count(errors, FindingId::NotCovered, &Finding::id) > 0;
    Findings kept;
    for (const Finding& error : errors) {
        const auto repeats = [&](const Finding& other) {
            return uncovered || error.place.line().line == 0 ? other.message == error.message
                                                             : other.place == error.place;
        };
        if (kept.size() < mostErrors && (!uncovered || error.id == FindingId::NotCovered) &&
            std::ranges::none_of(kept, repeats))
            kept.push_back(error);
    }
    return kept;
}

Finding unplacedError(std::string_view messages, const std::string& file) {
    const std::vector<std::string> lines = shortLines(trimmed(messages));
    const auto error = std::ranges::find_if(lines, [](const std::string& line) { return has(line, "rror"); });
    const std::string_view shown = error != lines.end() ? *error : lines.empty() ? std::string_view() : lines[0];
    return compilerError({file, 0}, fmt::format("the compiler fails: {}", shown));
}

} // namespace

Findings compileErrors(std::string_view messages, const std::string& file, const std::filesystem::path& ownHeaders,
                       Sources& sources) {
    Findings errors;
    // An error in a library's template belongs to the user's line that led there. GCC names that before, and clang
    // after.
    std::optional<SourceLine> context;
    bool inWarning = false;
    for (const std::string& line : shortLines(messages)) {
        const std::optional<Message> message = parseMessage(line);
        if (!message) continue;
        inWarning = message->kind == "warning" || (inWarning && message->kind == "note");
        if (message->kind == "warning") context.reset();
        if (inWarning) continue;
        // A preprocessor that gave up has not told which files it read.
        if (message->kind == "fatal error" && !message->line.file.starts_with(ownHeaders.string()))
            sources.add(message->line.file);
        const std::optional<std::string> name = sources.nameOf(message->line.file);
        const SourceLine place{name.value_or(file), name ? message->line.line : 0};
        if (message->kind.ends_with("error")) {
            errors.push_back(errorAt(name ? place : context.value_or(place), message->text));
            context.reset();
        } else if (name && message->kind.empty()) {
            if (!context) context = place;
        } else if (name && !errors.empty() && errors.back().place.line().line == 0) {
            errors.back().place = placeAt(place);
        } else if (name && !errors.empty() && errors.back().related.empty() && errors.back().place.line() != place) {
            errors.back().related.push_back({placeAt(place), inUsersTerms(std::string(trimmed(message->text)))});
        }
    }
    for (Finding& error : errors) {
        if (error.id != FindingId::CompileError) continue;
        addAdvice(error, sources.textAt(error.place.line()));
        doubtGuessedEncoding(error, sources);
    }
    return errors.empty() ? std::vector{unplacedError(messages, file)} : withoutRepeats(errors);
}

Findings compileNotes(std::string_view messages, const Sources& sources) {
    static const std::regex uninitialized(R"('([\w.\[\]]+)' is (used uninitialized|uninitialized when used))");
    Findings notes;
    for (const std::string& line : shortLines(messages)) {
        const std::optional<Message> message = parseMessage(line);
        const std::optional<std::string> name = message ? sources.nameOf(message->line.file) : std::nullopt;
        if (!name || message->kind != "warning") continue;
        const Place place = placeAt({*name, message->line.line});
        if (std::smatch found; std::regex_search(message->text, found, uninitialized)) {
            notes.push_back(
                {.id = FindingId::MemoryUnfilled,
                 .severity = Severity::Note,
                 .message = fmt::format("{} is used before it is given a value. Here it holds a pattern, which as a "
                                        "float is about -1.7e38; with nvcc it holds leftovers",
                                        found.str(1)),
                 .place = place});
        } else if (has(message->text, "no return statement") ||
                   (has(message->text, "does not return a value") && !has(message->text, "control paths"))) {
            notes.push_back({.id = FindingId::ProgramCrashed,
                             .severity = Severity::Note,
                             .message =
                                 "this function has a result type but no return. A call of it can crash an optimized "
                                 "program, as check's is. Return a value, or make it void",
                             .place = place});
        }
    }
    return notes;
}

Findings linkErrors(std::string_view messages, const std::string& file, const Sources& sources) {
    static const std::regex complaint(R"((undefined reference to|multiple definition of) [`'](.+?)'(;|$))");
    static const std::regex place(R"(^(?:\S*ld\S*: )?(.+?):(\d{1,9}):)");
    Findings errors;
    for (const std::string& line : shortLines(messages)) {
        std::smatch found;
        std::smatch where;
        if (!std::regex_search(line, found, complaint)) continue;
        const std::optional<std::string> name =
            std::regex_search(line, where, place) ? sources.nameOf(where.str(1)) : std::nullopt;
        const std::string symbol = found[2];
        Finding error =
            compilerError({name.value_or(file), name ? static_cast<std::uint32_t>(std::stoul(where[2])) : 0}, "");
        if (const auto what = uncoveredByName(symbol)) {
            error.id = FindingId::NotCovered;
            error.message = notCoveredMessage(*what);
        } else if (found.str(1).starts_with("multiple")) {
            error.message = fmt::format("{} is defined in more than one file", inUsersTerms(symbol));
            error.advice = "If one of the files includes another, name only the first.";
        } else if (symbol == "main") {
            error.message = "the program has no main function, so there is nothing to run";
            error.advice = "Name the file that has it too, or add a main that launches the kernel.";
        } else {
            error.message = fmt::format("{} is declared, but none of the files defines it", inUsersTerms(symbol));
            error.advice = "Name every source file of the program. Check links no other libraries.";
        }
        errors.push_back(std::move(error));
    }
    return errors.empty() ? std::vector{unplacedError(messages, file)} : withoutRepeats(errors);
}

} // namespace texelscope
