// A launch's grid, block, shared memory and arguments. One that failed left no values to hold a patch to, so the
// source must show that the patch is what was meant.

#include "base/text.hpp"
#include "patch/guesses/subject.hpp"

namespace texelscope::patching {

namespace {

/// With its body, if it is defined in the launch's file.
std::optional<CallSyntax> kernelOf(const LaunchSyntax& launch) {
    const Code& code = *launch.name.code;
    for (const CallSyntax& head : callsIn(code.whole(), launch.name[0])) {
        if (head.name[0] == launch.name[0] && code.tokens()[head.whole.end] == "{")
            return code.functionAround(head.whole.end + 1);
    }
    return std::nullopt;
}

/// Whether its threads know only their place in the whole grid, however that is cut into blocks.
bool suitsAnyBlock(const CallSyntax& kernel) {
    const Piece& body = kernel.whole;
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (body[i].starts_with("__sh") || body[i].ends_with("_sync")) return false;
        if (body[i] != "threadIdx" && body[i] != "blockIdx") continue;
        const Piece statement = body.code->statementAround(body.first + i);
        if (!statement.holds("threadIdx") || !statement.holds("blockIdx") || !statement.holds("blockDim")) return false;
    }
    return body.holds("blockIdx");
}

void addSwap(const LaunchSyntax& launch, Patches& patches) {
    const Piece& grid = launch.configuration[0];
    const Piece& block = launch.configuration[1];
    const std::string name = block.isName() ? lowerCase(block[0]) : "";
    const std::optional<CallSyntax> kernel = kernelOf(launch);
    const auto says = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    const bool isSure = says("grid") || (says("blocks") && !says("size")) || (kernel && suitsAnyBlock(*kernel));
    patches.push_back({"Put the grid before the block",
                       {grid.replacedBy(block.text()), block.replacedBy(grid.text())},
                       isSure ? ""
                              : "The two may not have been swapped. If the block is just too large, the kernel needs "
                                "more blocks, and an index that uses blockIdx."});
}

/// `(n + size - 1) / size` or `(n + 255) / 256`.
bool roundsUp(const Operation& quotient) {
    const std::optional<Operation> sum = lastOperation(withoutParentheses(quotient.left));
    if (!sum) return false;
    const std::string divisor = withoutParentheses(quotient.right).squeezed();
    const std::optional<double> addend = parseNumber(sum->right.squeezed());
    const std::optional<double> size = parseNumber(withDefinitions(quotient.right).back().squeezed());
    if (sum->sign == "+" && addend) return size ? *addend == *size - 1 : *addend >= 7;
    return quotient.left.holds("-") && quotient.left.squeezed().find(divisor) != std::string::npos;
}

bool dividesByBlock(const Operation& quotient, const Piece& block) {
    const Piece divisor = withoutParentheses(quotient.right);
    for (const Piece& given : withDefinitions(block)) {
        for (const Piece& written : withDefinitions(divisor)) {
            for (std::size_t i = 0; i < written.size(); ++i) {
                if (!written.code->tokens().is(written.first + i, Token::Kind::Sign) && given.holds(written[i]))
                    return true;
            }
        }
    }
    return false;
}

void addRounding(const LaunchSyntax& launch, Patches& patches) {
    Patch patch{"Round the number of blocks up"};
    for (const Piece& side : launch.gridSides()) {
        const std::optional<Operation> quotient = lastOperation(side);
        if (!quotient || quotient->sign != "/") {
            if (side.holds("/") || side.holds(">"))
                patch.followUp = fmt::format("The side {} may round down too.", side.text());
        } else if (!roundsUp(*quotient)) {
            if (quotient->left.holds("/") || !dividesByBlock(*quotient, launch.configuration[1]))
                patch.followUp = fmt::format("Check that {} is a count divided by a block's share.", side.text());
            patch.edits.push_back(
                side.replacedBy(fmt::format("({0} + {1} - 1) / {1}", quotient->left.text(), quotient->right.text())));
        }
    }
    patches.push_back(std::move(patch));
}

void addDynamicShared(const Subject& subject, const Finding& finding, Patches& patches) {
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
        const std::optional<LaunchSyntax> launch = launchIn(subject.statementsAt(remark.place.line()));
        if (!launch || !element) continue;
        const std::vector<Piece>& configuration = launch->configuration;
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

/// Whether a device pointer is only allocated, launched with, freed, and copied to or from values of the wanted type.
bool carriesOnly(const Piece& wanted, const Piece& pointer, const Piece& declared) {
    const Code& code = *pointer.code;
    const auto hasFourBytes = [](const Piece& type) { return type.text() == "int" || type.text() == "float"; };
    const bool keepsSize = hasFourBytes(wanted) && hasFourBytes(declared);
    const auto fits = [&](const Piece& side) {
        return bareOperand(side).squeezed() == pointer[0] || elementTypeOf(side) == wanted.text();
    };
    for (std::size_t i = code.statementAround(declared.first).end; i < code.blockAround(declared.first).end; ++i) {
        const Piece statement = code.statementAround(i);
        if (code.tokens()[i] != pointer[0] || launchIn(statement)) continue;
        const std::vector<CallSyntax> calls = callsIn(statement, "cuda");
        if (calls.empty() || (!keepsSize && statement.holds(declared[0]))) return false;
        const CallSyntax& call = calls.back();
        if (call.name[0].starts_with("cudaMemcpy") &&
            (call.arguments.size() < 2 || !fits(call.arguments[0]) || !fits(call.arguments[1])))
            return false;
    }
    return true;
}

/// The device's pointers get the type that the kernel takes, where the compiler refuses a launch over it.
void addPointerTypes(const LaunchSyntax& launch, Patches& patches) {
    const std::optional<CallSyntax> kernel = kernelOf(launch);
    const std::vector<Piece>& arguments = launch.arguments;
    if (!kernel || kernel->arguments.size() != arguments.size()) return;
    const Code* const code = launch.name.code;
    Patch patch{"Declare the pointers with the kernel's type"};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const Piece& parameter = kernel->arguments[k];
        if (!arguments[k].isName() || !parameter.holds("*")) continue;
        const std::optional<Piece> wanted = declaredType({code, kernel->whole.first, kernel->arguments.back().end + 2},
                                                         parameter[parameter.size() - 1]);
        const std::optional<Piece> declared = declaredType({code, 0, launch.name.first}, arguments[k][0]);
        if (!wanted || !declared || wanted->text() == declared->text()) continue;
        const auto isPassed = [&](const Piece& item) {
            return std::ranges::any_of(arguments, [&](const Piece& argument) { return item.holds(argument[0]); });
        };
        // A declaration's other variables would change too.
        if (!std::ranges::all_of(listItems(code->statementAround(declared->first)), isPassed) ||
            !carriesOnly(*wanted, arguments[k], *declared))
            return;
        patch.edits.push_back(declared->replacedBy(wanted->text()));
    }
    patches.push_back(std::move(patch));
}

} // namespace

void addLaunchPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if (finding.hint == Hint::DynamicSharedTooSmall) addDynamicShared(subject, finding, patches);
    const std::optional<LaunchSyntax> launch = launchIn(subject.statementsAt(finding.place.line()));
    if (!launch) return;
    if (finding.id == FindingId::CompileError) addPointerTypes(*launch, patches);
    if (finding.hint == Hint::GridAndBlockSwapped) addSwap(*launch, patches);
    if (finding.hint == Hint::GridRoundedDown) addRounding(*launch, patches);
}

} // namespace texelscope::patching
