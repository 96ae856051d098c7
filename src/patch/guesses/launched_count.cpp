#include "patch/guesses/launched_count.hpp"

namespace texelscope::patching {

namespace {

Piece withoutCast(const Piece& expression) {
    const Piece inside = withoutParentheses(expression);
    return lastOperation(inside) ? inside : bareOperand(inside);
}

/// The `n * 3` of `n * 3 + block - 1`, where `block` is what it is divided by.
Piece withoutRounding(Piece dividend, const Piece& divisor) {
    const auto isRounding = [&](const Piece& term) {
        return std::ranges::all_of(sizeNamesOf(term), [&](const std::string& name) {
            return divisor.holds(name) || sizeNamesOf(divisor).contains(name);
        });
    };
    dividend = withoutParentheses(dividend);
    for (std::optional<Operation> sum; (sum = lastOperation(dividend)) && sum->isSum();) {
        if (isRounding(sum->right)) dividend = withoutParentheses(sum->left);
        else if (isRounding(sum->left)) dividend = withoutParentheses(sum->right);
        else break;
    }
    return dividend;
}

std::optional<Piece> countOf(const LaunchSyntax& launch, char axis) {
    const std::vector<Piece> sides = launch.gridSides();
    const auto position = static_cast<std::size_t>(axis - 'x');
    if (position >= sides.size()) return std::nullopt;
    Piece side = sides[position];
    while (true) {
        side = withoutCast(side);
        const std::optional<Operation> last = lastOperation(side);
        const std::optional<CallSyntax> call = callNamedAt(*side.code, side.first);
        if (last && last->sign == "/") return withoutCast(withoutRounding(last->left, last->right));
        const std::span<const Piece> arguments = call && !last ? std::span(call->arguments) : std::span<const Piece>();
        // As in divUp(n, block).
        if (arguments.size() == 2 && launch.configuration[1].holds(arguments[1][0])) return arguments[0];
        if (last && last->isSum()) side = last->left.holds("/") ? last->left : last->right;
        else if (arguments.size() == 1) side = arguments[0];
        else return std::nullopt;
    }
}

/// As by `total *= 3` or `total = 3 * total`, so that no one definition gives its value.
bool isUpdated(const Piece& name) {
    if (!name.isName()) return false;
    if (const std::optional<Piece> definition = definitionOf(name); definition && definition->holds(name[0]))
        return true;
    const Piece earlier = name.code->before(name.first);
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        if (earlier[i] == name[0] && earlier[i + 2] == "=" &&
            name.code->tokens().isOneOf(earlier.first + i + 1, {"*", "/", "+", "-"}))
            return true;
    }
    return false;
}

/// The expression, and what it is a mere name for.
std::vector<Piece> spellingsOf(const Piece& value) {
    std::vector<Piece> chain = withDefinitions(value);
    if (const auto updated = std::ranges::find_if(chain, isUpdated); updated != chain.end())
        chain.erase(updated + 1, chain.end());
    return chain;
}

/// Two variables that start at the same number are not the same.
bool isSameValue(const Piece& first, const Piece& second) {
    const std::vector<Piece> others = spellingsOf(second);
    return first.squeezed() == second.squeezed() || std::ranges::any_of(spellingsOf(first), [&](const Piece& spelling) {
               return !sizeNamesOf(spelling).empty() &&
                      std::ranges::count(others, spelling.squeezed(), &Piece::squeezed) > 0;
           });
}

std::string parameterName(const CallSyntax& kernel, std::size_t position) {
    const Piece& parameter = kernel.arguments[position];
    return std::string(parameter[parameter.size() - 1]);
}

/// The value as the kernel can work it out from its parameters.
std::optional<std::string> inParameters(const Piece& value, const LaunchSyntax& launch, const CallSyntax& kernel) {
    auto passed = std::ranges::find(launch.arguments, value.squeezed(), &Piece::squeezed);
    if (passed == launch.arguments.end())
        passed = std::ranges::find_if(launch.arguments, [&](const Piece& given) { return isSameValue(given, value); });
    if (passed != launch.arguments.end())
        return parameterName(kernel, static_cast<std::size_t>(passed - launch.arguments.begin()));
    const Piece spelling = spellingsOf(value).back();
    const std::optional<Operation> last = lastOperation(spelling);
    if (!last) return std::nullopt;
    const auto operandText = [&](const Piece& operand) -> std::optional<std::string> {
        if (operand.size() == 1 && !operand.isName()) return operand.text();
        const Piece bare = withoutParentheses(operand);
        const std::optional<std::string> text = inParameters(bare, launch, kernel);
        const bool needsParentheses = text && text->find(' ') != std::string::npos && !lastOperation(operand);
        return needsParentheses ? "(" + *text + ")" : text;
    };
    const std::optional<std::string> left = operandText(last->left);
    const std::optional<std::string> right = operandText(last->right);
    if (!left || !right || sizeNamesOf(spelling).empty()) return std::nullopt;
    return fmt::format("{} {} {}", *left, last->sign, *right);
}

/// Whether the name stands for one macro or global, in the kernel and at the launch alike.
bool isGlobal(const Piece& count, const CallSyntax& kernel) {
    const Piece inside{kernel.whole.code, kernel.whole.first, kernel.whole.end - 1};
    const bool isLocalToHost =
        count.code->functionAround(count.first) && declaredType(count.code->before(count.first), count[0]);
    return count.isName() && !isLocalToHost && !declaredType(inside, count[0]);
}

/// As one through a macro or cudaLaunchKernel is, whose size cannot be read.
bool hasHiddenLaunch(const Subject& subject, const CallSyntax& kernel) {
    return std::ranges::any_of(subject.trace().launches, [&](const TracedLaunch& traced) {
        return traced.kernel.find(kernel.name[0]) != std::string::npos &&
               !launchIn(subject.statementsAt(traced.when.place.line()));
    });
}

bool dependsOn(const Piece& value, std::string_view name) {
    const auto namesIt = [&](const auto& variable) { return variable.second.holds(name); };
    return value.holds(name) || std::ranges::any_of(variablesOf(value), namesIt);
}

/// A parameter that is only a part of the count, or that has another use and a value which owes nothing to the count.
void doubtOtherParameters(const Piece& count, const LaunchSyntax& launch, const CallSyntax& kernel,
                          LaunchedCount& result) {
    const Piece countsValue = spellingsOf(count).back();
    for (std::size_t k = 0; k < launch.arguments.size(); ++k) {
        const Piece& argument = launch.arguments[k];
        const std::string parameter = parameterName(kernel, k);
        if (isSameValue(argument, count) || argument.squeezed() == countsValue.squeezed()) continue;
        const bool isPart = argument.isName() && (isUpdated(countsValue) || dependsOn(count, argument[0]));
        const bool isRelated = count.isName() && dependsOn(argument, count[0]);
        if (isPart || (!isRelated && !isUnused(kernel, parameter)))
            result.doubts[parameter] = fmt::format("The launch is sized by {}, but passes {} as {}.", count.text(),
                                                   argument.text(), parameter);
    }
}

std::set<std::string> bufferSizeNames(const Piece& argument) {
    const std::optional<CallSyntax> allocation = allocationOf(argument);
    if (!allocation || (allocation->name[0] != "cudaMalloc" && allocation->name[0] != "cudaMallocManaged")) return {};
    return sizeNamesOf(allocation->arguments[1]);
}

/// Where the grid shows no count, the buffers do: a parameter that has another use must owe something to their sizes.
void doubtByBuffers(const LaunchSyntax& launch, const CallSyntax& kernel, LaunchedCount& result) {
    std::set<std::string> sizes;
    for (const Piece& argument : launch.arguments) sizes.merge(bufferSizeNames(argument));
    for (std::size_t k = 0; k < launch.arguments.size() && !sizes.empty(); ++k) {
        const Piece& argument = launch.arguments[k];
        const std::string parameter = parameterName(kernel, k);
        const auto isItsSize = [&](const std::string& name) { return dependsOn(argument, name); };
        if (!isUnused(kernel, parameter) && std::ranges::none_of(sizes, isItsSize))
            result.doubts[parameter] =
                fmt::format("No buffer is sized by {}, which the launch passes as {}.", argument.text(), parameter);
    }
}

/// A buffer may end elsewhere if it is passed from its middle, or sized by a name that launch and kernel both lack.
std::string doubtAboutBuffers(const LaunchSyntax& launch, const CallSyntax& kernel) {
    std::vector<Piece> known = launch.gridSides();
    known.push_back(kernel.whole);
    std::ranges::copy(launch.arguments, std::back_inserter(known));
    for (const Piece& argument : launch.arguments) {
        const std::optional<Operation> offset = lastOperation(argument);
        if (offset && allocationOf(offset->left))
            return fmt::format("{} does not start where its buffer does.", argument.text());
        for (const std::string& name : bufferSizeNames(argument)) {
            if (std::ranges::none_of(known, [&](const Piece& piece) { return piece.holds(name); }))
                return fmt::format("{} is sized by {}, which the guard does not use.", argument.text(), name);
        }
    }
    return "";
}

} // namespace

