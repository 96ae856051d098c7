#include "emulator/device/transfers.hpp"

#include "emulator/device/device.hpp"
#include "emulator/device/filled.hpp"

namespace texelscope::emulator {

namespace {

using enum TransferEnd;

seen::FaultyTransfer faultIn(const QueuedTransfer& queued, const TransferFault& fault) {
    const Pointee& pointee = queued.pointeeAt(fault.end);
    return {queued.transfer,
            fault,
            pointee.seen,
            {pointee.type.bytes, pointee.type.kind != texelscope_rt::NumberKind::Unknown},
            pointee.block ? pointee.block->range.offsetOf(pointee.address) : 0};
}

[[noreturn]] void rejectTransfer(const QueuedTransfer& queued, const TransferVerdict& verdict) {
    const TransferFault& fault = verdict.faults[0];
    const Pointee& pointee = queued.pointeeAt(fault.end);
    if (fault.kind == TransferFault::Kind::Unusable) pointee.requireUsable(seen::operandOf(fault.end));
    const bool isExplained = fault.kind == TransferFault::Kind::PitchTooShort && hasShortRows(queued, fault.end);
    throw Refusal{statusNamed(verdict.status),
                  isExplained ? std::nullopt : std::optional<Fact>(faultIn(queued, fault))};
}

template <class Visit> void forEachRow(const Extent& box, Visit visit) {
    for (std::size_t slice = 0; slice < box[2]; ++slice) {
        for (std::size_t row = 0; row < box[1]; ++row) visit(row, slice);
    }
}

void copyRows(Device& device, const QueuedTransfer& queued) {
    const TransferRows to(queued, Destination);
    const TransferRows from(queued, Source);
    device.hostChecks.forgetUnfilled({to.first(), to.span.reach});
    // Rows that follow each other join up here, so that whole pages are filled at once.
    ByteSet given;
    forEachRow(queued.transfer.box, [&](std::size_t row, std::size_t slice) {
        const Address target = to.start(row, slice);
        const Address source = from.start(row, slice);
        const std::size_t written = to.fitting(target, queued.transfer.box[0]);
        const std::size_t read = from.fitting(source, written);
        std::memmove(at(target), at(source), read);
        std::memset(at(target + read), 0, written - read);
        const bool toDevice = deviceMemory.contains(target);
        const bool isFilled = !from.pointee.block || filled::hasAll({source, written});
        if (toDevice && !isFilled) to.pointee.block->isKnownFilled = false;
        if (toDevice && isFilled) given.add({target, written});
        else if (toDevice) filled::copy(target, {source, written});
        else if (!isFilled) device.hostChecks.followUnfilled({target, written}, source, *from.pointee.block);
    });
    filled::add(given);
}

void fillRows(const QueuedTransfer& queued) {
    const TransferRows to(queued, Destination);
    const std::size_t bytes = queued.transfer.box[0];
    ByteSet given;
    forEachRow(queued.transfer.box, [&](std::size_t row, std::size_t slice) {
        std::memset(at(to.start(row, slice)), queued.fillByte, bytes);
        given.add({to.start(row, slice), bytes});
    });
    filled::add(given);
}

/// A copy tells how a block's bytes are meant, which the rules and the window's views go by.
void learnLayout(const QueuedTransfer& queued, TransferEnd end) {
    const Transfer& transfer = queued.transfer;
    const Pointee& own = queued.pointeeAt(end);
    if (!own.block || own.kind == MemoryKind::Array) return;
    if (transfer.box[1] > 1)
        own.block->viewedRows = {transfer.side(end).pitch, transfer.box[0],
                                 transfer.box[2] > 1 ? transfer.side(end).rowsInSlice : 0};
    for (const texelscope_rt::TypeFacts& facts :
         {queued.pointeeAt(end == Source ? Destination : Source).type, own.type}) {
        if (const std::optional<ScalarType> scalar = scalarTypeOf(facts))
            own.block->element = {*scalar, std::clamp<std::size_t>(facts.bytes / facts.scalarBytes, 1, 4)};
    }
}

void recordCopy(Recorder& recorder, const QueuedTransfer& queued, StreamId stream) {
    const Extent& box = queued.transfer.box;
    if (const TransferRows to(queued, Destination); to.pointee.block) {
        const texelscope_rt::TypeFacts type = queued.pointeeAt(Source).type;
        to.pointee.block->addUpload({{to.first(), to.span.reach},
                                     {recorder.callPlace(), scalarTypeOf(type), texelCount(box)},
                                     type,
                                     box[1] > 1 ? to.span.pitch : 0});
    }
    for (const TransferEnd end : queued.transfer.ends()) learnLayout(queued, end);
    const auto traced = [&](TransferEnd end) {
        const TransferRows rows(queued, end);
        return CopySide{rows.pointee.kind, rows.pointee.block ? rows.first() : 0, queued.transfer.side(end).pitch};
    };
    recorder.add(recorder.trace.copies, {{recorder.callPlace()}, traced(Source), traced(Destination), box, stream});
}

/// The host's own memory is left out, since a call is done with that when it returns.
Work workOf(const QueuedTransfer& queued) {
    Work work;
    for (const TransferEnd end : queued.transfer.ends()) {
        const TransferRows rows(queued, end);
        if (!rows.pointee.isKnownToCuda()) continue;
        ByteSet& bytes = work.uses.emplace_back(UsedBytes{.isPlain = true, .changes = end == Destination}).bytes;
        forEachRow(queued.transfer.box, [&](std::size_t row, std::size_t slice) {
            bytes.add({rows.start(row, slice), queued.transfer.box[0]});
        });
    }
    return work;
}

bool changesNothing(const QueuedTransfer& queued) {
    const TransferRows to(queued, Destination);
    bool isSame = true;
    forEachRow(queued.transfer.box, [&](std::size_t row, std::size_t slice) {
        const std::span target(at<std::uint8_t>(to.start(row, slice)), queued.transfer.box[0]);
        if (!queued.transfer.from) {
            isSame = isSame && std::ranges::all_of(target, [&](std::uint8_t byte) { return byte == queued.fillByte; });
            return;
        }
        const TransferRows from(queued, Source);
        const Address source = from.start(row, slice);
        isSame = isSame && std::memcmp(target.data(), at(source), from.fitting(source, target.size())) == 0;
    });
    return isSame;
}

/// Puts it in its stream, and lets the host wait as far as it was measured to; docs/hardware.md has the table.
void queue(Device& device, const QueuedTransfer& queued) {
    constexpr std::size_t mostCopiedAtOnce = 64 << 10;
    const auto isOnHost = [](MemoryKind kind) { return kind == MemoryKind::Host || kind == MemoryKind::Pinned; };
    const auto isOnDevice = [&](MemoryKind kind) { return !isOnHost(kind) && kind != MemoryKind::Managed; };
    const MemoryKind to = queued.transfer.to.kind;
    const MemoryKind from = queued.transfer.from ? queued.transfer.from->kind : MemoryKind::Device;
    Work work = workOf(queued);
    device.waits.check(queued.stream, work, [&] { return changesNothing(queued); });
    const bool isStaged = work.seen.isStaged = !queued.isAsync && from == MemoryKind::Host && isOnDevice(to) &&
                                               texelCount(queued.transfer.box) > mostCopiedAtOnce;
    const bool waits = queued.isAsync ? to == MemoryKind::Host || (isOnHost(to) && isOnHost(from))
                                      : !isOnDevice(to) || !isOnDevice(from);
    if (waits) device.waits.awaitTurnIn(queued.stream);
    if (!waits || isStaged) device.waits.add(queued.stream, std::move(work));
}

} // namespace

TransferOperand pointerOperand(Device& device, const void* pointer, std::size_t pitch, std::size_t rowsInSlice,
                               const Extent& position) {
    Pointee pointee = identify(device, pointer);
    return {
        {TransferSide::Form::Pointer, pointee.kind, !pointee.problem, position, pitch, rowsInSlice, pointee.bytesLeft},
        std::move(pointee)};
}

TransferOperand arrayOperand(const Device& device, Address handle, const Extent& position) {
    Pointee pointee = device.arrays.identify(handle, ResourceType::Array);
    if (pointee.problem) return {{TransferSide::Form::Array, MemoryKind::Array, false}, std::move(pointee)};
    const Array& array = device.arrays.live(handle, ResourceType::Array, Operand::Array);
    return {arraySide(array.storage, array.setup.size, position), std::move(pointee)};
}

TransferOperand symbolOperand(Device& device, Address symbol, std::size_t offset) {
    const Variable& variable = device.variables.symbolAt(symbol);
    Pointee pointee{.address = variable.range.first,
                    .kind = MemoryKind::Variable,
                    .bytesLeft = variable.range.bytes,
                    .seen = variable.seen()};
    return {{.form = TransferSide::Form::Symbol,
             .kind = MemoryKind::Variable,
             .position = {offset, 0, 0},
             .bytesLeft = pointee.bytesLeft},
            std::move(pointee)};
}

QueuedTransfer copyOf(TransferOperand to, TransferOperand from, TransferShape shape, const Extent& box,
                      CopyDirection direction, cudaStream_t stream) {
    return {{shape, box, box, to.side, from.side, direction}, {std::move(to.pointee), std::move(from.pointee)}, stream};
}

QueuedTransfer fillOf(TransferOperand to, std::uint8_t byte, TransferShape shape, const Extent& box,
                      cudaStream_t stream) {
    return {{shape, box, box, to.side}, {std::move(to.pointee)}, stream, byte};
}

std::size_t TransferRows::fitting(Address address, std::size_t wanted) const {
    if (!span.room) return wanted;
    const Address end = first() + *span.room;
    return std::min(wanted, end - std::min(end, address));
}

void submit(Device& device, const QueuedTransfer& queued) {
    const Transfer& transfer = queued.transfer;
    const StreamId stream = device.streams.require(queued.stream);
    for (const TransferEnd end : transfer.ends()) device.recorder.noteMemory(queued.pointeeAt(end).seen.madeAt);
    const TransferVerdict verdict = judgeTransfer(transfer);
    device.layoutChecks.checkStatedSizes(queued);
    if (!verdict.faults.empty() && verdict.faults[0].kind != TransferFault::Kind::Overrun)
        rejectTransfer(queued, verdict);
    const auto isMasked = [&](TransferEnd end) { return device.ledger.masksBlock(TransferRows(queued, end).first()); };
    if (transfer.isEmpty() || std::ranges::any_of(transfer.ends(), isMasked)) return;
    // Pointers to rows are often why a copy overruns.
    const bool copiesRowPointers = device.layoutChecks.checkRowPointers(queued);
    if (!verdict.faults.empty()) rejectTransfer(queued, verdict);
    for (const TransferEnd end : transfer.ends()) {
        if (spanOf(transfer, end).overruns() && !copiesRowPointers)
            device.recorder.observeInCall(faultIn(queued, {TransferFault::Kind::Overrun, end}));
    }
    device.layoutChecks.checkAccepted(queued);
    queue(device, queued);

    if (const BlockPointer& block = queued.pointeeAt(Destination).block) {
        ++block->version;
        block->isChangedSinceUpload = true;
    }
    const TransferRows to(queued, Destination);
    device.repeats.forget({to.first(), to.span.reach});
    device.buffers.noteTransferTo(to.first());
    if (device.history) device.history->beginTransfer();
    if (transfer.from) {
        copyRows(device, queued);
        recordCopy(device.recorder, queued, stream);
    } else {
        fillRows(queued);
    }
    if (device.history) device.history->endTransfer(queued);
    device.ledger.addTransfer(device.recorder.callPlace(), queued);
}

} // namespace texelscope::emulator
