#include "trace/rules/fact_rules.hpp"

namespace texelscope::rules {

namespace {

std::string_view nameOf(TransferEnd end) { return rules::nameOf(seen::operandOf(end)); }

/// The member of a cudaMemcpy3DParms that is to blame. The other calls have no members.
std::string memberOf(const Transfer& transfer, const char* member) {
    return transfer.shape == TransferShape::Slices && transfer.from ? member : "";
}

std::string pointerMemberOf(const Transfer& transfer, TransferEnd end) {
    return memberOf(transfer, end == TransferEnd::Source ? "srcPtr" : "dstPtr");
}

/// One side's fault, and what a rule asks of it.
class FaultRules {
public:
    FaultRules(const seen::FaultyTransfer& fact, const Context& context)
        : fact_(fact), context_(context), transfer_(fact.transfer), end_(fact.fault->end), side_(transfer_.side(end_)) {
    }

    [[nodiscard]] Draft finding() const {
        const Remarks origin{originOf(fact_.memory)};
        switch (fact_.fault->kind) {
        case TransferFault::Kind::UnknownDirection:
            return failure(FindingId::CallInvalid, "its kind is {}, which is no cudaMemcpyKind", direction());
        case TransferFault::Kind::WrongDirection:
            return failure(FindingId::CallInvalid, "its kind is {}, but {} is on the device", direction(),
                           nameOf(end_));
        case TransferFault::Kind::PitchTooShort: return shortPitch();
        case TransferFault::Kind::SliceTooShort:
            return failure(FindingId::CopyPitchMismatch,
                           "the ysize of {} is {}, which is less than the {} rows of a slice", nameOf(end_),
                           side_.rowsInSlice, side_.position[1] + transfer_.box[1])
                .blaming(pointerMemberOf(transfer_, end_));
        case TransferFault::Kind::Unusable:
            return failure(FindingId::CallInvalid, "{} leads to no memory", nameOf(end_));
        case TransferFault::Kind::OutsideArray: return outsideArray().with(origin);
        case TransferFault::Kind::SplitsBlocks:
            return failure(FindingId::CallInvalid, "it splits the compressed blocks of {}, which have {} bytes each",
                           nameOf(end_), side_.blockBytes);
        case TransferFault::Kind::ArrayHasSlices:
            return failure(FindingId::CopyExtentMismatch, "{} has slices or layers, which only cudaMemcpy3D can copy",
                           nameOf(end_))
                .with(Hint::CopyNeedsSlices)
                .with(origin);
        case TransferFault::Kind::HostPointer: return hostPointer().with(origin);
        case TransferFault::Kind::Overrun: break;
        }
        return overrun().with(origin);
    }

private:
    template <class... Args>
    [[nodiscard]] Draft failure(FindingId id, fmt::format_string<Args...> cause, Args&&... args) const {
        return failedCall(context_, id, fmt::format(cause, std::forward<Args>(args)...));
    }

    [[nodiscard]] std::string direction() const { return texelscope::nameOf(transfer_.direction); }

    [[nodiscard]] Draft shortPitch() const {
        const bool widthMayBeBytes =
            transfer_.from && side_.pitch == transfer_.stated[0] && transfer_.stated[0] != transfer_.box[0];
        return failure(FindingId::CopyPitchMismatch,
                       "the pitch of {} is {}, which is less than the {} of a row. A pitch is the distance from one "
                       "row to the next in bytes, not in elements",
                       nameOf(end_), side_.pitch, bytesText(side_.position[0] + transfer_.box[0]))
            .adding(widthMayBeBytes
                        ? "If the pitch is right, the width is not: an array's extent and its copy's count texels"
                        : "")
            .with(widthMayBeBytes ? Hint::CopyWidthInBytes : Hint::None)
            .blaming(pointerMemberOf(transfer_, end_));
    }

    [[nodiscard]] Draft outsideArray() const {
        constexpr std::array<std::string_view, 3> units{"bytes of a row", "rows", "slices"};
        const std::size_t axis = fact_.fault->axis;
        const std::size_t has = side_.arrayBox->at(axis);
        const std::size_t takes = transfer_.box[axis];
        const std::size_t first = side_.position[axis];
        const bool isOnlyArray =
            transfer_.shape == TransferShape::Slices && transfer_.opposite(end_)->form != TransferSide::Form::Array;
        const bool multipliesTwice = axis == 0 && takes == has * side_.blockBytes;
        return failure(FindingId::CopyExtentMismatch, "it takes {} {}, from {} on, but {} has {}", takes, units[axis],
                       first, isOnlyArray ? "the array" : nameOf(end_), has)
            .adding(multipliesTwice ? "Where an array takes part, the extent's width counts texels and not bytes" : "")
            .blaming(memberOf(transfer_, first == 0                    ? "extent"
                                         : end_ == TransferEnd::Source ? "srcPos"
                                                                       : "dstPos"));
    }

