// Barriers, and the indexing of pitched memory.

#include "base/text.hpp"
#include "patch/guesses/subject.hpp"

namespace texelscope::patching {

namespace {

void addBarrier(const Subject& subject, const Finding& finding, Patches& patches) {
    SourceLine later = finding.place.line();
    for (const Remark& remark : finding.related) {
        if (remark.role == Remark::Role::RivalAccess) later = std::max(later, remark.place.line());
    }
    Piece statement = subject.statementsAt(later);
    const std::optional<CallSyntax> kernel =
        statement.size() > 0 ? statement.code->functionAround(statement.first) : std::nullopt;
    // A turn of a loop may overwrite what the turn before still reads.
    if (kernel && statement[statement.size() - 1] == ";" && statement[0] == "for")
        patches.push_back({"Add __syncthreads()", {statement.followedBy("__syncthreads();")}});
    // A loop with no braces gets them.
    if (kernel && statement[0] == "for") {
        const std::size_t close = statement.code->tokens().partner(statement.first + 1);
        if (statement.code->lineOf(close) != statement.code->lineOf(statement.end - 1) &&
            statement[statement.size() - 1] == ";")
            patches.push_back({"Add __syncthreads()",
                               {Piece{statement.code, close, close + 1}.replacedBy(") {"),
                                statement.followedBy("    __syncthreads();\n}")}});
    }
    // Not all threads come into an `if`, so the blocks around the access are tried in turn.
    while (kernel && statement.first > kernel->whole.first) {
        patches.push_back({"Add __syncthreads()", {statement.precededBy("__syncthreads();")}});
        const Piece block = statement.code->blockAround(statement.first);
        if (block.end == kernel->whole.end) break;
        statement = statement.code->statementAround(block.first);
    }
}

std::string_view nameOf(const Piece& parameter) { return parameter[parameter.size() - 1]; }

/// The parameters that may hold a pointer's pitch: the one to which a launch passes it, or else any that is named so.
std::vector<std::string_view> pitchesOf(const Subject& subject, const CallSyntax& kernel, std::size_t pointer) {
    std::vector<std::string_view> pitches;
    for (const LaunchSyntax& launch : subject.launchesOf(kernel)) {
        const std::optional<CallSyntax> allocation = allocationOf(launch.arguments[pointer]);
        if (!allocation || allocation->name[0] != "cudaMallocPitch") continue;
        for (std::size_t k = 0; k < kernel.arguments.size(); ++k) {
            if (bareOperand(launch.arguments[k]).squeezed() == bareOperand(allocation->arguments[1]).squeezed())
                pitches.push_back(nameOf(kernel.arguments[k]));
        }
        return pitches;
    }
    for (const Piece& parameter : kernel.arguments) {
        if (lowerCase(nameOf(parameter)).find("pitch") != std::string::npos) pitches.push_back(nameOf(parameter));
    }
    return pitches;
}

/// `a[y * width + x]` becomes `((T*)((char*)a + y * pitch))[x]`.
Patch pitchedIndexes(const CallSyntax& kernel, const Piece& pointer, std::string_view pitch) {
    const Tokens& tokens = pointer.code->tokens();
    const std::string_view name = nameOf(pointer);
    Patch patch{fmt::format("Find the rows of {} by {}", name, pitch)};
    for (std::size_t i = pointer.end; i < kernel.whole.end; ++i) {
        if (tokens[i] != name || tokens[i + 1] != "[") continue;
        const Piece element{pointer.code, i, tokens.partner(i + 1) + 1};
        const std::optional<Operation> sum = lastOperation(withDefinitions(element.part(2, element.size() - 1)).back());
        if (!sum) continue;
        const std::optional<std::string> type = elementTypeOf(element.part(0, 1));
        const bool rowIsLeft = sum->left.holds("*");
        const std::optional<Operation> product = lastOperation(rowIsLeft ? sum->left : sum->right);
        if (sum->sign != "+" || !type || !product || product->sign != "*") {
            patch.followUp = fmt::format("{} stays as it is, and may need the pitch too.", element.text());
            continue;
        }
        const bool strideIsLeft =
            std::ranges::any_of(kernel.arguments, [&](const Piece& p) { return p.holds(product->left[0]); });
        const std::string_view constant = pointer[0] == "const" ? "const " : "";
        patch.edits.push_back(
            element.replacedBy(fmt::format("(({0}{1}*)(({0}char*){2} + {3} * {4}))[{5}]", constant, *type, name,
                                           asFactor(strideIsLeft ? product->right : product->left), pitch,
                                           (rowIsLeft ? sum->right : sum->left).text())));
    }
    return patch;
}

void addPitchedIndex(const Subject& subject, const Finding& finding, Patches& patches) {
    const Piece access = subject.statementsAt(finding.place.line());
    const std::optional<CallSyntax> kernel =
        access.size() > 0 ? access.code->functionAround(access.first) : std::nullopt;
    for (std::size_t k = 0; kernel && k < kernel->arguments.size(); ++k) {
        const Piece& pointer = kernel->arguments[k];
        if (!pointer.holds("*") || !access.holds(nameOf(pointer))) continue;
        const std::vector<std::string_view> pitches = pitchesOf(subject, *kernel, k);
        for (const std::string_view pitch : pitches) {
            Patch& patch = patches.emplace_back(pitchedIndexes(*kernel, pointer, pitch));
            // Two pitches are often equal in one run, and differ at another size.
            if (pitches.size() > 1) patch.followUp = fmt::format("Check that {} is this memory's own pitch.", pitch);
        }
    }
}

} // namespace

void addKernelPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    using enum FindingId;
    if (finding.id == SharedRace) addBarrier(subject, finding, patches);
    if (finding.id == PitchIgnored || finding.hint == Hint::PitchAddedToElements)
        addPitchedIndex(subject, finding, patches);
}

} // namespace texelscope::patching
