#include "debug/step_reader.hpp"

#include "base/error.hpp"

#include <fcntl.h>

namespace texelscope {

using step_log::Head;
using step_log::Kind;

namespace {

/// What the compiler puts into a variable with no initializer.
bool isUnsetPattern(const SourceVariable& variable, std::size_t offset, std::span<const std::byte> bytes,
                    std::span<const std::byte> whole) {
    constexpr std::byte ofFloats{0xFF};
    constexpr std::byte ofOthers{0xAA};
    if (bytes.size() < sizeof(float) || (bytes[0] != ofFloats && bytes[0] != ofOthers) ||
        std::ranges::count(bytes, bytes[0]) != std::ssize(bytes))
        return false;
    return (partHolding({"", variable.type, whole}, offset, bytes.size()).type->kind == ValueKind::Float) ==
           (bytes[0] == ofFloats);
}

/// Each turn of a loop declares its variables anew.
void forgetInside(Frame& frame, const SourceScope* loop) {
    std::erase_if(frame.variables, [&](const LocalVariable& local) {
        return local.variable->scope != loop && local.variable->scope->liesIn(loop);
    });
}

template <class Item> void addToStep(std::vector<Item>& items, const Item& item) {
    if (items.size() < Step::mostListed) items.push_back(item);
}

} // namespace

const LocalVariable* Frame::find(const SourceVariable* variable) const {
    const auto found = std::ranges::find(variables, variable, &LocalVariable::variable);
    return found != variables.end() ? &*found : nullptr;
}

StepLog::StepLog(const std::filesystem::path& file) : file_(::open(file.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_.isOpen()) refuse("cannot read {}", file.string());
}

std::size_t StepLog::read(std::uint64_t position, std::span<std::uint64_t> words) const {
    const ssize_t bytes =
        ::pread(file_.number(), words.data(), words.size_bytes(), static_cast<off_t>(position * sizeof words[0]));
    return bytes > 0 ? static_cast<std::size_t>(bytes) / sizeof words[0] : 0;
}

std::span<const std::uint64_t> StepReader::wordsAt(std::uint64_t position, std::size_t count) {
    constexpr std::size_t wordsAtOnce = 1 << 13;
    if (position < windowStart_ || position + count > windowStart_ + window_.size()) {
        window_.resize(std::max(count, wordsAtOnce));
        window_.resize(log_.read(windowStart_ = position, window_));
        if (window_.size() < count) return {};
    }
    return std::span(window_).subspan(position - windowStart_, count);
}

bool StepReader::endsStep(const Head& head) const {
    switch (head.kind) {
    case Kind::Line:
        return !probes_[head.probe].isAtClosingBrace &&
               probes_[head.probe].lineNumber != state_.frames.back().lineNumber;
    case Kind::LoopBegin: return probes_[head.probe].lineNumber != state_.frames.back().lineNumber;
    case Kind::Enter:
    case Kind::Leave:
    case Kind::LoopTurn:
    case Kind::LoopEnd:
    case Kind::LoopEndAtTest: return true;
    default: return false;
    }
}

void StepReader::open() {
    if (std::exchange(isOpen_, true)) return;
    Frame& frame = state_.frames.back();
    frame.lineNumber = probes_[frame.probe].lineNumber;
    Step& step = state_.step;
    step.number = state_.stepCount++;
    step.probe = frame.probe;
    step.assignments.clear();
    step.accesses.clear();
    step.fetches.clear();
    step.hasBarrier = step.hasFinding = false;
}

LastValue& StepReader::count(std::uint32_t probe) {
    const std::size_t number = order_.numberOf(probe);
    if (number >= state_.lastValues.size()) state_.lastValues.resize(number + 1);
    LastValue& last = state_.lastValues[number];
    last.probe = probe;
    ++last.count;
    return last;
}

void StepReader::assign(std::uint32_t probe, std::size_t offset, std::span<const std::byte> bytes) {
    const SourceVariable* const variable = probes_[probe].variable;
    const std::size_t size = variable->type->bytes;
    if (offset > size || bytes.size() > size - offset) return;
    std::vector<LocalVariable>& variables = state_.frames.back().variables;
    auto local = std::ranges::find(variables, variable, &LocalVariable::variable);
    if (local == variables.end()) local = variables.insert(local, {variable, Bytes(size), Bytes(size)});
    const std::span held = std::span(local->bytes).subspan(offset, bytes.size());
    const std::span flags = std::span(local->isSet).subspan(offset, bytes.size());
    const bool isGlance = probes_[probe].mayBeSame;
    if (isGlance && flags[0] != std::byte{0} && std::ranges::equal(held, bytes)) return;
    if ((isGlance || variable->type->isCompound()) && isUnsetPattern(*variable, offset, bytes, local->bytes)) return;
    std::ranges::copy(bytes, held.begin());
    std::ranges::fill(flags, std::byte{1});
    // A destructor has changed it.
    if (!isOpen_ && probes_[probe].isAtClosingBrace && !variable->isResult) state_.frames.back().probe = probe;
    open();
    addToStep(state_.step.assignments, {probe, variable, offset, bytes.size()});
    LastValue& last = state_.lastValues[order_.numberOf(probe)];
    last.step = state_.stepCount;
    last.place = offset;
    std::memcpy(&last.bits, bytes.data(), bytes.size());
}

void StepReader::addAccess(const Head& head, std::span<const std::uint64_t> words) {
    open();
    StepAccess access{head.kind, head.probe, words[0], head.number};
    std::ranges::copy(std::as_bytes(words.subspan(1)), access.value.begin());
    addToStep(state_.step.accesses, access);
    state_.writes += access.writes() ? 1U : 0U;
    if (!access.writes() || access.bytes > sizeof(std::uint64_t) || access.bytes == 0) return;
    LastValue& last = count(head.probe);
    last = {head.probe, state_.stepCount, access.address, words[1], last.count};
}

void StepReader::apply(const Head& head, std::span<const std::uint64_t> words) {
    if (head.kind == Kind::Enter) state_.frames.push_back({head.probe, head.probe});
    // Code of the standard library's may run before the kernel's first line.
    if (state_.frames.empty()) return;
    Frame& frame = state_.frames.back();
    const std::span bytes = std::as_bytes(words);
    switch (head.kind) {
    case Kind::Enter:
        count(head.probe);
        open();
        break;
    case Kind::Leave: state_.frames.pop_back(); break;
    case Kind::Line:
        count(head.probe);
        if (probes_[head.probe].isAtClosingBrace) break;
        frame.probe = head.probe;
        if (probes_[head.probe].lineNumber != frame.lineNumber) open();
        break;
    case Kind::LoopBegin: frame.loops.push_back({head.probe, isOpen_ ? state_.step.number : state_.stepCount}); break;
    case Kind::LoopTurn:
        if (!frame.loops.empty()) ++frame.loops.back().turn;
        frame.lineNumber = 0;
        forgetInside(frame, probes_[head.probe].scope);
        break;
    case Kind::LoopEnd:
    case Kind::LoopEndAtTest:
        if (!frame.loops.empty()) frame.loops.pop_back();
        forgetInside(frame, probes_[head.probe].scope);
        state_.leftLoopAtTest = state_.leftLoopAtTest || head.kind == Kind::LoopEndAtTest;
        break;
    case Kind::Value:
        count(head.probe);
        assign(head.probe, head.number, bytes.first(probes_[head.probe].bytes));
        break;
    case Kind::Bytes:
        count(head.probe);
        for (std::size_t first = 0; first < head.number; first += sizeof(float))
            assign(head.probe, first, bytes.subspan(first, std::min<std::size_t>(sizeof(float), head.number - first)));
        break;
    case Kind::Read:
    case Kind::Write:
    case Kind::Atomic: addAccess(head, words); break;
    case Kind::Fetch: {
        open();
        step_log::Fetch logged;
        std::memcpy(static_cast<void*>(&logged), bytes.data(), sizeof logged);
        addToStep(state_.step.fetches, {logged, head.number});
        state_.lastFetchStep = state_.step.number;
        break;
    }
    case Kind::Barrier:
        open();
        state_.step.hasBarrier = true;
        ++state_.barriers;
        break;
    case Kind::Shared: state_.sharedAt[head.probe] = state_.position + 1; break;
    case Kind::Writer: state_.step.accesses.back().writer = {head.probe, head.number}; break;
    case Kind::Finding:
        open();
        state_.step.hasFinding = true;
        break;
    }
}

bool StepReader::advance() {
    isOpen_ = state_.leftLoopAtTest = false;
    while (true) {
        const std::span first = wordsAt(state_.position, 1);
        if (first.empty()) return isOpen_;
        const auto head = std::bit_cast<Head>(first[0]);
        if (isOpen_ && endsStep(head)) return true;
        const std::span event = wordsAt(state_.position, 1 + step_log::wordsAfter(head));
        if (event.empty()) return isOpen_;
        apply(head, event.subspan(1));
        state_.position += event.size();
    }
}

} // namespace texelscope
