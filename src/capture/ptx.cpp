#include "capture/ptx.hpp"

#include "base/text.hpp"

#include <charconv>

namespace texelscope {

namespace {

constexpr std::string_view ptxSpace = " \t\r\n";

std::vector<std::string> wordsOf(std::string_view text) {
    constexpr std::string_view separators = " \t\r\n,[]{}()+|";
    std::vector<std::string> words;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;
         start = text.find_first_not_of(separators, start)) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        words.emplace_back(text.substr(start, end - start));
        start = end;
    }
    return words;
}

/// Removes and returns what comes before the first of these characters.
std::string_view takeUntil(std::string_view& text, std::string_view ends) {
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(taken.size());
    return taken;
}

void skipAny(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

PtxInstruction instructionOf(std::string_view statement) {
    PtxInstruction instruction;
    if (statement.starts_with('@')) {
        instruction.guardIsNegated = statement.starts_with("@!");
        skipAny(statement, "@!");
        instruction.guard = takeUntil(statement, ptxSpace);
        skipAny(statement, ptxSpace);
    }
    for (const std::string_view part : split(takeUntil(statement, " \t\r\n{["), '.'))
        instruction.opcode.emplace_back(part);
    if (instruction.opcode.empty()) instruction.opcode.emplace_back();
    skipAny(statement, ptxSpace);
    instruction.writesFirstOperand = !statement.empty() && !statement.starts_with('[') && !instruction.is("bra");
    int depth = 0;
    for (std::size_t start = 0, at = 0; !statement.empty() && at <= statement.size(); ++at) {
        if (at == statement.size() || (statement[at] == ',' && depth == 0)) {
            instruction.operands.push_back(wordsOf(statement.substr(start, at - start)));
            start = at + 1;
        } else if (std::string_view("[{(").find(statement[at]) != std::string_view::npos) {
            ++depth;
        } else if (std::string_view("]})").find(statement[at]) != std::string_view::npos) {
            --depth;
        }
    }
    return instruction;
}

using PtxFiles = std::map<std::string, std::string>;

/// By number, without the toolkit's headers in which the fetch functions are defined.
PtxFiles usersFiles(std::string_view ptx) {
    PtxFiles files;
    for (const std::string_view line : split(ptx, '\n')) {
        if (!trimmed(line).starts_with(".file")) continue;
        const std::vector<std::string_view> parts = split(line, '"');
        if (parts.size() < 2 || wordsOf(parts[0]).size() != 2 || parts[1].ends_with("_indirect_functions.h")) continue;
        files[wordsOf(parts[0])[1]] = parts[1];
    }
    return files;
}

void readBody(std::string_view body, const PtxFiles& files, PtxKernel& kernel) {
    SourceLine line;
    for (skipAny(body, " \t\r\n{};"); !body.empty(); skipAny(body, " \t\r\n{};")) {
        std::string_view afterWord = body;
        const std::string_view word = takeUntil(afterWord, " \t\r\n;");
        if (word == ".loc") {
            const std::vector<std::string> words = wordsOf(takeUntil(body, "\n"));
            if (words.size() < 3 || !files.contains(words[1])) continue;
            line = {files.at(words[1])};
            std::from_chars(words[2].data(), words[2].data() + words[2].size(), line.line);
        } else if (word.ends_with(':')) {
            const auto [label, isNew] =
                kernel.labels.emplace(word.substr(0, word.size() - 1), kernel.instructions.size());
            if (!isNew) label->second.reset();
            body = afterWord;
        } else if (const std::string_view statement = takeUntil(body, ";"); !statement.starts_with('.')) {
            kernel.instructions.push_back(instructionOf(statement));
            kernel.instructions.back().line = line;
        }
    }
}

bool namesHandleInstruction(std::string_view body) {
    constexpr std::array<std::string_view, 4> names{"tex.", "tld4.", "suld.", "sust."};
    return std::ranges::any_of(names, [&](std::string_view name) { return body.find(name) != std::string_view::npos; });
}

} // namespace

std::map<std::string, PtxKernel> kernelsInPtx(std::string_view ptx) {
    constexpr std::string_view entry = ".entry";
    std::string plain;
    for (const std::string_view line : split(ptx, '\n')) plain.append(line.substr(0, line.find("//"))).push_back('\n');
    const std::string_view text = plain;
    const PtxFiles files = usersFiles(ptx);
    std::map<std::string, PtxKernel> kernels;
    for (std::size_t at = text.find(entry); at != std::string_view::npos; at = text.find(entry, at)) {
        const std::size_t open = text.find('(', at);
        const std::size_t close = text.find(')', open);
        const std::size_t body = text.find_first_of("{;", close);
        if (body == std::string_view::npos) break;
        const std::string_view name = trimmed(text.substr(at + entry.size(), open - at - entry.size()));
        at = body + 1;
        // With -rdc, a kernel of another file is only declared.
        if (text[body] == ';') continue;
        for (int depth = 1; at < text.size() && depth > 0; ++at)
            depth += static_cast<int>(text[at] == '{') - static_cast<int>(text[at] == '}');
        PtxKernel& kernel = kernels[std::string(name)] = {};
        for (const std::string_view parameter : split(text.substr(open + 1, close - open - 1), ',')) {
            const std::vector<std::string> words = wordsOf(parameter.substr(0, parameter.find('[')));
            if (!words.empty()) kernel.parameters.push_back(words.back());
        }
        if (namesHandleInstruction(text.substr(body, at - body))) readBody(text.substr(body, at - body), files, kernel);
    }
    return kernels;
}

} // namespace texelscope
