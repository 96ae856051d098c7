// The sizes, extents and pitches of allocations, copies and fills.

#include "base/text.hpp"
#include "patch/guesses/subject.hpp"

#include <fmt/ranges.h>

namespace texelscope::patching {

namespace {

constexpr std::size_t absent = std::numeric_limits<std::size_t>::max();

/// Which argument of a call is what. Each pitch follows its pointer.
struct CallShape {
    std::string_view name;
    std::size_t width = absent; ///< a size in bytes, or an extent
    std::array<std::size_t, 2> pointers{absent, absent};
    bool hasPitches = false;
};

constexpr auto callShapes = std::to_array<CallShape>({{"cudaMalloc", 1, {0, absent}},
                                                      {"cudaMallocManaged", 1, {0, absent}},
                                                      {"cudaMallocHost", 1, {0, absent}},
                                                      {"cudaMallocPitch", 2, {0, absent}},
                                                      {"cudaMalloc3D", 1},
                                                      {"cudaMemcpy", 2, {0, 1}},
                                                      {"cudaMemcpyToSymbol", 2, {0, 1}},
                                                      {"cudaMemcpyFromSymbol", 2, {0, 1}},
                                                      {"cudaMemcpyToArray", 4, {3, absent}},
                                                      {"cudaMemcpyFromArray", 4, {0, absent}},
                                                      {"cudaMemcpy2D", 4, {0, 2}, true},
                                                      {"cudaMemcpy2DToArray", 5, {3, absent}, true},
                                                      {"cudaMemcpy2DFromArray", 5, {0, absent}, true},
                                                      {"cudaMemset", 2, {0, absent}},
                                                      {"cudaMemset2D", 3, {0, absent}, true},
                                                      {"cudaMemset3D", 2}});

/// A memory call, in whichever form its sizes are given.
struct TransferCall {
    CallSyntax call;
    std::optional<Piece> width;
    std::vector<Piece> otherSides; ///< of an extent
    std::vector<Piece> pointers;
    std::vector<Piece> pitches; ///< none, or one for each pointer
};

std::vector<Piece> builtFrom(const std::optional<Piece>& value, std::string_view maker) {
    const std::vector<CallSyntax> calls =
        value ? callsIn(withDefinitions(*value).back(), maker) : std::vector<CallSyntax>();
    return calls.empty() ? std::vector<Piece>() : calls[0].arguments;
}

void readExtent(TransferCall& transfer, const std::optional<Piece>& extent) {
    const std::vector<Piece> sides = builtFrom(extent, "make_cudaExtent");
    if (sides.size() != 3) return;
    transfer.width = sides[0];
    transfer.otherSides = {sides[1], sides[2]};
}

TransferCall transferOf3D(const CallSyntax& call) {
    const auto member = [&](std::string_view name) {
        return lastAssignment(call.name.code->before(call.name.first),
                              fmt::format("{}.{}", bareOperand(call.arguments[0]).squeezed(), name));
    };
    TransferCall transfer{call, member("extent.width")};
    for (const std::optional<Piece>& side : {member("extent.height"), member("extent.depth")}) {
        if (side) transfer.otherSides.push_back(*side);
    }
    readExtent(transfer, member("extent"));
    for (const std::string_view side : {"srcPtr", "dstPtr"}) {
        const std::vector<Piece> parts = builtFrom(member(side), "make_cudaPitchedPtr");
        if (parts.size() < 2) continue;
        transfer.pointers.push_back(parts[0]);
        transfer.pitches.push_back(parts[1]);
    }
    return transfer;
}

std::optional<TransferCall> transferAt(const Subject& subject, const SourceLine& line) {
    for (const CallSyntax& call : callsIn(subject.statementsAt(line), "cudaM")) {
        const std::string_view name = call.name[0].substr(0, call.name[0].find("Async"));
        if (name == "cudaMemcpy3D" && !call.arguments.empty()) return transferOf3D(call);
        const auto* shape = std::ranges::find(callShapes, name, &CallShape::name);
        if (shape == callShapes.end() || shape->width >= call.arguments.size()) continue;
        TransferCall transfer{call, call.arguments[shape->width]};
        readExtent(transfer, transfer.width);
        for (const std::size_t k : shape->pointers) {
            if (k == absent) continue;
            transfer.pointers.push_back(call.arguments[k]);
            if (shape->hasPitches) transfer.pitches.push_back(call.arguments[k + 1]);
        }
        return transfer;
    }
    return std::nullopt;
}

/// The type of its pointers, or else the last one whose size or channels were taken.
std::optional<std::string> elementOf(const TransferCall& transfer) {
    for (const Piece& pointer : transfer.pointers) {
        if (std::optional<std::string> type = elementTypeOf(pointer)) return type;
    }
    const Code& code = *transfer.call.name.code;
    for (const Piece& reach : {code.before(transfer.call.name.first), code.whole()}) {
        for (const CallSyntax& call : callsIn(reach, "")) {
            if (call.name[0] == "sizeof" && call.arguments.size() == 1) return call.arguments[0].text();
        }
    }
    return std::nullopt;
}

TextEdit inBytes(const Piece& count, std::string_view element) {
    return count.replacedBy(fmt::format("{} * sizeof({})", asFactor(count), element));
}

/// A variable that stands for a size is corrected where it is set, so that its other uses are too.
Piece sizeAsWritten(const Piece& size) {
    const auto namesBytes = [](const Piece& piece) {
        const std::string name = lowerCase(piece.text());
        return piece.isName() && (name.find("size") != std::string::npos || name.find("bytes") != std::string::npos);
    };
    const std::vector<Piece> chain = withDefinitions(size);
    return *std::find_if_not(chain.begin(), chain.end() - 1, namesBytes);
}

/// As `n * 4` may, or a number with such a name.
bool mayCountBytes(const Piece& size) {
    if (parseNumber(sizeAsWritten(size).squeezed())) return lowerCase(size.text()).find("bytes") != std::string::npos;
    const Piece written = withDefinitions(size).back();
    const auto isHeld = [&](const char* factor) { return written.holds(factor); };
    return written.holds("*") && std::ranges::any_of(std::array{"2", "4", "8", "16"}, isHeld);
}

void addUnits(const TransferCall& transfer, Patches& patches) {
    for (const Piece& side : transfer.otherSides) {
        if (side.squeezed() != "0") continue;
        Patch& patch = patches.emplace_back("Give the copy's unused sides as 1");
        const std::string given = fmt::format("{}.extent", bareOperand(transfer.call.arguments[0]).squeezed());
        const std::optional<Piece> extent = lastAssignment(side.code->before(transfer.call.name.first), given);
        const auto atLeast1 = [](const Piece& piece) { return piece.squeezed() == "0" ? "1" : piece.text(); };
        // The allocation often shares the extent, and needs its 0.
        if (extent && transfer.width && transfer.otherSides.size() == 2)
            patch.edits = {
                extent->replacedBy(fmt::format("make_cudaExtent({}, {}, {})", transfer.width->text(),
                                               atLeast1(transfer.otherSides[0]), atLeast1(transfer.otherSides[1])))};
        else patch.edits = {side.replacedBy("1")};
        return;
    }
    if (!transfer.width) return;
    const Piece written = withDefinitions(*transfer.width).back();
    if (const std::optional<std::string> count = withoutSizeof(written)) {
        if (!transfer.otherSides.empty())
            patches.push_back({"Give the extent's width in texels", {transfer.width->replacedBy(*count)}});
        return;
    }
    const std::optional<std::string> element = elementOf(transfer);
    const auto holdsSizeof = [](const auto& variable) { return variable.second.holds("sizeof"); };
    if (!element || written.holds("sizeof") || std::ranges::any_of(variablesOf(written), holdsSizeof)) return;
    for (const Piece& width : {sizeAsWritten(*transfer.width), *transfer.width}) {
        Patch& patch = patches.emplace_back("Give the size in bytes", Edits{inBytes(width, *element)});
        if (mayCountBytes(*transfer.width))
            patch.followUp =
                fmt::format("{} may count bytes already, for a part of the memory.", transfer.width->text());
        for (const Piece& pitch : transfer.pitches) {
            if (pitch.squeezed() == width.squeezed()) patch.edits.push_back(inBytes(pitch, *element));
        }
    }
}

void addChannels(const TransferCall& transfer, Patches& patches) {
    for (const int channels : transfer.width ? std::vector{4, 2} : std::vector<int>()) {
        Patch& patch = patches.emplace_back("Count every channel in the width");
        const auto widen = [&](const Piece& size) {
            patch.edits.push_back(size.replacedBy(fmt::format("{} * {}", asFactor(size), channels)));
        };
        widen(*transfer.width);
        for (const Piece& pitch : transfer.pitches) {
            if (pitch.squeezed() == transfer.width->squeezed()) widen(pitch);
        }
    }
}

void addByteOffsets(const TransferCall& transfer, Patches& patches) {
    Patch all{"Add the offset in bytes"};
    for (const Piece& pointer : transfer.pointers) {
        const std::optional<Operation> sum = lastOperation(pointer);
        if (!sum || sum->sign != "+" || pointer[1] != "+") continue;
        all.edits.push_back(pointer.part(0, 1).replacedBy(fmt::format("(char*){}", pointer[0])));
        patches.push_back({all.label, {all.edits.back()}});
    }
    patches.push_back(std::move(all));
}

std::optional<CallSyntax> pitchedAllocationOf(const Piece& pointer) {
    const std::optional<CallSyntax> allocation = allocationOf(pointer);
    return allocation && allocation->name[0] == "cudaMallocPitch" && allocation->arguments.size() == 4 ? allocation
                                                                                                       : std::nullopt;
}

/// Whether this is the pitch that one of the copy's sides was allocated with.
bool isAllocatedPitch(const TransferCall& transfer, const Piece& pitch) {
    return std::ranges::any_of(transfer.pointers, [&](const Piece& pointer) {
        const std::optional<CallSyntax> allocation = pitchedAllocationOf(pointer);
        return allocation && bareOperand(allocation->arguments[1]).squeezed() == pitch.squeezed();
    });
}

/// Whether the source gives this unpitched buffer a size in other terms than the copy's, as a wider picture has.
bool mayBeWider(const TransferCall& transfer, const Piece& pointer) {
    const Piece name = bareOperand(pointer);
    const std::optional<CallSyntax> allocation = allocationOf(pointer);
    std::optional<Piece> size = allocation ? allocation->arguments[1] : definitionOf(name);
    if (const std::optional<Piece> type = size ? std::nullopt : declaredType({name.code, 0, name.first}, name[0])) {
        for (const Piece& item : listItems(name.code->statementAround(type->first))) {
            for (std::size_t i = 0; i < item.size(); ++i) {
                if (item[i] == name[0] && item[i + 1] == "[") size = item.part(i + 1, item.size());
            }
        }
    }
    if (!size) return false;
    std::set<std::string> known = sizeNamesOf(*transfer.width);
    for (const Piece& side : transfer.otherSides) known.merge(sizeNamesOf(side));
    // In a copy of rows, the height follows the width.
    const std::vector<Piece>& arguments = transfer.call.arguments;
    const auto height = std::ranges::find(arguments, transfer.width->end + 1, &Piece::first);
    if (height != arguments.end()) known.merge(sizeNamesOf(*height));
    return !std::ranges::includes(known, sizeNamesOf(*size));
}

void addPitches(const TransferCall& transfer, Patches& patches) {
    const std::optional<std::string> element = elementOf(transfer);
    Patch tight{"Give each side its own pitch, in bytes"};
    Patch scaled{"Give the host's pitch in bytes"}; // for a part of a wider picture
    for (std::size_t k = 0; k < transfer.pitches.size() && transfer.width; ++k) {
        const Piece& pitch = transfer.pitches[k];
        const std::optional<CallSyntax> allocation = pitchedAllocationOf(transfer.pointers[k]);
        const bool widthIsBytes =
            transfer.otherSides.empty() || withDefinitions(*transfer.width).back().holds("sizeof");
        std::string right = widthIsBytes || !element
                                ? transfer.width->text()
                                : fmt::format("{} * sizeof({})", asFactor(*transfer.width), *element);
        if (allocation) right = bareOperand(allocation->arguments[1]).text();
        // A host pitch in bytes may be wider than the copy on purpose.
        const bool mayBeMeant = !allocation && withDefinitions(pitch).back().holds("sizeof");
        if (right == pitch.text() || mayBeMeant) continue;
        tight.edits.push_back(pitch.replacedBy(right));
        if (!allocation && mayBeWider(transfer, transfer.pointers[k]))
            tight.followUp = fmt::format("Check that the rows of {} are no longer than the copy's.",
                                         bareOperand(transfer.pointers[k]).text());
        const bool mayCountElements = !allocation && element && !isAllocatedPitch(transfer, pitch);
        scaled.edits.push_back(mayCountElements ? inBytes(pitch, *element) : tight.edits.back());
    }
    patches.push_back(std::move(tight));
    patches.push_back(std::move(scaled));
}

/// One flat copy becomes a copy of rows, with the sizes of the allocation.
void addRowCopy(const TransferCall& transfer, Patches& patches) {
    const std::vector<Piece>& arguments = transfer.call.arguments;
    const std::string_view name = transfer.call.name[0];
    if (arguments.size() < 4 || (name != "cudaMemcpy" && name != "cudaMemcpyAsync")) return;
    std::array<std::string, 2> sides;
    std::string function = "cudaMemcpy2D";
    std::string rowBytes;
    std::string rows;
    for (std::size_t k = 0; k < sides.size(); ++k) {
        const std::optional<CallSyntax> allocation = allocationOf(arguments[k]);
        const std::optional<std::string> element = elementTypeOf(arguments[1 - k]);
        if (pitchedAllocationOf(arguments[k])) {
            sides[k] = fmt::format("{}, {}", arguments[k].text(), bareOperand(allocation->arguments[1]).text());
            rowBytes = allocation->arguments[2].text();
            rows = allocation->arguments[3].text();
        } else if (allocation && allocation->name[0] == "cudaMallocArray" && allocation->arguments.size() > 2 &&
                   element) {
            function += k == 0 ? "ToArray" : "FromArray";
            sides[k] = arguments[k].text() + ", 0, 0";
            rowBytes = fmt::format("{} * sizeof({})", asFactor(allocation->arguments[2]), *element);
            const bool hasRows = allocation->arguments.size() > 3 && allocation->arguments[3].squeezed() != "0";
            rows = hasRows ? allocation->arguments[3].text() : "1";
        }
    }
    if (rows.empty()) return;
    for (std::size_t k = 0; k < sides.size(); ++k) {
        if (sides[k].empty()) sides[k] = fmt::format("{}, {}", arguments[k].text(), rowBytes);
    }
    const Piece head{arguments[0].code, transfer.call.name.first, arguments[2].end};
    patches.push_back({"Copy the rows with " + function,
                       {head.replacedBy(fmt::format("{}{}({}, {}, {}", function, name.ends_with("Async") ? "Async" : "",
                                                    fmt::join(sides, ", "), rowBytes, rows))}});
}

/// Whether a buffer's elements are only ever named one by one, so that another type would hold the same numbers.
bool isOnlyIndexed(const Piece& use, const Piece& declared, const Piece& copy) {
    const Tokens& tokens = use.code->tokens();
    const std::size_t declarationEnd = use.code->statementAround(declared.first).end;
    for (std::size_t i = declarationEnd; i < use.code->blockAround(declared.first).end; ++i) {
        const bool isInCopy = i >= copy.first && i < copy.end;
        if (tokens[i] != use[0] || isInCopy || (tokens[i + 1] == "." && tokens[i + 2] == "size")) continue;
        if (tokens[i + 1] != "[" || tokens[i - 1] == "&") return false;
    }
    const Piece declaration = use.code->statementAround(declared.first);
    return listItems(declaration).size() == 1 && (declaration.holds("vector") || declaration.holds("["));
}

/// A volume or layers are filled with cudaMemcpy3D, from values of the channels' own type.
void addVolumeCopy(const TransferCall& transfer, Patches& patches) {
    const std::vector<Piece>& arguments = transfer.call.arguments;
    if (transfer.call.name[0] != "cudaMemcpyToArray" || arguments.size() != 6 || arguments[1].squeezed() != "0" ||
        arguments[2].squeezed() != "0")
        return;
    const std::optional<CallSyntax> allocation = allocationOf(arguments[0]);
    if (!allocation || allocation->arguments.size() < 3) return;
    const std::vector<Piece> sides = builtFrom(allocation->arguments[2], "make_cudaExtent");
    const std::vector<CallSyntax> channels =
        callsIn(withDefinitions(bareOperand(allocation->arguments[1])).back(), "cudaCreateChannelDesc");
    const Piece host = bareOperand(arguments[3]);
    const std::optional<Piece> declared = declaredType({host.code, 0, host.first}, host[0]);
    if (sides.size() != 3 || !declared) return;
    const bool namesType = channels.size() == 1 && channels[0].templateArguments;
    const std::string texel = (namesType ? *channels[0].templateArguments : *declared).text();
    const std::string height = sides[1].squeezed() == "0" ? "1" : sides[1].text();

    Patch patch{"Copy the slices with cudaMemcpy3D"};
    if (declared->text() != texel) {
        if (texel != "float" || !isOnlyIndexed(host, *declared, transfer.call.whole)) return;
        patch.label = fmt::format("Keep {} as floats, and copy it with cudaMemcpy3D", host[0]);
        patch.edits.push_back(declared->replacedBy(texel));
    }
    const std::string lines = fmt::format(
        "cudaMemcpy3DParms slices = {{}};\nslices.srcPtr = make_cudaPitchedPtr({0}, {1} * sizeof({2}), {3}, {4});\n"
        "slices.dstArray = {5};\nslices.extent = make_cudaExtent({3}, {4}, {6});\nslices.kind = {7};",
        arguments[3].text(), asFactor(sides[0]), texel, sides[0].text(), height, arguments[0].text(), sides[2].text(),
        arguments[5].text());
    patch.edits.push_back(transfer.call.whole.precededBy(lines));
    patch.edits.push_back(transfer.call.whole.replacedBy("cudaMemcpy3D(&slices)"));
    patches.push_back(std::move(patch));
}

} // namespace

void addCopyPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    using enum FindingId;
    if (!has(finding.id, Trait::CopyMayFix)) return;
    if (finding.hint == Hint::AllocationInElements && !finding.related.empty()) {
        for (const Remark& remark : finding.related) {
            const std::optional<TransferCall> allocation = transferAt(subject, remark.place.line());
            if (allocation && allocation->call.name[0].starts_with("cudaMalloc")) addUnits(*allocation, patches);
        }
        return;
    }
    const std::optional<TransferCall> transfer =
        finding.threads ? std::nullopt : transferAt(subject, finding.place.line());
    if (!transfer) return;
    if (finding.hint == Hint::CopyNeedsSlices) {
        addVolumeCopy(*transfer, patches);
        return;
    }
    if (finding.hint == Hint::WidthLacksChannels || finding.hint == Hint::ByteOffset) {
        (finding.hint == Hint::ByteOffset ? addByteOffsets : addChannels)(*transfer, patches);
        return;
    }
    if (finding.hint == Hint::WidthUnset) return;
    addRowCopy(*transfer, patches);
    if (finding.id == CopyExtentMismatch || finding.hint == Hint::CopyWidthInBytes) addUnits(*transfer, patches);
    if (finding.id == CopyPitchMismatch || finding.id == OutOfBounds) addPitches(*transfer, patches);
}

} // namespace texelscope::patching
