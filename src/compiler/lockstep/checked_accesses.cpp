// Hides each access that must be checked from the optimizer. Neighbouring members of one element become one access,
// since the lanes' bytes then follow each other:
//
//     %x = load float, ptr %p
//     %y = load float, ptr %p + 4     ->     [%x, %y] = call @lockstep.read(%p, 8 bytes)

#include "compiler/lockstep/steps.hpp"
#include "compiler/probes/probes.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace texelscope::compiler {

using namespace llvm;
using texelscope_rt::LaneRole;

namespace {

struct Member {
    Access access;
    std::size_t position = 0; ///< in its block
    WeakTrackingVH base;      ///< it may be a load, which is replaced too
    std::int64_t offset = 0;
    std::int64_t bytes = 0;

    /// Whether one thread's two accesses may be made in either order.
    [[nodiscard]] bool isApartFrom(const Member& other) const {
        return (!access.writes && !other.access.writes) ||
               (base == other.base && (offset + bytes <= other.offset || other.offset + other.bytes <= offset));
    }
};
using Group = SmallVector<Member, 4>;

/// How many bytes one lane can have at this base, with no overlap with the next lane's.
std::int64_t roomAt(const Value* base, const DataLayout& layout) {
    const auto* const element = dyn_cast<GetElementPtrInst>(base);
    if (element == nullptr) return 0;
    return std::min<std::int64_t>(
        static_cast<std::int64_t>(layout.getTypeAllocSize(element->getResultElementType()).getFixedValue()),
        texelscope_rt::widestLaneAccess);
}

/// The members must follow each other.
void replace(ArrayRef<Member> members) {
    const Access& lowest = members[0].access;
    const auto [earliest, latest] = std::ranges::minmax(members, {}, &Member::position);
    IRBuilder<> builder((lowest.writes ? latest : earliest).access.before);
    constexpr std::uint64_t widestAlignment = 16;
    const texelscope_rt::LaneAccess form{
        static_cast<unsigned char>(members[0].bytes * std::ssize(members)),
        static_cast<unsigned char>(std::min(lowest.alignment.value(), widestAlignment) - 1),
        lowest.isVolatile ? LaneRole::Volatile : LaneRole::Plain,
        static_cast<unsigned char>(lowest.isVolatile ? 0 : members[0].position % 255 + 1)};
    Type* const word = builder.getIntNTy(static_cast<unsigned>(8 * members[0].bytes));
    SmallVector<Value*> arguments{
        builder.CreatePtrAdd(members[0].base, ConstantInt::getSigned(builder.getInt64Ty(), members[0].offset)),
        builder.getInt32(std::bit_cast<std::uint32_t>(form))};
    const std::string types = "." + std::to_string(members.size()) + "x" + std::to_string(members[0].bytes);
    if (lowest.writes) {
        for (const Member& member : members)
            arguments.push_back(builder.CreateBitOrPointerCast(member.access.before->getOperand(0), word));
        callEmulator(builder, stand_ins::write.str() + types, arguments);
    } else {
        Value* const all =
            callEmulator(builder, stand_ins::read.str() + types, arguments, ArrayType::get(word, members.size()));
        for (const auto [index, member] : enumerate(members)) {
            Instruction& load = *member.access.before;
            load.replaceAllUsesWith(builder.CreateBitOrPointerCast(
                builder.CreateExtractValue(all, static_cast<unsigned>(index)), load.getType()));
        }
    }
}

class Grouping {
public:
    void add(const Member& member) {
        const auto fits = [&](const Group& group) {
            return group[0].base == member.base && group[0].bytes == member.bytes &&
                   group[0].access.writes == member.access.writes &&
                   none_of(group, [&](const Member& other) { return other.offset == member.offset; });
        };
        // A load moves up to its group's first, and a store down to its group's last.
        closeWhere([&](const Group& group) {
            const bool staysOpen = !group[0].access.writes && member.access.writes && group[0].base == member.base;
            return !staysOpen && any_of(group, [&](const Member& other) { return !other.isApartFrom(member); });
        });
        const bool followsStore = any_of(stores_, [&](const Member& store) { return !store.isApartFrom(member); });
        if (member.access.isVolatile || (followsStore && !member.access.writes)) closeAll();
        if (member.access.writes) stores_.push_back(member);
        const bool isInElement = member.offset >= 0 && member.offset + member.bytes <=
                                                           roomAt(member.base, member.access.before->getDataLayout());
        const auto group = find_if(open_, fits);
        if (!isInElement || member.access.isVolatile) closed_.push_back({member});
        else if (group != open_.end()) group->push_back(member);
        else open_.push_back({member});
    }

