#pragma once

#include "formats/lessons/lesson.hpp"
#include "workspace/dialogue.hpp"

namespace texelscope {

/// A scenario or a program, as the menus, the title and the lessons know it.
class Document {
public:
    virtual ~Document() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    /// The name, with that of the file which saving would replace, where the two differ.
    [[nodiscard]] virtual std::string caption() const { return name(); }
    /// Whether closing it would lose work.
    [[nodiscard]] virtual bool isModified() const = 0;

    [[nodiscard]] virtual bool canUndo() const = 0;
    [[nodiscard]] virtual bool canRedo() const = 0;
    virtual void undo() = 0;
    virtual void redo() = 0;

    [[nodiscard]] virtual bool canSave() const { return true; }
    // Each asks its questions in the workspace that has it open, and runs `then`, which may be empty, once it is saved.
    virtual void save(Workspace& workspace, const Action& then) = 0;
    virtual void askToSaveAs(Workspace& workspace, const Action& then) = 0;

    /// What a lesson's step that is to hold this document starts from.
    [[nodiscard]] virtual StepContent blankStepContent() const = 0;
};

} // namespace texelscope
