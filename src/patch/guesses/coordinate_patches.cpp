// The arithmetic that gives a fetch or a surface access its coordinates.

#include "base/text.hpp"
#include "patch/guesses/subject.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/tables/fetch_type.hpp"

#include <cmath>

namespace texelscope::patching {

namespace {

bool isNear(double a, double b) { return std::abs(a - b) <= 1e-3 * std::max(std::abs(a), std::abs(b)) + 1e-9; }

struct Mapping {
    double scale = 1;
    double shift = 0;
};

/// How a fix moves one argument, judged by its lowest and highest value.
Mapping mappingOf(std::span<const Point> before, std::span<const Point> after, std::size_t k) {
    const auto [low, high] = std::ranges::minmax_element(before, {}, [k](const Point& point) { return point[k]; });
    const auto moved = [&](auto point) { return after[static_cast<std::size_t>(point - before.begin())][k]; };
    const double scale = (*high)[k] > (*low)[k] ? (moved(high) - moved(low)) / ((*high)[k] - (*low)[k]) : 1;
    return {scale, moved(low) - scale * (*low)[k]};
}

std::string plusHalf(const Piece& value, bool adds) {
    const std::optional<Operation> sum = lastOperation(value);
    if (sum && isHalf(sum->right) && sum->sign == (adds ? "-" : "+")) return sum->left.text();
    return fmt::format("{} {} 0.5f", asTerm(value), adds ? '+' : '-');
}

/// `x / width` and `x * step` get the half inside, wherever the coordinate is worked out.
std::optional<TextEdit> halfBeforeScaling(const Piece& argument) {
    const Piece value = withDefinitions(argument).back();
    const std::optional<Operation> scaling = lastOperation(withoutParentheses(value));
    if (!scaling || (scaling->sign != "/" && scaling->sign != "*")) return std::nullopt;
    return scaling->left.replacedBy(fmt::format("({})", plusHalf(withoutParentheses(scaling->left), true)));
}

/// A side of the texture, as its allocation names it. The kernel may well not know that name.
std::optional<Piece> sideOf(const Subject& subject, const TracedTexture& texture, std::size_t axis) {
    const std::optional<CallSyntax> allocation = subject.callAt(texture.allocatedAt.line(), "cudaMalloc");
    if (!allocation || allocation->arguments.size() < 3) return std::nullopt;
    if (allocation->name[0] == "cudaMallocArray")
        return 2 + axis < allocation->arguments.size() ? std::optional(allocation->arguments[2 + axis]) : std::nullopt;
    const std::vector<CallSyntax> extent = callsIn(withDefinitions(allocation->arguments[2]).back(), "make_cudaExtent");
    return !extent.empty() && axis < extent[0].arguments.size() ? std::optional(extent[0].arguments[axis])
                                                                : std::nullopt;
}

std::optional<TextEdit> movedArgument(const Piece& argument, const Mapping& move, double size, bool normalized,
                                      const std::optional<Piece>& side) {
    if (isNear(move.scale, 1) && !normalized && isNear(std::abs(move.shift), 0.5))
        return argument.replacedBy(plusHalf(argument, move.shift > 0));
    if (isNear(move.scale, 1) && normalized && isNear(move.shift * size, 0.5)) return halfBeforeScaling(argument);
    if (!side) return std::nullopt;
    if (isNear(move.scale, size) && std::abs(move.shift) < 1e-3)
        return argument.replacedBy(fmt::format("{} * {}", asFactor(argument), asDivisor(*side)));
    if (isNear(move.scale * size, 1) && isNear(move.shift * size, 0.5))
        return argument.replacedBy(fmt::format("({}) / {}", plusHalf(argument, true), asDivisor(*side)));
    if (isNear(move.scale * size, 1) && std::abs(move.shift * size) < 1e-3)
        return argument.replacedBy(fmt::format("{} / (float){}", asFactor(argument), asDivisor(*side)));
    return std::nullopt;
}

/// `x * scale + 0.5f` becomes `(x + 0.5f) * scale`.
std::optional<TextEdit> centredResize(const Piece& argument) {
    for (const Piece& value : withDefinitions(argument)) {
        const std::optional<Operation> sum = lastOperation(value);
        if (!sum || sum->sign != "+" || !isHalf(sum->right)) continue;
        const std::optional<Operation> scaling = lastOperation(withoutParentheses(withDefinitions(sum->left).back()));
        if (!scaling || scaling->isSum()) return std::nullopt;
        const std::optional<Piece> definition = definitionOf(scaling->right);
        const bool indexIsRight = scaling->sign == "*" && definition && definition->holds("threadIdx");
        const Piece& index = indexIsRight ? scaling->right : scaling->left;
        const Piece& factor = indexIsRight ? scaling->left : scaling->right;
        const std::optional<Operation> inner = lastOperation(index);
        if (inner && inner->sign == "*")
            return value.replacedBy(fmt::format("({} + 0.5f) * {} {} {}", inner->left.text(), inner->right.text(),
                                                scaling->sign, factor.text()));
        return value.replacedBy(fmt::format("({} + 0.5f) {} {}", index.text(), scaling->sign, factor.text()));
    }
    return std::nullopt;
}

void addResize(const Subject& subject, const Finding& finding, Patches& patches) {
    Patch patch{"Sample at (i + 0.5) * scale"};
    for (const CallSyntax& call : fetchCalls(subject, finding)) {
        for (const Piece& argument : std::span(call.arguments).subspan(1)) {
            if (const std::optional<TextEdit> edit = centredResize(argument)) patch.edits.push_back(*edit);
        }
    }
    patches.push_back(std::move(patch));
}

/// Without a conversion to float, in any of its spellings.
Piece withoutConversion(const Piece& value) {
    const std::optional<CallSyntax> call = callNamedAt(*value.code, value.first);
    if (call && call->whole.end == value.end && call->arguments.size() == 1 &&
        (value[0] == "float" || value[0] == "static_cast"))
        return withoutParentheses(call->arguments[0]);
    return withoutParentheses(value[0] == "(" && value[1] == "float" && value[2] == ")" ? value.part(3, value.size())
                                                                                        : value);
}

/// `x / float(width - 1)` becomes `(x + 0.5f) / width`.
void addCentresForCorners(const Subject& subject, const Finding& finding, Patches& patches) {
    Patch patch{"Sample at texel centres"};
    for (const CallSyntax& call : fetchCalls(subject, finding)) {
        for (const Piece& argument : std::span(call.arguments).subspan(1)) {
            const Piece value = withoutParentheses(withDefinitions(argument).back());
            const std::optional<Operation> quotient = lastOperation(value);
            if (!quotient || quotient->sign != "/") continue;
            const Piece divisor = withoutConversion(withDefinitions(withoutConversion(quotient->right)).back());
            const std::optional<Operation> steps = lastOperation(divisor);
            const std::string last = steps ? steps->right.squeezed() : "";
            if (steps && steps->sign == "-" && parseNumber(last.substr(0, last.find_first_of("fFu"))) == 1.0)
                patch.edits.push_back(
                    value.replacedBy(fmt::format("({}) / {}", plusHalf(withoutConversion(quotient->left), true),
                                                 asDivisor(withoutConversion(steps->left)))));
        }
    }
    patches.push_back(std::move(patch));
}

void addSurfaceBytes(const Subject& subject, const Finding& finding, Patches& patches) {
    const TracedSite& site = subject.trace().sites[*finding.site];
    Patch patch{"Give x in bytes"};
    for (const CallSyntax& call : fetchCalls(subject, finding)) {
        // A write starts with its value, and one form of read with where to put it.
        const std::size_t x = site.writes || call.arguments[0][0] == "&" ? 2 : 1;
        if (x < call.arguments.size())
            patch.edits.push_back(call.arguments[x].replacedBy(
                fmt::format("{} * sizeof({})", asFactor(call.arguments[x]), cudaNameOf(site.type))));
    }
    patches.push_back(std::move(patch));
}

} // namespace

std::optional<Edits> coordinateEdits(const Subject& subject, const Finding& finding, const Scenario& before,
                                     const Scenario& after) {
    const auto arguments = argumentsOf(after.fetch.function);
    const Extent size = textureLevels(before)[0].size;
    if (after.fetch.points.size() != before.fetch.points.size() ||
        arguments.size() != argumentsOf(before.fetch.function).size())
        return std::nullopt;
    Edits edits;
    for (std::size_t k = 0; k < arguments.size() && !before.fetch.points.empty(); ++k) {
        const Mapping move = mappingOf(before.fetch.points.view(), after.fetch.points.view(), k);
        if (move.scale == 1 && move.shift == 0) continue;
        for (const CallSyntax& call : fetchCalls(subject, finding)) {
            if (k + 1 >= call.arguments.size() || k >= size.size()) return std::nullopt;
            const Piece& argument = call.arguments[k + 1];
            const bool dropsHalf = arguments[k].isInteger() && move.scale == 1 && move.shift == -0.5;
            const std::optional<TextEdit> edit =
                movedArgument(argument, move, static_cast<double>(size[k]), readsNormalized(after) && !dropsHalf,
                              sideOf(subject, subject.trace().textures[*finding.texture], k));
            if (!edit) return std::nullopt;
            edits.push_back(*edit);
        }
    }
    return edits;
}

void addCoordinatePatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if (!finding.site) return;
    if (finding.id == FindingId::HalfTexelOffset) addCentresForCorners(subject, finding, patches);
    if (finding.id == FindingId::ResizeShifted) addResize(subject, finding, patches);
    if (finding.id == FindingId::SurfaceXInElements || finding.id == FindingId::SurfaceXStopsShort)
        addSurfaceBytes(subject, finding, patches);
}

} // namespace texelscope::patching