    [[nodiscard]] Draft hostPointer() const {
        const FindingId id = FindingId::HostPointerOnDevice;
        // A capture cannot tell the host's memory from freed memory.
        if (context_.captured)
            return failure(id,
                           "{} must be on the device, but it is in no live allocation of CUDA's. Check the order of "
                           "the pointers, the kind of the copy, and that the memory was not freed",
                           nameOf(end_));
        const TransferSide* other = transfer_.opposite(end_);
        if (other == nullptr)
            return failure(id, "the destination is the host's memory, where the device's is wanted. The host's memory "
                               "is cleared with memset");
        if (other->isKnownToCuda() && transfer_.direction != CopyDirection::DeviceToDevice)
            return failure(id,
                           "{} is the host's memory, where the device's is wanted. The kind is {}, and the pointers go "
                           "the other way. The destination comes first",
                           nameOf(end_), direction());
        return failure(id,
                       "{} is the host's memory, where the device's is wanted. The kind is {}, so that pointer must "
                       "come from cudaMalloc",
                       nameOf(end_), direction());
    }

    /// Why the bytes do not fit, where the numbers suggest it.
    [[nodiscard]] std::pair<std::string, Hint> likelySlip(const TransferSpan& span) const {
        const std::size_t room = *span.room;
        const std::size_t element = fact_.type.bytes;
        const Extent& box = transfer_.box;
        if (element == room && element <= sizeof(std::vector<int>) && !fact_.type.isNumber && !side_.isKnownToCuda())
            return {"That is the size of a pointer or a vector itself, so drop the &, and give a vector's data()",
                    Hint::None};
        if (looksLikeByteOffset(fact_.offset, element, fact_.memory.bytes) &&
            static_cast<std::size_t>(fact_.offset) / element + span.reach <= fact_.memory.bytes && room == 0)
            return {std::string(byteOffsetAdvice), Hint::ByteOffset};
        if (element > 1 && room * element == span.reach)
            return {"Its size seems to count elements: an allocation wants bytes, so multiply by sizeof",
                    Hint::AllocationInElements};
        if (box[1] == 1 || span.pitch <= box[0] || room < texelCount(box) || side_.isKnownToCuda()) return {};
        if (transfer_.opposite(end_)->pitch == span.pitch)
            return {fmt::format("Its pitch is given as {}, but the host's rows seem to lie {} bytes apart; each side "
                                "has a pitch of its own",
                                span.pitch, box[0]),
                    Hint::None};
        return {
            fmt::format("Its pitch is given as {}, but the host's rows seem to lie {} bytes apart", span.pitch, box[0]),
            Hint::None};
    }

    [[nodiscard]] Draft overrun() const {
        const TransferSpan span = spanOf(transfer_, end_);
        const std::string_view name =
            side_.form == TransferSide::Form::Symbol ? nameOfVariable(fact_.memory) : nameOf(end_);
        const std::string reach = bytesText(span.reach);
        Draft draft =
            side_.isKnownToCuda()
                ? failure(FindingId::OutOfBounds, "it reaches {} into {}, which has only {}", reach, name, *span.room)
                : error(FindingId::OutOfBounds,
                        "{} reaches {} into {}, which has only {}. CUDA cannot check the host's memory, so a real "
                        "program touches whatever lies behind it; here those bytes are left out",
                        context_.observation.call, reach, name, *span.room);
        const auto [slip, hint] = likelySlip(span);
        return std::move(draft).adding(slip).with(hint);
    }

