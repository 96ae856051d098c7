#include "program/compile_errors.hpp"

#include "program/not_covered.hpp"
#include "trace/rules/observed.hpp"

namespace texelscope {

namespace {

using compiler::Message;

constexpr std::size_t mostErrors = 10;

std::optional<std::string> uncoveredIn(const Message& message) {
    switch (message.kind) {
    case Message::Kind::NotCovered: return message.subject;
    case Message::Kind::MissingHeader: return uncoveredByHeader(message.subject);
    case Message::Kind::UnknownName: return uncoveredByName(message.subject);
    default: return std::nullopt;
    }
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// For the slips that only the line's text tells apart.
void addAdvice(Finding& error, const Message& message, std::string_view sourceLine) {
    const std::string& text = error.message;
    const bool launches = has(sourceLine, "<<<") || has(sourceLine, "<< <");
    const std::string& file = error.place.line().file;
    if (has(sourceLine, "__shared__") && (has(text, "variable length") || has(text, "must be a constant"))) {
        error.message = "the size of a __shared__ array must be a constant";
        error.advice =
            "Use a constant, or declare the array extern __shared__ and give its size in bytes as the launch's "
            "third argument.";
        error.related.clear();
    } else if (message.kind == Message::Kind::MissingHeader &&
               (has(message.subject, "helper_") || has(message.subject, "cutil"))) {
        error.advice = "It belongs to NVIDIA's samples, not to CUDA. Name its folder with -I.";
    } else if (!file.ends_with(".cu") && !file.ends_with("h") &&
               (launches || has(text, "threadIdx") || has(text, "blockIdx"))) {
        error.advice = "Kernels and launches belong in a .cu file.";
    } else if ((launches && has(text, "expected") && !has(sourceLine, ">>>") && !has(sourceLine, ">> >")) ||
               (!launches && has(text, "invalid operands") && has(text, "('void (") && has(sourceLine, "<<"))) {
        error.advice = "A launch has three brackets on each side: kernel<<<blocks, threads>>>(arguments).";
    } else if (launches &&
               ((has(text, "no known conversion") && has(text, "*' to '")) ||
                (has(text, "cannot initialize a parameter") && has(text, "*' with ") && text.ends_with("*'")))) {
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

std::optional<Place> placeOf(const compiler::Line& line, const Sources& sources) {
    const std::optional<std::string> name = line.file.empty() ? std::nullopt : sources.nameOf(line.file);
    return name ? std::optional(placeAt({*name, line.number})) : std::nullopt;
}

Finding errorOf(const Message& message, const std::string& file, const Sources& sources) {
    Finding error{.id = FindingId::CompileError,
                  .severity = Severity::Error,
                  .message = message.text,
                  .place = placeOf(message.line, sources).value_or(placeAt({file, 0}))};
    if (const std::optional<std::string> uncovered = uncoveredIn(message)) {
        error.id = FindingId::NotCovered;
        error.message = notCoveredMessage(*uncovered);
        return error;
    }
    error.advice = message.advice;
    if (const std::optional<Place> related = placeOf(message.related, sources))
        error.related.push_back({*related, message.relatedText});
    if (message.kind == Message::Kind::NeedsDevice || message.kind == Message::Kind::NeedsHost) {
        error.hint = message.kind == Message::Kind::NeedsDevice ? Hint::NeedsDevice : Hint::NeedsHost;
        error.member = message.subject;
    }
    addAdvice(error, message, sources.textAt(error.place.line()));
    doubtGuessedEncoding(error, sources);
    return error;
}

/// What is not covered causes many errors, and the first says it all.
Findings withoutRepeats(const Findings& errors) {
    const bool uncovered = std::ranges::count(errors, FindingId::NotCovered, &Finding::id) > 0;
    Findings kept;
    for (const Finding& error : errors) {
        const auto repeats = [&](const Finding& other) {
            return uncovered || error.place.line().line == 0
                       ? other.message == error.message
                       : other.place == error.place && (error.member.empty() || other.member == error.member);
        };
        if (kept.size() < mostErrors && (!uncovered || error.id == FindingId::NotCovered) &&
            std::ranges::none_of(kept, repeats))
            kept.push_back(error);
    }
    return kept;
}

} // namespace

Findings compileErrors(const std::vector<Message>& messages, const std::string& file, const Sources& sources) {
    Findings errors;
    for (const Message& message : messages) {
        if (message.isError()) errors.push_back(errorOf(message, file, sources));
    }
    return withoutRepeats(errors);
}

Findings compileNotes(const std::vector<Message>& messages, const Sources& sources) {
    Findings notes;
    for (const Message& message : messages) {
        const std::optional<Place> place = placeOf(message.line, sources);
        if (message.isError() || !place) continue;
        notes.push_back(
            {.id = FindingId::ProgramCrashed, .severity = Severity::Note, .message = message.text, .place = *place});
    }
    return notes;
}

} // namespace texelscope