bool isUnused(const CallSyntax& kernel, std::string_view parameter) {
    return !Piece{kernel.whole.code, kernel.arguments.back().end, kernel.whole.end}.holds(parameter);
}

LaunchedCount launchedCount(const Subject& subject, const CallSyntax& kernel, char axis) {
    LaunchedCount result;
    std::set<std::string> parameters;
    std::set<std::string> globals;
    // A global cannot follow a launch of another size, as a parameter does.
    bool globalSuitsAll = !hasHiddenLaunch(subject, kernel);
    std::string doubt;
    for (const LaunchSyntax& launch : subject.launchesOf(kernel)) {
        const std::optional<Piece> count = countOf(launch, axis);
        const bool isItGlobal = count && isGlobal(*count, kernel);
        globalSuitsAll = globalSuitsAll && isItGlobal;
        if (!count) {
            doubtByBuffers(launch, kernel, result);
            continue;
        }
        doubtOtherParameters(*count, launch, kernel, result);
        if (const std::optional<std::string> parameter = inParameters(*count, launch, kernel))
            parameters.insert(*parameter);
        if (isItGlobal) globals.insert(count->text());
        if (doubt.empty()) doubt = doubtAboutBuffers(launch, kernel);
    }
    if (parameters.size() == 1) {
        result.text = *parameters.begin();
    } else if (globalSuitsAll && globals.size() == 1) {
        result.text = *globals.begin();
        if (!doubt.empty()) result.doubts[*result.text] = doubt;
    }
    return result;
}

} // namespace texelscope::patching
