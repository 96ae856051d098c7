// Launches, barriers and the indexing of pitched memory.

#include "base/text.hpp"
#include "patch/subject.hpp"

namespace texelscope::patching {

namespace {

/// What stands between `<<<` and `>>>`.
std::vector<Piece> configurationIn(const Piece& statement) {
    const auto isTriple = [&](std::size_t i, std::string_view sign) {
        return statement[i] == sign && statement[i + 1] == sign && statement[i + 2] == sign;
    };
    for (std::size_t open = 0; open < statement.size(); ++open) {
        for (std::size_t close = open + 3; isTriple(open, "<") && close < statement.size(); ++close) {
            if (isTriple(close, ">") && statement[close + 3] == "(") return listItems(statement.part(open + 3, close));
        }
    }
    return {};
}

void addLaunch(const std::vector<Piece>& configuration, const ProgramFinding& finding, Patches& patches) {
    if (configuration.size() < 2) return;
    if (mentions(finding, "the other way round"))
        patches.push_back({"Put the grid before the block",
                           {configuration[0].replacedBy(configuration[1].text()),
                            configuration[1].replacedBy(configuration[0].text())}});
    if (!mentions(finding, "Round up")) return;
    const Piece grid = withDefinitions(configuration[0]).back();
    const std::optional<CallSyntax> constructed = callNamedAt(*grid.code, grid.first);
    Patch patch{"Round the number of blocks up"};
    for (const Piece& side :
         constructed && constructed->whole.end == grid.end ? constructed->arguments : std::vector{grid}) {
        const std::optional<Operation> quotient = lastOperation(side);
        if (quotient && quotient->sign == "/" && quotient->left[0] != "(")
            patch.edits.push_back(
                side.replacedBy(fmt::format("({0} + {1} - 1) / {1}", quotient->left.text(), quotient->right.text())));
    }
    patches.push_back(std::move(patch));
}

void addDynamicShared(const Subject& subject, const ProgramFinding& finding, Patches& patches) {
    const Piece access = subject.statementsAt(finding.place.line());
    std::optional<Piece> element;
    const Piece earlier{access.code, 0, access.first};
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        const Piece declaration = earlier[i] == "extern" ? access.code->statementAround(i) : Piece{access.code};
        constexpr std::size_t tokensFromName = 4;
        if (declaration.holds("__shared__") && declaration.size() > tokensFromName)
            element = declaredType({access.code, 0, access.first}, declaration[declaration.size() - tokensFromName]);
    }
    for (const Remark& remark : finding.related) {
        const std::vector<Piece> configuration = configurationIn(subject.statementsAt(remark.place.line()));
        if (configuration.size() < 2 || !element) continue;
        const std::string perElement = fmt::format(" * sizeof({})", element->text());
        if (configuration.size() > 2 && configuration[2].squeezed() != "0") {
            if (!withDefinitions(configuration[2]).back().holds("sizeof"))
                patches.push_back({"Give the shared size in bytes",
                                   {configuration[2].replacedBy(asFactor(configuration[2]) + perElement)}});
            continue;
        }
        const Piece& block = configuration[1];
        const std::optional<Piece> type =
            block.isName() ? declaredType({block.code, 0, block.first}, block[0]) : std::nullopt;
        const std::string threads =
            type && type->holds("dim3") ? fmt::format("{0}.x * {0}.y * {0}.z", block[0]) : asFactor(block);
        patches.push_back({"Ask for an element of shared memory for each thread",
                           {configuration.size() > 2
                                ? configuration[2].replacedBy(threads + perElement)
                                : block.replacedBy(fmt::format("{}, {}{}", block.text(), threads, perElement))}});
    }
}

void addBarrier(const Subject& subject, const ProgramFinding& finding, Patches& patches) {
    SourceLine later = finding.place.line();
    for (const Remark& remark : finding.related) {
        if (remark.message.ends_with("it here")) later = std::max(later, remark.place.line());
    }
    Piece statement = subject.statementsAt(later);
    const std::optional<CallSyntax> kernel =
        statement.size() > 0 ? statement.code->functionAround(statement.first) : std::nullopt;
    // A loop with no braces gets them.
    if (kernel && statement[0] == "for") {
        const std::size_t close = statement.code->tokens().partner(statement.first + 1);
        if (statement.code->lineOf(close) != statement.code->lineOf(statement.end - 1) &&
            statement[statement.size() - 1] == ";")
            patches.push_back({"Add __syncthreads() to the loop",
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

/// `a[y * width + x]` becomes `((T*)((char*)a + y * pitch))[x]`, if the kernel is told a pitch.
void addPitchedIndex(const Subject& subject, const ProgramFinding& finding, Patches& patches) {
    const Piece access = subject.statementsAt(finding.place.line());
    const std::optional<CallSyntax> kernel =
        access.size() > 0 ? access.code->functionAround(access.first) : std::nullopt;
    if (!kernel) return;
    const Tokens& tokens = access.code->tokens();
    for (const Piece& parameter : kernel->arguments) {
        const std::string_view pitch = parameter[parameter.size() - 1];
        if (lowerCase(pitch).find("pitch") == std::string::npos) continue;
        for (const Piece& pointer : kernel->arguments) {
            const std::string_view name = pointer[pointer.size() - 1];
            Patch patch{fmt::format("Find the rows of {} by the pitch", name)};
            for (std::size_t i = pointer.end; pointer.holds("*") && i < kernel->whole.end; ++i) {
                if (tokens[i] != name || tokens[i + 1] != "[") continue;
                const Piece element{access.code, i, tokens.partner(i + 1) + 1};
                const std::optional<Operation> sum =
                    lastOperation(withDefinitions(element.part(2, element.size() - 1)).back());
                const std::optional<std::string> type = elementTypeOf(element.part(0, 1));
                if (!sum || sum->sign != "+" || !type) continue;
                const bool rowIsLeft = sum->left.holds("*");
                const std::optional<Operation> product = lastOperation(rowIsLeft ? sum->left : sum->right);
                if (!product || product->sign != "*") continue;
                const bool strideIsLeft =
                    std::ranges::any_of(kernel->arguments, [&](const Piece& p) { return p.holds(product->left[0]); });
                const std::string_view constant = pointer[0] == "const" ? "const " : "";
                patch.edits.push_back(
                    element.replacedBy(fmt::format("(({0}{1}*)(({0}char*){2} + {3} * {4}))[{5}]", constant, *type, name,
                                                   (strideIsLeft ? product->right : product->left).text(), pitch,
                                                   (rowIsLeft ? sum->right : sum->left).text())));
            }
            if (access.holds(name)) patches.push_back(std::move(patch));
        }
    }
}

/// The device's pointers get the type that the kernel takes, where the compiler refuses a launch over it.
void addPointerTypes(const Subject& subject, const ProgramFinding& finding, Patches& patches) {
    const Piece launch = subject.statementsAt(finding.place.line());
    const std::vector<Piece> configuration = configurationIn(launch);
    if (configuration.empty()) return;
    constexpr std::size_t brackets = 3;
    const Tokens& tokens = launch.code->tokens();
    const std::string_view name = tokens[configuration.front().first - brackets - 1];
    const std::size_t open = configuration.back().end + brackets;
    const std::vector<Piece> arguments = listItems({launch.code, open + 1, tokens.partner(open)});
    const std::vector<CallSyntax> kernels = callsIn({launch.code, 0, launch.first}, name);
    if (kernels.empty() || kernels[0].arguments.size() != arguments.size()) return;
    Patch patch{"Declare the pointers with the kernel's type"};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const Piece& parameter = kernels[0].arguments[k];
        if (!arguments[k].isName() || !parameter.holds("*")) continue;
        const std::optional<Piece> wanted = declaredType(
            {launch.code, kernels[0].whole.first, kernels[0].whole.end + 1}, parameter[parameter.size() - 1]);
        const std::optional<Piece> declared = declaredType({launch.code, 0, launch.first}, arguments[k][0]);
        if (!wanted || !declared || wanted->text() == declared->text()) continue;
        const auto isPassed = [&](const Piece& item) {
            return std::ranges::any_of(arguments, [&](const Piece& argument) { return item.holds(argument[0]); });
        };
        // A declaration's other variables would change too.
        if (!std::ranges::all_of(listItems(declared->code->statementAround(declared->first)), isPassed)) return;
        patch.edits.push_back(declared->replacedBy(wanted->text()));
    }
    patches.push_back(std::move(patch));
}

} // namespace

void addKernelPatches(const Subject& subject, const ProgramFinding& finding, Patches& patches) {
    using enum FindingId;
    if (finding.id == CompileError) addPointerTypes(subject, finding, patches);
    if (finding.id == LaunchInvalid)
        addLaunch(configurationIn(subject.statementsAt(finding.place.line())), finding, patches);
    if (finding.id == SharedOutOfBounds && mentions(finding, "dynamic")) addDynamicShared(subject, finding, patches);
    if (finding.id == SharedRace) addBarrier(subject, finding, patches);
    if (finding.id == PitchIgnored || (finding.id == OutOfBounds && mentions(finding, "A pitch counts bytes")))
        addPitchedIndex(subject, finding, patches);
}

} // namespace texelscope::patching
