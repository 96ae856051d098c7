#include "capture/sure_accesses.hpp"

#include "capture/ptx_arithmetic.hpp"
#include "scenario/tables/function_table.hpp"

#include <cstring>
#include <fmt/format.h>
#include <unordered_map>

namespace texelscope {

namespace {

/// For one thread. Past them it only misses accesses.
constexpr std::size_t mostPtxSteps = 50'000;
constexpr std::size_t mostRoundsOfLoop = 64;

std::optional<HandleAccess> accessOf(const PtxInstruction& instruction) {
    const std::vector<std::string>& opcode = instruction.opcode;
    if (opcode.size() < 5) return std::nullopt;
    HandleAccess access{.writes = instruction.is("sust"), .line = instruction.line};
    const bool isSurface = access.writes || instruction.is("suld");
    const bool gathers = instruction.is("tld4");
    const std::optional<PtxType> type = ptxType(opcode[opcode.size() - 2]);
    if (!type) return std::nullopt;
    if (type->kind != PtxType::Kind::Float)
        access.kind = type->kind == PtxType::Kind::Signed ? ChannelKind::Signed : ChannelKind::Unsigned;
    if (isSurface)
        access.surfaceBytes = std::size_t{type->bits / 8} * (instruction.has("v4") ? 4 : instruction.has("v2") ? 2 : 1);
    if (gathers)
        access.component = static_cast<int>(std::min<std::size_t>(std::string_view("rgba").find(opcode[1]), 3));
    const bool byIndex = !isSurface && instruction.has("1d") && opcode.back() != "f32";
    for (const FunctionInfo& function : allFunctions()) {
        if (!instruction.has(info(function.geometry).ptxName) || function.readsSurface() != isSurface ||
            function.gathers != gathers || function.takesIndex() != byIndex ||
            function.takesLevel() != instruction.has("level") || function.takesGradients() != instruction.has("grad"))
            continue;
        access.function = function.id;
        return access;
    }
    return std::nullopt;
}

/// One thread's way through a kernel. A register that is not listed could hold anything.
class ThreadWalk {
public:
    ThreadWalk(const PtxKernel& kernel, std::span<const Bytes> arguments) : kernel_(kernel), arguments_(arguments) {
        for (std::size_t i = 0; i < arguments.size(); ++i) registers_[kernel.parameters[i]] = {.pointsInto = i};
    }

    void set(std::string_view special, const Extent& value) {
        for (std::size_t axis = 0; axis < value.size(); ++axis)
            registers_[fmt::format("%{}.{}", special, "xyz"[axis])] = {value[axis]};
    }

    void addAccesses(std::vector<HandleAccess>& found) {
        const std::vector<PtxInstruction>& code = kernel_.instructions;
        std::vector<std::size_t> visits(code.size());
        for (std::size_t at = 0; at < code.size() && ++steps_ < mostPtxSteps;) {
            const PtxInstruction& instruction = code[at];
            const bool loopsOn = !instruction.guard.empty() && instruction.is("bra") && ++visits[at] > mostRoundsOfLoop;
            const std::optional<bool> runs = loopsOn ? std::nullopt : isEnabled(instruction);
            if (!runs) at = stepOver(at);
            else if (!*runs) ++at;
            else if (leavesOrder(instruction)) at = targetOf(instruction).value_or(code.size());
            else execute(code[at++], found);
        }
    }

private:
    struct Value {
        std::uint64_t bits = 0;
        std::optional<std::size_t> pointsInto;                         ///< a parameter; the bits are then an offset
        std::optional<std::pair<std::size_t, std::size_t>> copiedFrom; ///< a parameter and an offset
    };

    static bool leavesOrder(const PtxInstruction& instruction) {
        return instruction.is("bra") || instruction.is("brx") || instruction.is("ret") || instruction.is("exit") ||
               instruction.is("trap");
    }

    /// Nothing where the thread ends, or goes on at a place that is not known.
    [[nodiscard]] std::optional<std::size_t> targetOf(const PtxInstruction& instruction) const {
        if (!instruction.is("bra") || instruction.operands.empty() || instruction.operands[0].empty())
            return std::nullopt;
        const auto label = kernel_.labels.find(instruction.operands[0][0]);
        return label != kernel_.labels.end() ? label->second : std::nullopt;
    }

    [[nodiscard]] std::optional<Value> valueOf(const std::string& word) const {
        if (const auto found = registers_.find(word); found != registers_.end()) return found->second;
        const std::optional<std::uint64_t> literal = ptxLiteral(word);
        return literal ? std::optional(Value{*literal}) : std::nullopt;
    }

    [[nodiscard]] std::optional<bool> isEnabled(const PtxInstruction& instruction) const {
        if (instruction.guard.empty()) return true;
        const std::optional<Value> guard = valueOf(instruction.guard);
        return guard ? std::optional(((guard->bits & 1) != 0) != instruction.guardIsNegated) : std::nullopt;
    }

    void forgetResults(const PtxInstruction& instruction) {
        if (!instruction.writesFirstOperand) return;
        for (const std::string& name : instruction.operands[0]) registers_.erase(name);
    }

