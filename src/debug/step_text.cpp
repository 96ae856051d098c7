#include "debug/step_text.hpp"

#include "debug/buffer_names.hpp"
#include "scenario/tables/fetch_type.hpp"
#include "scenario/tables/function_table.hpp"

#include <fmt/ranges.h>
#include <ranges>

namespace texelscope {

namespace {

/// A buffer or a shared array, and a place in it or near it.
struct Landing {
    std::string name;
    std::int64_t offset = 0;
    const SourceType* number = nullptr; ///< that it holds; null where that is not known
    std::size_t elementBytes = 0;
    std::size_t rowBytes = 0; ///< 0 unless the source indexes it by rows
    const BufferFacts* buffer = nullptr;
};

Landing inShared(const ThreadRun& run, const question::Steps::SharedArray& array, std::int64_t offset) {
    Landing landing{.name = array.name.empty() ? "shared" : array.name, .offset = offset};
    const SourceType* type = run.probes().sharedType(array.name, array.bytes);
    if (type == nullptr) return landing;
    if (type->kind == ValueKind::Array && type->element->kind == ValueKind::Array)
        landing.rowBytes = type->element->bytes;
    while (type->kind == ValueKind::Array) type = type->element;
    landing.elementBytes = type->bytes;
    if (!type->isCompound()) landing.number = type;
    return landing;
}

std::optional<Landing> landingOf(const ThreadRun& run, std::uint64_t address) {
    // An overrun lands in the unused addresses around its memory.
    constexpr std::int64_t reach = 1 << 20;
    const auto offsetIfNear = [&](std::uint64_t first, std::size_t bytes) {
        const auto offset = static_cast<std::int64_t>(address - first);
        return offset > -reach && offset < reach + static_cast<std::int64_t>(bytes) ? std::optional(offset)
                                                                                    : std::nullopt;
    };
    for (const question::Steps::SharedArray& array : run.facts().shared) {
        if (const auto offset = offsetIfNear(array.address, array.bytes)) return inShared(run, array, *offset);
    }
    const BufferFacts* buffer = run.launch().bufferHolding(address);
    const std::vector<BufferFacts>& all = run.launch().facts.buffers;
    const auto isNear = [&](const BufferFacts& other) {
        return other.kind != MemoryKind::Variable && offsetIfNear(other.address, other.bytes);
    };
    if (const auto near = buffer == nullptr ? std::ranges::find_if(all, isNear) : all.end(); near != all.end())
        buffer = &*near;
    if (buffer == nullptr) return std::nullopt;
    Landing landing{
        .name = nameOf(*buffer), .offset = static_cast<std::int64_t>(address - buffer->address), .buffer = buffer};
    // The kernel's own name for it is the one in the lines that are shown.
    for (const LaunchParameter& parameter : run.launch().facts.pointers | std::views::reverse) {
        if (parameter.pointer != buffer->address) continue;
        landing.name = parameter.name;
        landing.elementBytes = parameter.elementBytes;
    }
    if (buffer->element && (landing.elementBytes == 0 || landing.elementBytes == buffer->element->bytes())) {
        landing.number = &sourceTypeOf(buffer->element->type);
        landing.elementBytes = buffer->element->bytes();
    }
    if (buffer->kind == MemoryKind::Variable) landing.rowBytes = buffer->rowBytes;
    return landing;
}

std::string elementText(const Landing& landing, std::size_t accessBytes) {
    const auto size = static_cast<std::int64_t>(
        std::max<std::size_t>(landing.elementBytes != 0 ? landing.elementBytes : accessBytes, 1));
    const auto row = static_cast<std::int64_t>(landing.rowBytes);
    const std::int64_t rest = (landing.offset % size + size) % size;
    const std::int64_t first = landing.offset - rest;
    std::string text = row != 0 && first >= 0 ? fmt::format("{}[{}][{}]", landing.name, first / row, first % row / size)
                                              : fmt::format("{}[{}]", landing.name, first / size);
    if (std::cmp_greater_equal(accessBytes, size) && rest == 0) return text;
    constexpr std::int64_t mostComponents = 4;
    const auto component = static_cast<std::int64_t>(landing.number != nullptr ? landing.number->bytes : 0);
    if (component != 0 && component < size && size / component <= mostComponents && rest % component == 0)
        return text + "." + "xyzw"[rest / component];
    return rest == 0 ? text : fmt::format("{}, byte {}", text, rest);
}

/// The code's own type says whether it is a float, and the memory's whether it has a sign.
void addNumbers(std::vector<Value>& numbers, const SourceType& accessed, const SourceType* held,
                std::span<const std::byte> bytes) {
    const bool isWhole = accessed.kind != ValueKind::Unknown && (held == nullptr || held->bytes >= bytes.size());
    const bool fitsHeld = held != nullptr && bytes.size() % held->bytes == 0;
    const bool isOwnType = isWhole && (!fitsHeld || accessed.kind != ValueKind::Signed);
    const SourceType& type = fitsHeld && !isOwnType && accessed.kind != ValueKind::Float ? *held : accessed;
    const std::size_t size = type.kind != ValueKind::Unknown ? type.bytes : bytes.size();
    for (std::size_t first = 0; size != 0 && first + size <= bytes.size(); first += size)
        numbers.push_back({"", &type, bytes.subspan(first, size)});
}

std::string listed(const std::vector<std::string>& texts) {
    return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::string assignmentsText(const ThreadRun& run, std::span<const Value> values) {
    std::string text;
    for (const Value& value : values) text += (text.empty() ? "" : ", ") + assignmentTextOf(run, value);
    return text;
}

/// The whole variable if these are more than half of its bytes.
void addValuesSet(std::vector<Value>& values, const Value& whole, std::span<const Assignment> assignments) {
    constexpr std::size_t mostParts = 8;
    std::vector<Value> parts;
    std::size_t bytes = 0;
    for (const Assignment& set : assignments) {
        Value part = partHolding(whole, set.offset, set.bytes);
        if (std::ranges::count(parts, part.name, &Value::name) > 0) continue;
        bytes += part.bytes.size();
        parts.push_back(std::move(part));
        if (parts.size() > mostParts) break;
    }
    if (parts.size() > mostParts || (parts.size() > 1 && 2 * bytes > whole.bytes.size())) values.push_back(whole);
    else values.insert(values.end(), parts.begin(), parts.end());
}

std::vector<Assignment> assignmentsTo(std::span<const Assignment> all, const SourceVariable* variable) {
    std::vector<Assignment> own;
    std::ranges::copy_if(all, std::back_inserter(own), [&](const Assignment& set) { return set.variable == variable; });
    return own;
}

std::vector<Value> valuesSetBy(std::span<const Assignment> assignments, const Frame& frame) {
    std::vector<Value> values;
    std::vector<const SourceVariable*> seen;
    for (const Assignment& set : assignments) {
        if (std::ranges::count(seen, set.variable) > 0) continue;
        seen.push_back(set.variable);
        addValuesSet(values, frame.find(set.variable)->value(), assignmentsTo(assignments, set.variable));
    }
    return values;
}

/// `lasts` are of one step.
std::string textOfLastValues(const ThreadRun& run, std::span<const LastValue* const> lasts) {
    Frame frame;
    std::vector<Assignment> assignments;
    ThreadState writer;
    for (const LastValue* last : lasts) {
        const SourceProbe& probe = run.probes()[last->probe];
        if (probe.variable == nullptr) {
            StepAccess& write = writer.step.accesses.emplace_back(
                StepAccess{step_log::Kind::Write, last->probe, last->place, probe.accessed->bytes});
            std::memcpy(write.value.data(), &last->bits, sizeof last->bits);
            continue;
        }
        if (probe.bytes == 0) continue;
        const std::size_t size = probe.variable->type->bytes;
        auto local = std::ranges::find(frame.variables, probe.variable, &LocalVariable::variable);
        if (local == frame.variables.end())
            local = frame.variables.insert(local, {probe.variable, Bytes(size), Bytes(size)});
        std::memcpy(&local->bytes[last->place], &last->bits, probe.bytes);
        std::fill_n(&local->isSet[last->place], probe.bytes, std::byte{1});
        assignments.push_back({last->probe, probe.variable, last->place, probe.bytes});
    }
    std::string text = assignmentsText(run, valuesSetBy(assignments, frame));
    for (const NamedAccess& write : accessesIn(run, writer))
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", write.place, valueTextOf(run, write));
    return text;
}

} // namespace

std::string pointerText(const ThreadRun& run, std::uint64_t address, std::size_t elementBytes) {
    if (address == 0) return "null";
    // The compiler gives 1 for a variable that it keeps in registers.
    if (address == 1 || address - run.facts().stackFirst < run.facts().stackBytes) return "&(a local variable)";
    const std::optional<Landing> landing = landingOf(run, address);
    if (!landing) return fmt::format("{:#x}", address);
    const std::string name = landing->buffer != nullptr ? nameOf(*landing->buffer) : landing->name;
    const auto size = static_cast<std::int64_t>(std::max<std::size_t>(elementBytes, 1));
    if (landing->offset % size == 0) return fmt::format("&{}[{}]", name, landing->offset / size);
    return fmt::format("{} + {} bytes", name, landing->offset);
}

std::string textOf(const ThreadRun& run, const Value& value) {
    return textOf(value, [&](std::uint64_t address, std::size_t bytes) { return pointerText(run, address, bytes); });
}

std::string assignmentTextOf(const ThreadRun& run, const Value& value) {
    return (value.name == "return" ? "returns " : value.name + " = ") + textOf(run, value);
}

std::vector<Value> valuesSetIn(const ThreadState& state) {
    return valuesSetBy(state.step.assignments, state.frames.back());
}

std::vector<const LocalVariable*> variablesIn(const ThreadRun& run, const ThreadState& state, std::size_t frame) {
    const SourceScope* const scope = run.probes()[state.frames[frame].probe].scope;
    std::vector<const LocalVariable*> shown;
    for (const LocalVariable& local : state.frames[frame].variables) {
        const bool isJustSet = frame + 1 == state.frames.size() &&
                               std::ranges::count(state.step.assignments, local.variable, &Assignment::variable) > 0;
        if (local.value().hasValue() && (isJustSet || (scope != nullptr && scope->liesIn(local.variable->scope))))
            shown.push_back(&local);
    }
    return shown;
}

std::vector<NamedAccess> accessesIn(const ThreadRun& run, const ThreadState& state) {
    std::vector<NamedAccess> all;
    for (const StepAccess& access : state.step.accesses) {
        const std::optional<Landing> landing = landingOf(run, access.address);
        const bool continuesElement = landing && landing->elementBytes != 0 && landing->offset > 0 &&
                                      static_cast<std::size_t>(landing->offset) % landing->elementBytes != 0;
        if (!continuesElement || all.empty() || all.back().kind != access.kind ||
            all.back().address + all.back().bytes != access.address)
            all.push_back({.kind = access.kind, .address = access.address, .writer = access.writer});
        NamedAccess& named = all.back();
        named.bytes += access.bytes;
        addNumbers(named.numbers, *run.probes()[access.probe].accessed, landing ? landing->number : nullptr,
                   std::span(access.value).first(std::min(access.bytes, access.value.size())));
        std::optional<Landing> start = landingOf(run, named.address);
        if (const std::string& name = run.probes()[access.probe].dynamicArray; start && !name.empty())
            start->name = name;
        named.place =
            start ? elementText(*start, named.bytes) : fmt::format("*{}", pointerText(run, named.address, named.bytes));
        if (named.place.starts_with("*&")) named.place.erase(0, 2);
        const BufferFacts* const buffer = run.launch().bufferHolding(named.address);
        if (buffer != nullptr) named.part = {buffer->id, named.address - buffer->address, named.bytes};
    }
    return all;
}

std::string valueTextOf(const ThreadRun& run, const NamedAccess& access) {
    std::vector<std::string> texts;
    texts.reserve(access.numbers.size() + 1);
    for (const Value& number : access.numbers) texts.push_back(textOf(run, number));
    if (access.bytes > step_log::mostAccessBytes) texts.emplace_back("...");
    return listed(texts);
}

std::string callTextOf(const StepFetch& fetch) {
    const auto arguments = argumentsOf(fetch.function);
    std::vector<std::string> texts;
    texts.reserve(arguments.size());
    for (std::size_t k = 0; k < arguments.size(); ++k)
        texts.push_back(
            formatWord(arguments[k].isInteger() ? ChannelKind::Signed : ChannelKind::Float, fetch.words[k]));
    return fmt::format("{}({})", functionName(fetch.function, fetch.writes), fmt::join(texts, ", "));
}

std::string valueTextOf(const StepFetch& fetch) {
    std::vector<std::string> texts;
    texts.reserve(componentsOf(fetch.type));
    for (std::size_t c = 0; c < componentsOf(fetch.type); ++c)
        texts.push_back(formatWord(kindOf(fetch.type), fetch.value[c]));
    return listed(texts);
}

std::map<SourceLine, LineValues> valuesByLine(const ThreadRun& run, const ThreadState& state) {
    std::map<SourceLine, std::vector<const LastValue*>> newest;
    for (const LastValue& last : state.lastValues) {
        if (last.step == 0) continue;
        std::vector<const LastValue*>& ofLine = newest[run.probes()[last.probe].line];
        if (!ofLine.empty() && ofLine[0]->step < last.step) ofLine.clear();
        if (ofLine.empty() || ofLine[0]->step == last.step) ofLine.push_back(&last);
    }
    std::map<SourceLine, LineValues> all;
    for (const auto& [line, lasts] : newest) {
        const bool isBrace = run.probes()[lasts[0]->probe].isAtClosingBrace;
        if (!isBrace) all[line] = {textOfLastValues(run, lasts), lasts[0]->step - 1};
    }
    return all;
}

std::string describeEnd(const ThreadRun& run) {
    using enum question::Steps::Answer::End;
    if (run.facts().end == TooLong)
        return fmt::format("The thread goes on. These are its first {} steps, which fill the {} GiB that are kept, or "
                           "the temporary folder.",
                           run.stepCount(), step_log::mostBytes >> 30);
    return run.facts().end == Stopped ? "The thread was stopped at its last step, by a fault." : "";
}

} // namespace texelscope
