#include "ui/program/debug/thread_session.hpp"

namespace texelscope {

void ThreadSession::update(const ProgramScene& scene) {
    ProgramPick& pick = scene.pick;
    const std::shared_ptr<Debugger> debugger = pick.debugged ? scene.program.debugger() : nullptr;
    if (!debugger) {
        threads_.forget();
        answer_ = nullptr;
        opened_.reset();
        run_.reset();
        return;
    }
    const Key key{debugger, *pick.debugged};
    const std::shared_ptr<const ThreadRun> known = opened_ && opened_->first == debugger ? run_ : nullptr;
    answer_ = threads_.ask(key, [known](const Key& asked, const std::stop_token& stop) {
        const ThreadChoice& choice = asked.second;
        Extent position = choice.position;
        if (choice.block) {
            const TracedLaunch traced = asked.first->launch(choice.launch, stop)->facts.launch;
            for (std::size_t axis = 0; axis < position.size(); ++axis)
                position[axis] += std::size_t{(*choice.block)[axis]} * traced.block[axis];
        }
        const bool isKnown =
            known && known->position() == position && known->launch().facts.launch.number == choice.launch;
        const std::shared_ptr<const ThreadRun> run =
            isKnown ? known : asked.first->thread(choice.launch, position, stop);
        return Opened{run, openingStep(*run, choice.opening)};
    });
    const bool hasFailed = answer_ != nullptr && !answer_->value;
    // The thread before stays on show until the next has come, unless it is another run's.
    if (hasFailed || !known) run_.reset();
    bool hasMoved = false;
    if (answer_ != nullptr && answer_->value && (opened_ != key || !run_)) {
        opened_ = key;
        run_ = answer_->value->run;
        pick.step = answer_->value->step;
        hasMoved = true;
        const std::optional<PickedVariable> before = std::exchange(pick.variableBefore, std::nullopt);
        if (const std::optional<VariablePick> again = before ? likePick(*run_, before->pick) : std::nullopt) {
            pick.variable = {run_->sharedLaunch(), *again};
            pick.tab = ProgramTab::Variable;
        }
    }
    if (!run_ || (!hasMoved && pick.step == state_.step.number)) return;
    pick.step = std::min(pick.step, run_->stepCount() - 1);
    state_ = run_->stateAt(pick.step);
    lineValues_ = valuesByLine(*run_, state_);
    pickFrame(scene, state_.frames.size() - 1);
}

void ThreadSession::pickFrame(const ProgramScene& scene, std::size_t frame) {
    frame_ = frame;
    scene.goTo(frame + 1 == state_.frames.size() ? run_->lineOf(state_)
                                                 : run_->probes()[state_.frames[frame].probe].line);
}

bool ThreadSession::drawUnlessOpen(const ProgramScene& scene) const {
    return run_ != nullptr || (scene.offerReplays() && isAnswered(answer_, "thread") && run_ != nullptr);
}

void ThreadSession::go(const ProgramScene& scene, std::optional<std::uint64_t> step, const char* otherwise) {
    scene.workspace.dialogue.status = step ? "" : otherwise;
    if (step) scene.pick.step = *step;
}

} // namespace texelscope