    const seen::FaultyTransfer& fact_;
    const Context& context_;
    const Transfer& transfer_;
    TransferEnd end_;
    const TransferSide& side_;
};

std::string misplacingText(const seen::MisplacedRows& fact, std::string_view call) {
    const PitchedRows& rows = fact.memory.rows;
    const TransferSide& side = fact.transfer.side(fact.end);
    using enum seen::MisplacedRows::Kind;
    switch (fact.kind) {
    case OneRun:
        return fmt::format(
            "{} takes {} in one run, but the rows of {} lie {} bytes apart and hold {} each. So all but the first row "
            "are in the wrong place. Use the 2D form of the call, with the pitch that CUDA chose",
            call, bytesText(fact.transfer.box[0]), nameOf(fact.end), rows.pitch, rows.rowBytes);
    case WrongPitch:
        return fmt::format("{} is told that the rows of {} lie {} bytes apart, but CUDA put them {} apart. Pass the "
                           "pitch that the allocation returned",
                           call, nameOf(fact.end), side.pitch, rows.pitch);
    case WrongSliceHeight: break;
    }
    return fmt::format(
        "{} is told that a slice of {} has {} rows, but it has {}. Pass the cudaPitchedPtr that cudaMalloc3D returned",
        call, nameOf(fact.end), side.rowsInSlice, rows.inSlice);
}

} // namespace

Ruling rule(const seen::FaultyTransfer& fact, const Context& context) {
    if (!fact.fault) return failedCall(context, FindingId::CudaError, "its numbers do not show why");
    return FaultRules(fact, context).finding();
}

Ruling rule(const seen::EmptyCopy& fact, const Context& context) {
    if (fact.isSometimesFull) return std::nullopt;
    const Transfer& transfer = fact.transfer;
    const bool lacksWidth = transfer.box[0] == 0;
    const bool isSure = !lacksWidth && transfer.shape == TransferShape::Slices && transfer.from;
    return draft(FindingId::CopyExtentMismatch, isSure ? Severity::Error : Severity::Warning,
                 "{} {} nothing and reports success, because the {}{} is 0. {}", context.observation.call,
                 transfer.from ? "copies" : "fills", transfer.shape == TransferShape::Slices ? "extent's " : "",
                 lacksWidth             ? "width"
                 : transfer.box[1] == 0 ? "height"
                                        : "depth",
                 lacksWidth ? "Set it before this call" : "An array's unused side is 0, but a copy's must be 1")
        .with(lacksWidth ? Hint::WidthUnset : Hint::None)
        .blaming(memberOf(transfer, "extent"))
        .stoppingWork();
}

Ruling rule(const seen::CopiedRowPointers& fact, const Context& context) {
    return error(FindingId::HostPointerOnDevice,
                 "{} copies the host's pointers to the rows, and not the rows. A matrix made of separate rows is not "
                 "one stretch of memory, so the device gets addresses that it cannot use. Keep the values in one block "
                 "on the host, as in T host[rows][columns], or copy row by row",
                 context.observation.call)
        .with({{fact.rowAllocatedAt, "a row is allocated here"}});
}

Ruling rule(const seen::MisplacedRows& fact, const Context& context) {
    return warning(FindingId::CopyPitchMismatch, "{}", misplacingText(fact, context.observation.call))
        .blaming(pointerMemberOf(fact.transfer, fact.end))
        .with({originOf(fact.memory)});
}

Ruling rule(const seen::WidthInElements& fact, const Context& context) {
    // It is the first of several pieces.
    if (fact.isContinued) return std::nullopt;
    const FindingId id = FindingId::CopyExtentMismatch;
    const std::string& call = context.observation.call;
    const std::size_t width = fact.transfer.box[0];
    if (fact.lacksChannels)
        return warning(id,
                       "{0} is given a width of {1}, which is one channel of each texel in a row of {2}. A texel has "
                       "{3} channels, so it covers only 1/{3} of them. Multiply the width and the host's pitch by {3}",
                       call, bytesText(width), nameOf(fact.end), fact.elementBytes)
            .with(Hint::WidthLacksChannels)
            .blaming(memberOf(fact.transfer, "extent"))
            .with({originOf(fact.memory)});
    Draft draft = fact.transfer.shape == TransferShape::Flat
                      ? warning(id, "{} is given a size of {}, which is the number of elements in {}", call, width,
                                nameOf(fact.end))
                      : warning(id, "{} is given a width of {}, which is the number of elements in a row of {}", call,
                                width, nameOf(fact.end));
    return std::move(draft)
        .adding(fmt::format("It counts bytes, so it covers only 1/{0} of them. Multiply by the element's size, {0}",
                            fact.elementBytes))
        .blaming(memberOf(fact.transfer, "extent"))
        .with({originOf(fact.memory)});
}

Ruling rule(const seen::ShortRows& fact, const Context& /*context*/) {
    return error(FindingId::CopyExtentMismatch,
                 "this allocates rows of {}, but rows of {} are copied. The width counts bytes, not elements, so "
                 "multiply it by {}",
                 bytesText(fact.rowBytes), fact.copiedBytes, fact.copiedBytes / fact.rowBytes)
        .with({{fact.copiedAt, "the rows are copied here"}})
        .stoppingWork();
}

} // namespace texelscope::rules
