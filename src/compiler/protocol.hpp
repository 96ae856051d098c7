#pragma once

// What `check` and the compiler tell each other, as JSON. The compiler reads a Request from the file that follows
// `requestFlag`, and then prints a Report in place of its messages.

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace texelscope::compiler {

constexpr std::string_view programName = "texelscope-nvcc";
constexpr std::string_view requestFlag = "--texelscope-request";
constexpr std::string_view namesFlag = "--texelscope-names";   ///< the host's code names the memory that it allocates
constexpr std::string_view probesFlag = "--texelscope-probes"; ///< device code gets the debugger's probes

struct Request {
    std::map<std::string, std::string> edited;    ///< texts to compile in place of those files
    std::map<std::string, std::string> encodings; ///< by file, and under "" for all others
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, edited, encodings)

/// In one of the user's files.
struct Line {
    std::string file;
    std::uint32_t number = 0; ///< 0 where it is not known
    auto operator<=>(const Line&) const = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Line, file, number)

struct Message {
    enum class Kind : std::uint8_t {
        Error,
        // These are errors too, about the `subject`.
        MissingHeader,
        UnknownName,
        NotCovered,
        NeedsDevice, ///< this and the next have the function's declaration for their `related` line
        NeedsHost,
        NoReturn, ///< only a warning
    };

    Kind kind = Kind::Error;
    Line line;
    std::string text;
    std::string advice; ///< whole sentences; may be empty
    std::string subject;
    Line related;
    std::string relatedText; ///< empty where there is no such line

    [[nodiscard]] bool isError() const { return kind != Kind::NoReturn; }
    bool operator==(const Message&) const = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Message, kind, line, text, advice, subject, related, relatedText)

struct Report {
    std::vector<Message> messages;
    /// The user's files, each with the lines that an #if left out.
    std::map<std::string, std::set<std::uint32_t>> skippedLines;
    std::string failure; ///< why the compiler could not work, which is no fault of the source

    [[nodiscard]] bool hasErrors() const {
        return !failure.empty() || std::ranges::any_of(messages, &Message::isError);
    }

    /// Both sides of a file say much the same, and so do the files that share a header.
    void add(Report other) {
        for (Message& message : other.messages) {
            if (std::ranges::count(messages, message) == 0) messages.push_back(std::move(message));
        }
        skippedLines.merge(other.skippedLines);
        if (failure.empty()) failure = std::move(other.failure);
    }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, messages, skippedLines, failure)

} // namespace texelscope::compiler
