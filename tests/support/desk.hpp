#pragma once

#include "support/testing.hpp"
#include "workspace/workspace.hpp"

namespace texelscope::test {

/// A workspace with no window, and the little that a window's loop does for it.
class Desk {
public:
    explicit Desk(const std::string& preset = "welcome");

    /// Finishes file tasks and runs the open scenario.
    void settle();
    /// Chooses the first prompt's answer of this name.
    void answer(std::string_view label);
    /// Gives the file that was asked for.
    void choose(const std::filesystem::path& path);
    /// The first prompt's title and text; empty if there is none.
    [[nodiscard]] std::string prompt() const;

private:
    Activity activity_;

public:
    Workspace workspace;
};

/// As File > Save does outside the lesson editor.
inline void saveFront(Workspace& workspace) { workspace.front().save(workspace, nullptr); }

} // namespace texelscope::test
