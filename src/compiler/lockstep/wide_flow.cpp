// A warp goes through every block that any of its lanes comes to, once, in an order in which each comes after all that
// lead to it. It goes round a loop until no lane is left in it:
//
//     if (%c) A else B              %inA = %lanes & %c;   if (%inA != 0) A
//     %x = phi [%a, A], [%b, B]  -> %inB = %lanes & ~%c;  if (%inB != 0) B
//                                   %x = select %inB, %b, %a

#include "compiler/lockstep/warp_builder.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

InterleavedLocals interleavedLocalsOf(Function& function) {
    InterleavedLocals found;
    for (Instruction& instruction : function.getEntryBlock()) {
        if (!isa<AllocaInst>(instruction)) continue;
        const LocalUses uses = usesOfLocal(cast<AllocaInst>(instruction));
        const auto bytesOf = [&](const Instruction* access) {
            return function.getDataLayout().getTypeStoreSize(getLoadStoreType(access)).getFixedValue();
        };
        const auto isElement = [&](const Instruction* access) {
            return bytesOf(access) == bytesOf(uses.accesses[0]) &&
                   getLoadStoreAlignment(access).value() >= bytesOf(access);
        };
        if (!uses.escapes && !uses.accesses.empty() && all_of(uses.accesses, isElement)) found.insert(&instruction);
    }
    return found;
}

/// Tells LLVM's analysis where the lanes' values start to differ.
class LaneFacts : public TargetTransformInfoImplBase {
public:
    LaneFacts(const DataLayout& layout, const InterleavedLocals& interleaved)
        : TargetTransformInfoImplBase(layout), interleaved_(interleaved) {}

    bool hasBranchDivergence(const Function* /*function*/) const override { return true; }
    bool isSourceOfDivergence(const Value* value) const override {
        if (const auto* const call = dyn_cast<CallInst>(value)) return isResultWide(*call).value_or(false);
        if (const auto* const load = dyn_cast<LoadInst>(value))
            return interleaved_.contains(onlyObjectOf(load->getPointerOperand()));
        return isa<AllocaInst>(value) && !interleaved_.contains(value);
    }
    bool isAlwaysUniform(const Value* value) const override {
        return isa<CallInst>(value) && !isResultWide(*cast<CallInst>(value)).value_or(true);
    }

private:
    const InterleavedLocals& interleaved_;
};

/// It does nothing more before the thread ends.
bool isEnd(const BasicBlock* block) {
    for (int steps = 0; block != nullptr && steps < 8 && &*block->getFirstNonPHIIt() == block->getTerminator();
         ++steps) {
        if (isa<ReturnInst>(block->getTerminator())) return true;
        block = block->getSingleSuccessor();
    }
    return false;
}

class Flow {
public:
    Flow(Function& thread, const DominatorTree& dominators, WarpBuilder& builder)
        : dominators_(dominators), loops_(dominators), builder_(builder) {
        for (BasicBlock* block : ReversePostOrderTraversal(&thread)) {
            if (!isEnd(block) || block->isEntryBlock()) place(*block);
        }
        // An endless loop is told thread by thread.
        constexpr std::uint32_t mostTurns = 1 << 24;
        turnsLeft_ = variable(builder.getInt32Ty());
        builder.CreateStore(builder.getInt32(mostTurns), turnsLeft_);
        builder.CreateStore(builder.lanes, blocks_[&thread.getEntryBlock()].lanes);
        builder.CreateStore(builder.getTrue(), blocks_[&thread.getEntryBlock()].isReached);
        emit(thread.getEntryBlock());
        builder.CreateRetVoid();
    }

    [[nodiscard]] ArrayRef<AllocaInst*> variables() const { return variables_; }

private:
    /// A block is written within the one that dominates it, and so is skipped with that.
    struct Placed {
        AllocaInst* lanes = nullptr;
        AllocaInst* isReached = nullptr;
        SmallVector<BasicBlock*, 2> inside;
        SmallVector<BasicBlock*, 2> afterLoop; ///< of a loop's header
    };

    AllocaInst* variable(Type* type) { return variables_.emplace_back(builder_.newVariable(type)); }
    Value* read(AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }

    void place(BasicBlock& block) {
        blocks_[&block] = {variable(builder_.getInt32Ty()), variable(builder_.getInt1Ty())};
        for (const PHINode& phi : block.phis()) phis_[&phi] = variable(builder_.typeFor(&phi));
        if (block.isEntryBlock()) return;
        BasicBlock* const parent = dominators_.getNode(&block)->getIDom()->getBlock();
        const Loop* left = nullptr;
        for (const Loop* loop = loops_.getLoopFor(parent); loop != nullptr && !loop->contains(&block);
             loop = loop->getParentLoop())
            left = loop;
        auto& siblings = left != nullptr ? blocks_[left->getHeader()].afterLoop : blocks_[parent].inside;
        // Lanes that return early must have ended before the others come to a barrier.
        const bool returnsEarly =
            block.getSinglePredecessor() == parent && succ_size(&block) == 1 && isEnd(block.getSingleSuccessor());
        siblings.insert(returnsEarly ? siblings.begin() : siblings.end(), &block);
    }

    void clear(ArrayRef<BasicBlock*> blocks) {
        for (BasicBlock* block : blocks) {
            builder_.CreateStore(builder_.getInt32(0), blocks_[block].lanes);
            builder_.CreateStore(builder_.getFalse(), blocks_[block].isReached);
            for (const PHINode& phi : block->phis())
                builder_.CreateStore(UndefValue::get(phis_[&phi]->getAllocatedType()), phis_[&phi]);
        }
    }

    /// Whether the lanes that come this way are all that will, before the block next runs.
    [[nodiscard]] bool isOnlyWay(BasicBlock& from, const BasicBlock& to, bool isUniform) const {
        const Loop* const loop = loops_.getLoopFor(&from);
        if (loops_.isLoopHeader(&to)) return true;
        if (to.getSinglePredecessor() == nullptr) return false;
        if (loop == nullptr || loop->contains(&to)) return true;
        return isUniform && loop->getExitingBlock() == &from && loop->getParentLoop() == loops_.getLoopFor(&to) &&
               dominators_.dominates(&from, loop->getLoopLatch());
    }

    void follow(BasicBlock& from, BasicBlock& to, Value* lanes, Value* isTaken, bool isUniform) {
        if (isEnd(&to)) {
            builder_.CreateStore(builder_.CreateAnd(read(builder_.live), builder_.CreateNot(lanes)), builder_.live);
            return;
        }
        const Placed& target = blocks_[&to];
        const bool isOnly = isOnlyWay(from, to, isUniform);
        builder_.CreateStore(!isOnly     ? builder_.CreateOr(read(target.lanes), lanes)
                             : isUniform ? builder_.lanes
                                         : lanes,
                             target.lanes);
        builder_.CreateStore(isOnly ? isTaken : builder_.CreateOr(read(target.isReached), isTaken), target.isReached);
        for (const PHINode& phi : to.phis()) {
            Value* const incoming = phi.getIncomingValueForBlock(&from);
            Value* value = builder_.isUniform(&phi) ? builder_.own(incoming) : builder_.wide(incoming);
            if (!isOnly && builder_.isUniform(&phi)) value = builder_.CreateSelect(isTaken, value, read(phis_[&phi]));
            else if (!isOnly) value = builder_.blend(lanes, value, read(phis_[&phi]));
            builder_.CreateStore(value, phis_[&phi]);
        }
    }

    void leave(BasicBlock& block) {
        if (isa<UnreachableInst>(block.getTerminator())) builder_.giveUpIf(builder_.getTrue());
        if (isa<ReturnInst>(block.getTerminator()))
            builder_.CreateStore(builder_.CreateAnd(read(builder_.live), builder_.CreateNot(builder_.lanes)),
                                 builder_.live);
        if (BasicBlock* const next = block.getUniqueSuccessor())
            follow(block, *next, builder_.lanes, builder_.getTrue(), true);
        if (block.getUniqueSuccessor() != nullptr || succ_empty(&block)) return;
        const auto& branch = *cast<BranchInst>(block.getTerminator());
        const bool isUniform = builder_.isUniform(branch.getCondition());
        Value* const taking = builder_.lanesWhere(branch.getCondition());
        Value* const others = builder_.CreateXor(builder_.lanes, taking);
        Value* const isTaken = isUniform ? builder_.own(branch.getCondition()) : builder_.CreateIsNotNull(taking);
        follow(block, *branch.getSuccessor(0), taking, isTaken, isUniform);
        follow(block, *branch.getSuccessor(1), others,
               isUniform ? builder_.CreateNot(isTaken) : builder_.CreateIsNotNull(others), isUniform);
    }

