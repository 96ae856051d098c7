#pragma once

#include "emulator/device/shared_memory.hpp"
#include "emulator/lockstep/lane_addresses.hpp"
#include "emulator/lockstep/record.hpp"

namespace texelscope::emulator {

class Warps;

/// Checks the `__shared__` variables of a block in lockstep. In one *phase*, from a barrier to the next, most variables
/// are only read, only written or only get atomics. Those accesses are made *blind*, with no record of their lanes.
/// Where a phase proves otherwise, the launch begins again and records it.
class SharedPhases {
public:
    struct Variable {
        Range range;
        std::uint64_t blockStart = 0; ///< of the last block that used it
        std::uint64_t phaseStart = 0;
        bool isBlind = false;
        Use blindUse{};
        std::size_t unwrittenBytes = 0;
        // These have an element for each line.
        std::vector<std::uint64_t> written; ///< by this block
        std::vector<std::uint64_t> writtenInPhase;
        std::vector<LineHistory> lines;
    };

    SharedPhases(Worker& worker, Warps& warps) : worker_(worker), warps_(warps) {}

    void beginRun();
    [[nodiscard]] bool holds(Address address) const { return all_.contains(address); }

    /// The variable at an address, if this phase uses it blind in that way.
    [[gnu::always_inline]] const Variable* blindAt(Address address, Use use, const SyncClock& clock) {
        const Variable& variable = enter(address, use, clock);
        return variable.isBlind && variable.blindUse == use ? &variable : nullptr;
    }

    template <Use Kind, bool Updates>
    [[gnu::always_inline]] void check(const LineAccess& access, const RunningWarp& warp, const LaneStores& stores) {
        Variable& variable = enter(access.line, Kind, *warp.clock);
        if (access.line < variable.range.first || access.end() > variable.range.end()) giveUp();
        const std::size_t line = (access.line - variable.range.first) / lineBytes;
        if (const std::uint64_t unwritten = access.bits & ~variable.written[line]; unwritten != 0) {
            if (Kind != Use::Write || Updates) giveUp();
            variable.written[line] |= unwritten;
            variable.unwrittenBytes -= static_cast<std::size_t>(std::popcount(unwritten));
        }
        if (!variable.isBlind) {
            if (variable.lines[line].add(Marks::of(Kind, access.bits), access, warp)) giveUp();
        } else if (Updates || variable.blindUse != Kind) {
            recordPhase(variable);
        } else if (Kind == Use::Write) {
            const std::uint64_t again = variable.writtenInPhase[line] & access.bits;
            if (again != 0 && !stores.repeat(access.line, again)) recordPhase(variable);
            variable.writtenInPhase[line] |= access.bits;
        }
    }

private:
    [[gnu::always_inline]] Variable& enter(Address address, Use use, const SyncClock& clock) {
        Variable& variable = variables_[(address - all_.first) / SharedMemory::slotBytes];
        if (variable.phaseStart != clock.lastBarrier) [[unlikely]]
            beginPhase(variable, use);
        return variable;
    }
    void beginPhase(Variable& variable, Use use);
    [[nodiscard]] SharedPhase phaseOf(const Variable& variable) const;
    [[noreturn]] void recordPhase(const Variable& variable);
    [[noreturn]] void giveUp();

    Worker& worker_;
    Warps& warps_;
    Range all_;
    std::vector<Variable> variables_;
};

} // namespace texelscope::emulator