    void closeAll() {
        closeWhere([](const Group& /*group*/) { return true; });
        stores_.clear();
    }

    std::vector<Group> take() { return std::exchange(closed_, {}); }

private:
    void closeWhere(function_ref<bool(const Group&)> holds) {
        erase_if(open_, [&](const Group& group) { return holds(group) && (closed_.push_back(group), true); });
    }

    std::vector<Group> open_;
    std::vector<Group> closed_;
    Group stores_; ///< since the last time that no group was open
};

} // namespace

void replaceCheckedAccesses(Function& function) {
    Grouping grouping;
    std::size_t position = 0;
    for (BasicBlock& block : function) {
        for (Instruction& instruction : block) {
            if (isProbe(instruction) && kindOfProbe(instruction) != ProbeKind::WriteRange) continue;
            const SmallVector<Access, 2> accesses = accessesOf(instruction);
            if (accesses.empty() || isThreadsOwn(accesses[0])) {
                if (auto* const load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
                if (auto* const store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
                if (instruction.mayReadOrWriteMemory() &&
                    !(isa<LoadInst>(instruction) &&
                      !isa_and_nonnull<AllocaInst>(onlyObjectOf(instruction.getOperand(0)))))
                    grouping.closeAll();
                continue;
            }
            APInt offset(64, 0);
            Value* const base =
                accesses[0].pointer->stripAndAccumulateConstantOffsets(function.getDataLayout(), offset, true);
            grouping.add({accesses[0], position++, base, offset.getSExtValue(),
                          static_cast<std::int64_t>(*accesses[0].knownBytes())});
        }
        grouping.closeAll();
    }
    std::vector<Group> groups = grouping.take();
    for (Group& group : groups) {
        std::ranges::sort(group, {}, &Member::offset);
        for (ArrayRef<Member> rest = group; !rest.empty();) {
            std::size_t count = 1;
            while (count < rest.size() && rest[count].offset == rest[count - 1].offset + rest[0].bytes) ++count;
            replace(rest.take_front(count));
            rest = rest.drop_front(count);
        }
    }
    for (const Group& group : groups) {
        for (const Member& member : group) member.access.before->eraseFromParent();
    }
}

texelscope_rt::LaneAccess formOf(const CallInst& standIn) {
    return std::bit_cast<texelscope_rt::LaneAccess>(
        static_cast<std::uint32_t>(cast<ConstantInt>(standIn.getArgOperand(1))->getZExtValue()));
}

void markUpdates(Function& function) {
    const auto mark = [](CallInst& standIn) {
        texelscope_rt::LaneAccess form = formOf(standIn);
        form.role = LaneRole::Update;
        form.site = 0;
        standIn.setArgOperand(1, IRBuilder<>(&standIn).getInt32(std::bit_cast<std::uint32_t>(form)));
    };
    for (BasicBlock& block : function) {
        DenseMap<const Value*, CallInst*> reads;
        for (Instruction& instruction : block) {
            auto* const call = dyn_cast<CallInst>(&instruction);
            const StringRef name = calleeOf(instruction);
            if (call == nullptr || call->doesNotAccessMemory() || name == stand_ins::giveUpIf || isProbe(*call))
                continue;
            const bool writes = name.starts_with(stand_ins::write);
            // Lanes or warps may meet there.
            if ((!writes && !name.starts_with(stand_ins::read)) || formOf(*call).role != LaneRole::Plain) {
                reads.clear();
                continue;
            }
            CallInst* const read = std::exchange(reads[call->getArgOperand(0)], writes ? nullptr : call);
            if (!writes || read == nullptr || formOf(*read).bytes != formOf(*call).bytes ||
                formOf(*read).alignmentMask != formOf(*call).alignmentMask)
                continue;
            mark(*read);
            mark(*call);
        }
    }
}

} // namespace texelscope::compiler
