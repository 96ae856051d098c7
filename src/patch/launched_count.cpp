#include "patch/launched_count.hpp"

namespace texelscope::patching {

namespace {

std::optional<Piece> countOf(const LaunchSyntax& launch, char axis) {
    const std::vector<Piece> sides = launch.gridSides();
    const auto position = static_cast<std::size_t>(axis - 'x');
    if (position >= sides.size() || !sides[position].holds("/")) return std::nullopt;
    const Piece& side = sides[position];
    const std::size_t first = side[0] == "(" ? 1 : 0;
    const Piece count = side.part(first, first + 1);
    return count.isName() && (side[first + 1] == "+" || side[first + 1] == "/") ? std::optional(count) : std::nullopt;
}

std::string parameterName(const CallSyntax& kernel, std::size_t position) {
    const Piece& parameter = kernel.arguments[position];
    return std::string(parameter[parameter.size() - 1]);
}

std::optional<std::string> parameterFor(const Piece& count, const LaunchSyntax& launch, const CallSyntax& kernel) {
    const auto passed = std::ranges::find(launch.arguments, count[0], &Piece::squeezed);
    if (passed == launch.arguments.end()) return std::nullopt;
    return parameterName(kernel, static_cast<std::size_t>(passed - launch.arguments.begin()));
}

/// Whether the name stands for one macro or global, in the kernel and at the launch alike.
bool isGlobal(const Piece& count, const CallSyntax& kernel) {
    const Piece inside{kernel.whole.code, kernel.whole.first, kernel.whole.end - 1};
    const bool isLocalToHost =
        count.code->functionAround(count.first) && declaredType(count.code->before(count.first), count[0]);
    return !isLocalToHost && !declaredType(inside, count[0]);
}

/// As one through a macro or cudaLaunchKernel is, whose size cannot be read.
bool hasHiddenLaunch(const Subject& subject, const CallSyntax& kernel) {
    return std::ranges::any_of(subject.trace().launches, [&](const TracedLaunch& traced) {
        return traced.kernel.find(kernel.name[0]) != std::string::npos &&
               !launchIn(subject.statementsAt(traced.when.place.line()));
    });
}

bool dependsOn(const Piece& value, const Piece& other) {
    const auto namesIt = [&](const auto& variable) { return variable.second.holds(other[0]); };
    return value.holds(other[0]) || std::ranges::any_of(variablesOf(value), namesIt);
}

/// A parameter that has another use, and that is given a value which owes nothing to the count.
void doubtOtherParameters(const Piece& count, const LaunchSyntax& launch, const CallSyntax& kernel,
                          LaunchedCount& result) {
    const Piece countsValue = withDefinitions(count).back();
    for (std::size_t k = 0; k < launch.arguments.size(); ++k) {
        const Piece& argument = launch.arguments[k];
        const std::string parameter = parameterName(kernel, k);
        const bool isRelated = dependsOn(argument, count) || (argument.isName() && dependsOn(count, argument)) ||
                               argument.squeezed() == countsValue.squeezed();
        if (!isRelated && !isUnused(kernel, parameter))
            result.doubts[parameter] = fmt::format("The launch is sized by {}, but passes {} as {}.", count.text(),
                                                   argument.text(), parameter);
    }
}

/// A buffer whose size holds a name that neither the launch nor the kernel knows may end elsewhere.
std::string doubtAboutBuffers(const LaunchSyntax& launch, const CallSyntax& kernel) {
    std::vector<Piece> known = launch.gridSides();
    known.push_back(kernel.whole);
    std::ranges::copy(launch.arguments, std::back_inserter(known));
    for (const Piece& argument : launch.arguments) {
        const std::optional<CallSyntax> allocation = allocationOf(argument);
        if (!allocation || (allocation->name[0] != "cudaMalloc" && allocation->name[0] != "cudaMallocManaged"))
            continue;
        for (const std::string& name : sizeNamesOf(allocation->arguments[1])) {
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
        if (!count) continue;
        doubtOtherParameters(*count, launch, kernel, result);
        if (const std::optional<std::string> parameter = parameterFor(*count, launch, kernel))
            parameters.insert(*parameter);
        if (isItGlobal) globals.insert(count->text());
        if (doubt.empty()) doubt = doubtAboutBuffers(launch, kernel);
    }
    if (parameters.size() == 1) {
        result.name = *parameters.begin();
    } else if (globalSuitsAll && globals.size() == 1) {
        result.name = *globals.begin();
        if (!doubt.empty()) result.doubts[*result.name] = doubt;
    }
    return result;
}

} // namespace texelscope::patching
