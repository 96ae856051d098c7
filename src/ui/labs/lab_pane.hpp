#pragma once

#include "engine/engine.hpp"
#include "formats/scenarios/view.hpp"
#include "workspace/consent.hpp"

namespace texelscope {

/// What the user has pointed at in a lab.
struct LabPick {
    std::optional<std::size_t> element;
    int phase = 1;       ///< how many barriers have been passed
    int firstThread = 0; ///< of those on screen, where a block has too many to show
};

// Each lab's view, in a file of its own. lab_pane.cpp lists them.
void drawTableLab(const Evaluation& run, LabPick& pick);
void drawPitchedLab(const Evaluation& run, LabPick& pick);
void drawSharedLab(const Evaluation& run, LabPick& pick);

/// The pane that shows a lab's run in place of the pictures.
class LabPane {
public:
    /// `run` is null before the first. `hidden` is for a lesson's question.
    void draw(const Evaluation* run, bool hidden, Consent& consent);
    /// For another document.
    void startOver() { pick_.element.reset(); }
    void keepIn(View& view) const;
    void restore(const View& view);

private:
    LabPick pick_;
};

} // namespace texelscope
