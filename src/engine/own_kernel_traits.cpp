#include "engine/own_kernel_traits.hpp"

#include "base/text.hpp"
#include "program/blanking.hpp"
#include "program/tokens.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fetches/launch.hpp"

namespace texelscope {

namespace {

/// Leaves out a member of that name, as in `ray.z`.
std::vector<std::size_t> usesOfName(const Tokens& tokens, std::string_view name) {
    std::vector<std::size_t> uses;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == name && !tokens.isOneOf(i - 1, {".", "->"})) uses.push_back(i);
    }
    return uses;
}

/// `Tokens` leaves directives out.
bool mayBeInDirective(std::string_view source, std::string_view name) {
    return std::ranges::any_of(split(source, '\n'), [&](std::string_view line) {
        const std::size_t sign = line.find('#');
        return sign != std::string_view::npos && !usesOfName(Tokens(line.substr(sign + 1)), name).empty();
    });
}

bool mayUseArgumentsAfterY(std::string_view source) {
    constexpr std::size_t parametersUpToY = 3;
    const Tokens tokens(source);
    const std::vector<std::size_t> named = usesOfName(tokens, "sample");
    if (named.size() != 1 || tokens[named[0] + 1] != "(" || mayBeInDirective(source, "sample")) return true;
    std::size_t parameter = 0;
    for (std::size_t i = named[0] + 2; i < tokens.partner(named[0] + 1); ++i) {
        if (tokens[i] == ",") {
            ++parameter;
            continue;
        }
        const bool isNameAfterY = parameter >= parametersUpToY && !tokens.isOneOf(i, {"const", "float", "int"});
        if (!tokens.is(i, Token::Kind::Word) ||
            (isNameAfterY && (usesOfName(tokens, tokens[i]).size() > 1 || mayBeInDirective(source, tokens[i]))))
            return true;
    }
    return parameter < parametersUpToY;
}

} // namespace

bool mayDependOnThreads(std::string_view source) {
    // The last five can hide any word.
    constexpr std::array signs{
        "threadIdx", "blockIdx", "gridDim",    "__shared__",         "volatile", "tomic", "write",   "clock", "alloc",
        "new ",      "asm",      "texelscope", "cooperative_groups", "##",       "%:",    "include", "\\\n",  "\\\r"};
    return std::ranges::any_of(signs, [&](std::string_view sign) { return source.find(sign) != source.npos; });
}

bool slicesMayDiffer(const Scenario& scenario) {
    const Coordinates coordinates(scenario);
    const Launch launch = launchFor(scenario.kernel, coordinates.shape());
    const bool hasBlocksForEachSlice = launch.block[2] == 1 && launch.grid[2] >= coordinates.shape()[2];
    return coordinates.isList() || coordinates.isTransformed() || !launchIsValid(launch) || !hasBlocksForEachSlice ||
           mayDependOnThreads(scenario.kernel.source) || mayUseArgumentsAfterY(withoutComments(scenario.kernel.source));
}

} // namespace texelscope