    /// Runs what `body` writes only if the block has been reached.
    void ifReached(const Placed& placed, function_ref<void()> body) {
        BasicBlock* const then = builder_.newBlock();
        BasicBlock* const next = builder_.newBlock();
        builder_.CreateCondBr(read(placed.isReached), then, next);
        builder_.SetInsertPoint(then);
        body();
        builder_.CreateBr(next);
        next->moveAfter(builder_.GetInsertBlock());
        builder_.SetInsertPoint(next);
    }

    void emit(BasicBlock& block) {
        const Placed& placed = blocks_[&block];
        ifReached(placed, [&] {
            clear(placed.afterLoop);
            BasicBlock* const top = builder_.newBlock();
            builder_.CreateBr(top);
            builder_.SetInsertPoint(top);
            builder_.lanes = read(placed.lanes);
            builder_.CreateStore(builder_.getFalse(), placed.isReached);
            for (const PHINode& phi : block.phis()) builder_.define(&phi, read(phis_[&phi]));
            clear(placed.inside);
            for (Instruction& instruction : make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator()))
                builder_.add(instruction);
            leave(block);
            for (BasicBlock* inner : placed.inside) emit(*inner);
            if (loops_.isLoopHeader(&block)) goRound(placed, *top);
            for (BasicBlock* later : placed.afterLoop) emit(*later);
        });
    }

    void goRound(const Placed& header, BasicBlock& top) {
        BasicBlock* const again = builder_.newBlock();
        BasicBlock* const done = builder_.newBlock();
        builder_.CreateCondBr(read(header.isReached), again, done);
        builder_.SetInsertPoint(again);
        Value* const left = builder_.CreateSub(read(turnsLeft_), builder_.getInt32(1));
        builder_.CreateStore(left, turnsLeft_);
        builder_.giveUpIf(builder_.CreateIsNull(left), "texelscopeLockstepGiveUpLaunch");
        builder_.CreateBr(&top);
        done->moveAfter(builder_.GetInsertBlock());
        builder_.SetInsertPoint(done);
    }

    const DominatorTree& dominators_;
    LoopInfo loops_;
    WarpBuilder& builder_;
    std::map<const BasicBlock*, Placed> blocks_;
    DenseMap<const PHINode*, AllocaInst*> phis_;
    AllocaInst* turnsLeft_ = nullptr;
    SmallVector<AllocaInst*> variables_{builder_.live};
};

} // namespace

void widen(Function& thread, Function& warp) {
    const InterleavedLocals interleaved = interleavedLocalsOf(thread);
    TargetIRAnalysis facts([&](const Function& function) {
        return TargetTransformInfo(std::make_unique<const LaneFacts>(function.getDataLayout(), interleaved));
    });
    FunctionAnalysisManager analyses;
    analyses.registerPass([&] { return facts; });
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return DominatorTreeAnalysis(); });
    analyses.registerPass([] { return CycleAnalysis(); });
    const UniformityInfo uniformity = UniformityInfoAnalysis().run(thread, analyses);

    DISubprogram* const lines = thread.getSubprogram();
    thread.setSubprogram(nullptr);
    warp.setSubprogram(lines);
    WarpBuilder builder(thread, warp, uniformity, interleaved);
    builder.SetCurrentDebugLocation(DILocation::get(warp.getContext(), 0, 0, lines));
    const Flow flow(thread, analyses.getResult<DominatorTreeAnalysis>(thread), builder);
    builder.finish();
    DominatorTree ofWarp(warp);
    PromoteMemToReg(flow.variables(), ofWarp);
}

} // namespace texelscope::compiler
