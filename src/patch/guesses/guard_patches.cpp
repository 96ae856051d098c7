// Guards that stop the threads past the end.

#include "base/text.hpp"
#include "patch/guesses/launched_count.hpp"

namespace texelscope::patching {

namespace {

/// An access that overruns, and what it is worked out from.
struct Overrun {
    Piece access;
    CallSyntax kernel;
    std::map<std::string, Piece> variables;
    std::map<char, std::string> indexes; ///< the variable that holds a thread's position, by axis
    std::optional<Piece> lastIndex;      ///< the definition of the last of those
};

Overrun overrunAt(const Piece& access, const CallSyntax& kernel) {
    Overrun overrun{access, kernel, variablesOf(access)};
    for (const auto& [name, definition] : overrun.variables) {
        const std::string text = definition.squeezed();
        const std::size_t at = text.find("threadIdx.");
        const char axis = at != std::string::npos ? text.c_str()[text.find('.', at) + 1] : ' ';
        if (axis < 'x' || axis > 'z' || (overrun.indexes.contains(axis) && !definition.holds("blockIdx"))) continue;
        overrun.indexes[axis] = name;
        if (!overrun.lastIndex || definition.first > overrun.lastIndex->first) overrun.lastIndex = definition;
    }
    return overrun;
}

/// A short name must be the whole word, and a longer one only a part of it.
bool isNamedLike(std::string_view name, std::initializer_list<std::string_view> usualNames) {
    return std::ranges::any_of(usualNames, [lower = lowerCase(name)](std::string_view usual) {
        return usual.size() > 2 ? lower.find(usual) != std::string::npos : lower == usual;
    });
}

bool isNamedAsCount(std::string_view name) {
    return isNamedLike(name, {"n", "m", "num", "count", "size", "len", "total", "pixels", "elements"});
}

bool isNamedAsSide(std::string_view name, char axis) {
    if (axis == 'x') return isNamedLike(name, {"w", "nx", "width", "cols", "columns"});
    return axis == 'y' ? isNamedLike(name, {"h", "ny", "height", "rows"})
                       : isNamedLike(name, {"d", "nz", "depth", "layers"});
}

std::vector<std::string> wholeNumberParameters(const CallSyntax& kernel) {
    std::vector<std::string> names;
    for (const Piece& parameter : kernel.arguments) {
        if (!parameter.holds("*") &&
            (parameter.holds("int") || parameter.holds("unsigned") || parameter.holds("size_t")))
            names.emplace_back(parameter[parameter.size() - 1]);
    }
    return names;
}

std::vector<std::string> sidesNamedFor(const CallSyntax& kernel, char axis) {
    std::vector<std::string> names = wholeNumberParameters(kernel);
    std::erase_if(names, [&](const std::string& name) { return !isNamedAsSide(name, axis); });
    return names;
}

/// A parameter that nothing uses was most likely meant for the missing guard. After that, its name tells.
std::vector<std::string> likeliest(const CallSyntax& kernel, std::vector<std::string> names,
                                   const std::function<bool(std::string_view)>& isNamedAsBound) {
    const auto weightOf = [&](const std::string& name) {
        return (isUnused(kernel, name) ? 2 : 0) + (isNamedAsBound(name) ? 1 : 0);
    };
    int greatest = 1;
    for (const std::string& name : names) greatest = std::max(greatest, weightOf(name));
    std::erase_if(names, [&](const std::string& name) { return weightOf(name) < greatest; });
    return names;
}

/// The indexes that no comparison before the access starts with.
std::vector<std::string> unboundedIndexes(const Overrun& overrun) {
    const Piece reach{overrun.access.code, overrun.kernel.whole.first, overrun.access.end};
    std::vector<std::string> names;
    for (const auto& [axis, name] : overrun.indexes) {
        bool isCompared = false;
        for (std::size_t i = 0; i < reach.size(); ++i)
            isCompared = isCompared || (reach[i] == name && (reach[i + 1] == "<" || reach[i + 1] == ">"));
        if (!isCompared && overrun.indexes.size() > 1) names.push_back(name);
    }
    return names;
}

Piece comparisonAt(const Piece& piece, std::size_t first) {
    std::size_t end = first;
    while (end < piece.size() && !piece.code->tokens().isOneOf(piece.first + end, {"|", "&", ")", ";", "?"})) ++end;
    return piece.part(first, end);
}

/// Whether the source suggests that the index is to reach its bound, as in a loop from -r or from 1, or over the edges
/// of bins.
bool mayIncludeBound(const Overrun& overrun, const Piece& comparison) {
    const Piece& start = overrun.variables.at(std::string(comparison[0]));
    if (start[0] == "-" || start.squeezed() == "1") return true;
    const std::string_view last = comparison[comparison.size() - 1];
    if (overrun.kernel.whole.squeezed().find(fmt::format("{}=={}", comparison[0], last)) != std::string::npos)
        return true;
    for (std::size_t i = 1; i < comparison.size(); ++i) {
        const auto isSide = [&](char axis) { return isNamedAsSide(comparison[i], axis); };
        if (isNamedAsCount(comparison[i]) || std::ranges::any_of(std::string_view("xyz"), isSide)) return false;
    }
    return !parseNumber(last);
}

/// `i > n` lets one thread too many through, and so does `i <= n`.
void addTighterGuards(const Overrun& overrun, Patches& patches) {
    const Piece reach{overrun.access.code, overrun.kernel.whole.first, overrun.access.end};
    const Patch none{.label = "Stop at the last element",
                     .narrowing = Narrowing::Threads,
                     .unjudgedAxes = unboundedIndexes(overrun)};
    Patch all = none;
    std::vector<std::pair<std::string, Patch>> singles;
    for (std::size_t i = 0; i < reach.size(); ++i) {
        if (!overrun.variables.contains(std::string(reach[i]))) continue;
        const Piece statement = reach.code->statementAround(reach.first + i);
        const Piece comparison = comparisonAt(reach, i);
        const auto add = [&](const TextEdit& edit) {
            Patch& single = singles.emplace_back(reach[i], none).second;
            for (Patch* patch : {&all, &single}) {
                patch->edits.push_back(edit);
                for (const std::string& name : wholeNumberParameters(overrun.kernel)) {
                    if (statement.holds("if") && comparison.holds(name)) patch->likelyBounds.insert(name);
                }
                if (edit.text != "||" && mayIncludeBound(overrun, comparison))
                    patch->followUp = fmt::format("{} may be meant. Then the memory is too small, or its index is off.",
                                                  comparison.text());
                if (reach.part(0, i).holds("for") || reach.part(0, i).holds("while"))
                    patch->narrowing = Narrowing::LoopTurns;
            }
        };
        const bool isLoose = reach[i + 1] == "<" && reach[i + 2] == "=";
        const bool isLate = reach[i + 1] == ">" && reach[i + 2] != "=" && reach[i + 2] != ">" && reach[i + 2] != "0" &&
                            (statement.holds("return") || reach.code->tokens()[statement.end] == "return");
        // `x >= w && y >= h` stops only the threads that are past both ends.
        const bool joinsWrongly =
            reach[i + 1] == ">" && statement.holds("return") && reach[i - 1] == "&" && reach[i - 2] == "&";
        if (joinsWrongly) add(reach.part(i - 2, i).replacedBy("||"));
        if (isLoose) add(reach.part(i + 1, i + 3).replacedBy("<"));
        if (isLate) add(reach.part(i + 1, i + 2).replacedBy(">="));
    }
    patches.push_back(all);
    for (auto& [name, single] : singles) {
        for (const auto& [otherName, other] : singles) {
            if (otherName != name && other.narrowing == Narrowing::Threads) single.unjudgedAxes.push_back(otherName);
        }
        patches.push_back(single);
    }
}

/// The `width * 3` of `y * width * 3 + x`.
std::optional<std::string> rowLengthIn(const Piece& piece, std::string_view x, std::string_view y) {
    for (std::size_t start = 0; start < piece.size(); ++start) {
        std::size_t end = start + 1;
        while (piece[end] == "*") end += 2;
        if (piece[start] == y && end > start + 1 && piece[end] == "+" && piece[end + 1] == x && piece[end + 2] != "*")
            return piece.part(start + 2, end).text();
    }
    return std::nullopt;
}

/// A value that an index may have to stay below.
struct Bound {
    std::string text;
    std::set<std::string> likelyNames; ///< of the parameters in it
    std::string doubt;
};

Bound boundOf(const std::string& text, const std::vector<std::string>& likely) {
    Bound bound{text};
    const Tokens tokens(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (std::ranges::count(likely, tokens[i]) > 0) bound.likelyNames.emplace(tokens[i]);
    }
    return bound;
}

/// Two parameters may have the same value in this run, so the likeliest come first.
std::vector<Bound> countsFor(const CallSyntax& kernel) {
    std::vector<std::string> names = wholeNumberParameters(kernel);
    const std::vector<std::string> likely = likeliest(kernel, names, isNamedAsCount);
    std::ranges::stable_partition(names, isNamedAsCount);
    std::ranges::stable_partition(names, [&](const std::string& name) { return std::ranges::count(likely, name) > 0; });
    const std::vector<std::string> widths = sidesNamedFor(kernel, 'x');
    const std::vector<std::string> heights = sidesNamedFor(kernel, 'y');
    if (widths.size() == 1 && heights.size() == 1) names.push_back(widths[0] + " * " + heights[0]);
    std::vector<Bound> bounds;
    bounds.reserve(names.size());
    for (const std::string& name : names) bounds.push_back(boundOf(name, likely));
    return bounds;
}

std::vector<Bound> boundsFor(const Overrun& overrun, char axis) {
    const CallSyntax& kernel = overrun.kernel;
    if (overrun.indexes.size() == 1) return countsFor(kernel);
    std::vector<std::string> spare = wholeNumberParameters(kernel);
    std::erase_if(spare, [&](const std::string& name) {
        return !isUnused(kernel, name) ||
               std::ranges::any_of(std::string_view("xyz"), [&](char any) { return isNamedAsSide(name, any); });
    });
    std::vector<std::string> texts = sidesNamedFor(kernel, axis);
    std::ranges::stable_partition(texts, [&](const std::string& name) { return isUnused(kernel, name); });
    std::vector<std::string> names = texts;
    if (axis == 'x' && overrun.indexes.contains('y')) {
        const Piece reach{overrun.access.code, overrun.lastIndex->end, overrun.access.end};
        if (const auto row = rowLengthIn(reach, overrun.indexes.at('x'), overrun.indexes.at('y')))
            texts.push_back(*row);
    }
    // Of several, any might be this side.
    if (!texts.empty() || spare.size() == 1) {
        texts.insert(texts.end(), spare.begin(), spare.end());
        names.insert(names.end(), spare.begin(), spare.end());
    }
    const std::vector<std::string> likely =
        likeliest(kernel, names, [axis](std::string_view name) { return isNamedAsSide(name, axis); });
    std::vector<Bound> bounds;
    bounds.reserve(texts.size());
    for (const std::string& text : texts) bounds.push_back(boundOf(text, likely));
    return bounds;
}

using CountsByAxis = std::map<char, LaunchedCount>;

/// Adds the count that the launch was sized by, as a likely bound, and doubts those that it speaks against.
void weighByLaunch(const CountsByAxis& counts, char axis, std::vector<Bound>& bounds) {
    const LaunchedCount& count = counts.at(axis);
    if (count.text) {
        const auto known = std::ranges::find(bounds, *count.text, &Bound::text);
        if (known != bounds.end()) known->likelyNames.insert(*count.text);
        else bounds.push_back({*count.text, {*count.text}});
    }
    for (Bound& bound : bounds) {
        // Of several axes, a parameter's own name tells which it bounds, unless the launch says otherwise.
        if (count.doubts.contains(bound.text) && (counts.size() == 1 || bound.text == count.text))
            bound.doubt = count.doubts.at(bound.text);
        if (!count.text || bound.text == *count.text) continue;
        const bool isPart = !boundOf(*count.text, {bound.text}).likelyNames.empty();
        const auto isItsCount = [&](const auto& other) { return other.second.text == bound.text; };
        if (isPart || std::ranges::any_of(counts, isItsCount))
            bound = {bound.text, {}, fmt::format("The launch is sized by {} along {}.", *count.text, axis)};
    }
}

/// Two sides may be equal in this run alone, unless the launch says that they are one.
void doubtSharedBounds(const Overrun& overrun, const LaunchedCount& count, const std::set<std::string>& earlier,
                       std::vector<Bound>& bounds) {
    const bool hasOthers = wholeNumberParameters(overrun.kernel).size() > 1;
    for (Bound& bound : bounds) {
        if (hasOthers && bound.doubt.empty() && bound.text != count.text && earlier.contains(bound.text))
            bound.doubt = fmt::format("{} may be the bound of another axis alone.", bound.text);
    }
}

void addNewGuards(const Subject& subject, const Overrun& overrun, Patches& patches) {
    constexpr std::size_t mostTried = 12;
    const Piece& access = overrun.access;
    // A thread that returns would miss a barrier, so it returns after the last, if the access comes later.
    const bool waits = overrun.kernel.whole.holds("__syncthreads");
    if (!overrun.lastIndex ||
        (waits && Piece{access.code, access.first, overrun.kernel.whole.end}.holds("__syncthreads")))
        return;
    std::vector<Bound> conditions(1);
    std::vector<std::string> unjudged;
    CountsByAxis counts;
    for (const auto& [axis, name] : overrun.indexes) counts[axis] = launchedCount(subject, overrun.kernel, axis);
    std::set<std::string> taken;
    for (const auto& [axis, name] : overrun.indexes) {
        std::vector<Bound> bounds = boundsFor(overrun, axis);
        weighByLaunch(counts, axis, bounds);
        doubtSharedBounds(overrun, counts.at(axis), taken, bounds);
        if (bounds.empty()) {
            if (std::ranges::count(unboundedIndexes(overrun), name) > 0) unjudged.push_back(name);
            continue;
        }
        std::ranges::stable_partition(bounds, [](const Bound& bound) { return bound.doubt.empty(); });
        taken.insert(bounds.front().text);
        for (const Bound& start : std::exchange(conditions, {})) {
            for (const Bound& bound : bounds) {
                Bound& longer = conditions.emplace_back(start);
                longer.text += fmt::format("{}{} >= {}", start.text.empty() ? "" : " || ", name, bound.text);
                longer.likelyNames.insert(bound.likelyNames.begin(), bound.likelyNames.end());
                if (longer.doubt.empty()) longer.doubt = bound.doubt;
            }
        }
    }
    for (const Bound& condition : std::span(conditions).first(std::min(conditions.size(), mostTried))) {
        if (condition.text.empty()) continue;
        const std::string guard = fmt::format("if ({}) return;", condition.text);
        patches.push_back({.label = "Stop the threads past the end",
                           .edits = {waits ? access.precededBy(guard) : overrun.lastIndex->followedBy(guard)},
                           .followUp = condition.doubt,
                           .narrowing = Narrowing::Threads,
                           .unjudgedAxes = unjudged,
                           .likelyBounds = condition.likelyNames});
    }
}

} // namespace

void addGuardPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if (!finding.threads || !has(finding.id, Trait::GuardMayFix) || finding.hint == Hint::PitchAddedToElements ||
        finding.hint == Hint::AllocationInElements)
        return;
    const Piece access = subject.statementsAt(finding.place.line());
    const std::optional<CallSyntax> kernel =
        access.size() > 0 ? access.code->functionAround(access.first) : std::nullopt;
    if (!kernel) return;
    const Overrun overrun = overrunAt(access, *kernel);
    addTighterGuards(overrun, patches);
    addNewGuards(subject, overrun, patches);
}

} // namespace texelscope::patching