    /// Grows a stretch around the instruction until the only way out is its end, and forgets all that it writes.
    std::size_t stepOver(std::size_t undecided) {
        const std::vector<PtxInstruction>& code = kernel_.instructions;
        std::size_t first = undecided;
        std::size_t end = undecided + 1;
        for (std::size_t low = undecided, high = undecided; low > first || high < end; ++steps_) {
            const PtxInstruction& instruction = code[high < end ? high++ : --low];
            forgetResults(instruction);
            if (!leavesOrder(instruction)) continue;
            const std::optional<std::size_t> target = targetOf(instruction);
            if (!target) return code.size();
            first = std::min(first, *target);
            end = std::max(end, *target);
        }
        return end;
    }

    void loadArgument(const PtxInstruction& instruction) {
        const std::vector<std::string>& address = instruction.operands[1];
        const std::optional<PtxType> type = ptxType(instruction.opcode.back());
        const std::optional<Value> base = address.empty() ? std::nullopt : valueOf(address[0]);
        const std::optional<std::uint64_t> step = address.size() > 1 ? ptxLiteral(address[1]) : 0;
        forgetResults(instruction);
        if (!type || !base || !base->pointsInto || !step) return;
        const Bytes& argument = arguments_[*base->pointsInto];
        const std::size_t size = type->bits / 8;
        std::size_t offset = base->bits + *step;
        for (const std::string& name : instruction.operands[0]) {
            if (offset >= argument.size() || size > argument.size() - offset) return;
            std::uint64_t bits = 0;
            std::memcpy(&bits, &argument[offset], size);
            registers_[name] = {.bits = type->fit(bits), .copiedFrom = {{*base->pointsInto, offset}}};
            offset += size;
        }
    }

    [[nodiscard]] std::optional<Value> resultOf(const PtxInstruction& instruction) const {
        std::vector<std::optional<Value>> inputs;
        for (const std::vector<std::string>& operand : std::span(instruction.operands).subspan(1))
            inputs.push_back(operand.size() == 1 ? valueOf(operand[0]) : std::nullopt);
        if (instruction.is("mov")) return inputs[0];
        if (instruction.is("selp") && inputs.size() == 3 && inputs[2])
            return inputs[(inputs[2]->bits & 1) != 0 ? 0 : 1];
        std::vector<std::uint64_t> bits;
        Value result;
        for (const std::optional<Value>& input : inputs) {
            if (!input || (input->pointsInto && !instruction.is("add"))) return std::nullopt;
            if (input->pointsInto) result.pointsInto = input->pointsInto;
            bits.push_back(input->bits);
        }
        const std::optional<std::uint64_t> computed = ptxResult(instruction, bits);
        if (!computed) return std::nullopt;
        result.bits = *computed;
        return result;
    }

    void noteAccess(const PtxInstruction& instruction, std::vector<HandleAccess>& found) const {
        const std::vector<std::string>& address = instruction.operands[instruction.is("sust") ? 0 : 1];
        const std::optional<Value> handle = address.empty() ? std::nullopt : valueOf(address[0]);
        std::optional<HandleAccess> access = accessOf(instruction);
        if (!access || !handle || !handle->copiedFrom) return;
        std::tie(access->parameter, access->offset) = *handle->copiedFrom;
        if (std::ranges::find(found, *access) == found.end()) found.push_back(*access);
    }

    void execute(const PtxInstruction& instruction, std::vector<HandleAccess>& found) {
        const bool hasInputs = instruction.operands.size() > 1;
        if (hasInputs && instruction.usesHandle()) noteAccess(instruction, found);
        if (!instruction.writesFirstOperand) return;
        if (hasInputs && instruction.is("ld") && instruction.has("param")) {
            loadArgument(instruction);
            return;
        }
        const std::optional<Value> result =
            hasInputs && instruction.operands[0].size() == 1 ? resultOf(instruction) : std::nullopt;
        if (result) registers_[instruction.operands[0][0]] = *result;
        else forgetResults(instruction);
    }

    const PtxKernel& kernel_;
    std::span<const Bytes> arguments_;
    std::unordered_map<std::string, Value> registers_;
    std::size_t steps_ = 0;
};

/// The first, the middle and the last, since a guard leaves out the rim or all but it.
std::vector<Extent> tellingIndices(const Extent& size) {
    std::vector<Extent> indices{{}, {size[0] / 2, size[1] / 2, size[2] / 2}, {size[0] - 1, size[1] - 1, size[2] - 1}};
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
    return indices;
}

} // namespace

std::vector<HandleAccess> sureAccesses(const PtxKernel& kernel, const Launch& launch,
                                       std::span<const Bytes> arguments) {
    std::vector<HandleAccess> found;
    if (kernel.instructions.empty() || arguments.size() != kernel.parameters.size() || !launchIsValid(launch))
        return found;
    for (const Extent& block : tellingIndices(launch.grid)) {
        for (const Extent& thread : tellingIndices(launch.block)) {
            ThreadWalk walk(kernel, arguments);
            walk.set("nctaid", launch.grid);
            walk.set("ntid", launch.block);
            walk.set("ctaid", block);
            walk.set("tid", thread);
            walk.addAccesses(found);
        }
    }
    return found;
}

} // namespace texelscope
