// The indexing of pitched memory.

#include "base/text.hpp"
#include "patch/guesses/subject.hpp"

namespace texelscope::patching {

namespace {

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

/// Whether it is made of the kernel's parameters and constants alone.
bool isStride(const CallSyntax& kernel, const Piece& factor) {
    const Piece value = withDefinitions(factor).back();
    const auto dependsOnThread = [](const auto& variable) {
        return variable.second.holds("threadIdx") || variable.second.holds("blockIdx");
    };
    return !value.holds("threadIdx") && !value.holds("blockIdx") &&
           std::ranges::none_of(variablesOf(factor), dependsOnThread) &&
           std::ranges::any_of(kernel.arguments,
                               [&](const Piece& parameter) { return value.holds(nameOf(parameter)); });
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
        const bool strideIsLeft = isStride(kernel, product->left) && !isStride(kernel, product->right);
        const std::string_view constant = pointer[0] == "const" ? "const " : "";
        patch.edits.push_back(
            element.replacedBy(fmt::format("(({0}{1}*)(({0}char*){2} + {3} * {4}))[{5}]", constant, *type, name,
                                           asFactor(strideIsLeft ? product->right : product->left), pitch,
                                           (rowIsLeft ? sum->right : sum->left).text())));
    }
    return patch;
}

/// A pointer that a launch takes from cudaMallocPitch.
struct PitchedArgument {
    std::size_t position = 0;
    std::string pitch; ///< as the host names it
};

std::vector<PitchedArgument> pitchedArgumentsOf(const LaunchSyntax& launch) {
    std::vector<PitchedArgument> pitched;
    for (std::size_t k = 0; k < launch.arguments.size(); ++k) {
        const std::optional<CallSyntax> allocation = allocationOf(launch.arguments[k]);
        if (allocation && allocation->name[0] == "cudaMallocPitch")
            pitched.push_back({k, bareOperand(allocation->arguments[1]).text()});
    }
    return pitched;
}

/// The parameter that the kernel uses for nothing but to multiply rows with, some of them this pointer's.
std::optional<std::size_t> strideParameterOf(const CallSyntax& kernel, std::size_t pointer) {
    const Code& code = *kernel.whole.code;
    const Tokens& tokens = code.tokens();
    const auto servesPointer = [&](std::size_t use) {
        std::size_t name = use;
        while (name > kernel.whole.first && !tokens.isOneOf(name, {";", "{"}) &&
               std::ranges::none_of(kernel.arguments,
                                    [&](const Piece& p) { return p.holds("*") && nameOf(p) == tokens[name]; }))
            --name;
        return tokens[name] == nameOf(kernel.arguments[pointer]);
    };
    for (std::size_t k = 0; k < kernel.arguments.size(); ++k) {
        bool onlyMultiplies = !kernel.arguments[k].holds("*");
        bool serves = false;
        for (std::size_t i = kernel.arguments.back().end; i < kernel.whole.end && onlyMultiplies; ++i) {
            if (tokens[i] != nameOf(kernel.arguments[k])) continue;
            onlyMultiplies = tokens[i - 1] == "*" || tokens[i + 1] == "*";
            serves = serves || servesPointer(i);
        }
        if (onlyMultiplies && serves) return k;
    }
    return std::nullopt;
}

/// Whether the kernel adds the stride to the pointer itself, and not to a cast of it to bytes.
bool countsElements(const CallSyntax& kernel, const Piece& pointer) {
    const std::string body = kernel.whole.squeezed();
    const std::string name(nameOf(pointer));
    return !pointer.holds("char") && !pointer.holds("uchar") && !pointer.holds("uint8_t") &&
           body.find("char*)" + name) == std::string::npos && body.find("char*>(" + name) == std::string::npos;
}

/// Each pointer gets its pitch: in place of a width that is passed as its stride, or as a parameter, new if need be.
void addEveryPointer(const Subject& subject, const CallSyntax& kernel, Patches& patches) {
    const std::vector<LaunchSyntax> launches = subject.launchesOf(kernel);
    Patch patch{"Find the kernel's rows by their pitch"};
    for (const LaunchSyntax& launch : launches) {
        for (const auto& [k, pitch] : pitchedArgumentsOf(launch)) {
            const Piece& pointer = kernel.arguments[k];
            const std::vector<std::string_view> own = pitchesOf(subject, kernel, k);
            const std::optional<std::size_t> stride = strideParameterOf(kernel, k);
            const std::optional<std::string> element = elementTypeOf(launch.arguments[k]);
            if (own.empty() && stride && element) {
                if (!launch.arguments[*stride].holds(pitch))
                    patch.edits.push_back(launch.arguments[*stride].replacedBy(
                        countsElements(kernel, pointer) ? fmt::format("{} / sizeof({})", pitch, *element) : pitch));
                continue;
            }
            const std::string parameter = own.empty() ? fmt::format("{}Pitch", nameOf(pointer)) : std::string(own[0]);
            const Patch indexes = pitchedIndexes(kernel, pointer, parameter);
            std::ranges::copy(indexes.edits, std::back_inserter(patch.edits));
            if (!indexes.followUp.empty()) patch.followUp = indexes.followUp;
            if (!own.empty() || indexes.edits.empty()) continue;
            patch.edits.push_back(pointer.replacedBy(fmt::format("{}, size_t {}", pointer.text(), parameter)));
            patch.edits.push_back(
                launch.arguments[k].replacedBy(fmt::format("{}, {}", launch.arguments[k].text(), pitch)));
        }
    }
    patches.push_back(std::move(patch));
}

} // namespace

void addPitchPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if (finding.id != FindingId::PitchIgnored && finding.hint != Hint::PitchAddedToElements) return;
    const Piece access = subject.statementsAt(finding.place.line());
    const std::optional<CallSyntax> kernel =
        access.size() > 0 ? access.code->functionAround(access.first) : std::nullopt;
    if (!kernel) return;
    const std::size_t before = patches.size();
    for (std::size_t k = 0; k < kernel->arguments.size(); ++k) {
        const Piece& pointer = kernel->arguments[k];
        if (!pointer.holds("*") || !access.holds(nameOf(pointer))) continue;
        const std::vector<std::string_view> pitches = pitchesOf(subject, *kernel, k);
        for (const std::string_view pitch : pitches) {
            Patch& patch = patches.emplace_back(pitchedIndexes(*kernel, pointer, pitch));
            // Two pitches are often equal in one run, and differ at another size.
            if (pitches.size() > 1) patch.followUp = fmt::format("Check that {} is this memory's own pitch.", pitch);
        }
    }
    if (patches.size() != before + 1) addEveryPointer(subject, *kernel, patches);
}

} // namespace texelscope::patching
