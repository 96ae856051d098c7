// A descriptor's member that a helper or a class takes from its caller. The value's way there is not followed: each
// argument that has the old value is tried, and the proof asks whether the texture then has the new one.

#include "patch/guesses/subject.hpp"

#include <ranges>

namespace texelscope::patching {

namespace {

/// An argument's old spelling, and its new one.
using Respellings = std::vector<std::pair<std::string, std::string>>;

Respellings respellingsFor(const Texture& old, const Texture& wanted) {
    Respellings all;
    const auto addSwitch = [&](bool before, bool after) {
        if (before == after) return;
        all.emplace_back(before ? "true" : "false", after ? "true" : "false");
        all.emplace_back(before ? "1" : "0", after ? "1" : "0");
    };
    const auto addChoice = [&](auto before, auto after) {
        if (before != after) all.emplace_back(cudaNameOf(before), cudaNameOf(after));
    };
    addSwitch(old.normalizedCoords, wanted.normalizedCoords);
    addChoice(old.filterMode, wanted.filterMode);
    addChoice(old.readMode, wanted.readMode);
    addChoice(old.addressMode[0], wanted.addressMode[0]);
    addSwitch(old.filterMode == FilterMode::Linear, wanted.filterMode == FilterMode::Linear);
    addSwitch(old.readMode == ReadMode::NormalizedFloat, wanted.readMode == ReadMode::NormalizedFloat);
    return all;
}

/// The caller's line, and those before it that set something, as options in a struct.
void addRespelled(const Piece& reach, const Piece& call, const Respellings& respellings, std::vector<Edits>& ways) {
    const Tokens& tokens = reach.code->tokens();
    for (std::size_t i = reach.end; i-- > reach.first;) {
        const auto found = std::ranges::find(respellings, tokens[i], &Respellings::value_type::first);
        if (found == respellings.end() || !tokens.isOneOf(i + 1, {",", ")", "}", ";"})) continue;
        const bool isNumber = tokens.is(i, Token::Kind::Number);
        const bool isArgument = i >= call.first && tokens.isOneOf(i - 1, {"(", ",", "{"});
        // A parameter's default also serves callers that did not run.
        const bool isDefault = tokens[i - 1] == "=" && tokens.isOneOf(i + 1, {",", ")"}) && tokens[i - 3] != ".";
        if (isArgument || (!isNumber && !isDefault && tokens.isOneOf(i - 1, {"=", "("})))
            ways.push_back({Piece{reach.code, i, i + 1}.replacedBy(found->second)});
    }
}

} // namespace

std::vector<Edits> wrapperEdits(const Subject& subject, const TracedTexture& texture, const Texture& wanted) {
    constexpr std::size_t mostWays = 8;
    const Respellings respellings = respellingsFor(texture.setup.texture, wanted);
    std::vector<Edits> ways;
    std::vector<Edits> byDefault;
    for (const SourceLine& line : texture.when.place.lines | std::views::drop(1)) {
        const Piece statement = subject.statementsAt(line);
        if (statement.size() == 0 || respellings.empty()) continue;
        addRespelled({statement.code, statement.code->before(statement.first).first, statement.end}, statement,
                     respellings, ways);
        for (const CallSyntax& call : callsIn(statement, "")) {
            if (!call.arguments.empty() && !call.name[0].starts_with("cuda") && call.name[0] != "sizeof")
                byDefault.push_back(
                    {call.arguments.back().replacedBy(call.arguments.back().text() + ", " + respellings[0].second)});
        }
    }
    ways.insert(ways.end(), byDefault.begin(), byDefault.end());
    ways.resize(std::min(ways.size(), mostWays));
    return ways;
}

} // namespace texelscope::patching
