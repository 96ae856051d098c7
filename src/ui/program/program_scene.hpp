#pragma once

#include "trace/site_fetches.hpp"
#include "ui/render/picture.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

enum class ProgramTab : std::uint8_t { Reads, Memory, Shared };

/// What the user has picked in a program. The panes share it, so that a click in one turns the others.
struct ProgramPick {
    SourceLine line; ///< as the run has it
    bool revealsLine = false;
    std::optional<std::size_t> finding;
    std::optional<std::size_t> site;
    std::optional<std::size_t> texture;
    std::optional<std::uint32_t> launch;
    std::optional<Extent> thread; ///< by its place in the launch
    std::size_t nthFetch = 0;
    SourceLine allocation; ///< of the block to show
    ProgramTab tab = ProgramTab::Reads;
};

/// What a program's pane is handed for one frame.
struct ProgramScene {
    Workspace& workspace;
    ProgramDocument& program;
    const CheckResult& result; ///< empty before the first run
    ProgramPick& pick;
    PictureRenderer& renderer;

    void goTo(const SourceLine& line) const;
    void pickSite(std::size_t site) const;
    void pickFinding(std::size_t finding) const;
    /// Picks the finding and the fetch that the line has.
    void pickLine(const SourceLine& line) const;
    /// After a new run: the site that is like the one that `before` had picked, and the first fault.
    void pickAfresh(const CheckResult* before) const;

    /// "line 12", with its file where there are several.
    [[nodiscard]] std::string nameOf(const SourceLine& line) const;
    /// A link that shows the line. Tests find it as `name`.
    bool lineLink(const std::string& name, const SourceLine& line) const;
};

/// The same line's fetches of the same kind, in another run of the same build.
std::optional<std::size_t> likeSite(const Trace& trace, const Trace& other, std::size_t site);

/// Whether the key that fits the pictures was pressed.
inline bool wantsFit() { return !ImGui::GetIO().WantTextInput && ImGui::IsKeyChordPressed(ImGuiKey_F); }

/// "987", "12k", "3.4M".
std::string shortCount(std::uint64_t count);

} // namespace texelscope
