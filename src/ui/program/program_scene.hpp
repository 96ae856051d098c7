#pragma once

#include "debug/stepping.hpp"
#include "trace/site_fetches.hpp"
#include "ui/render/picture.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

enum class ProgramTab : std::uint8_t { Reads, Memory, Shared, Variable };

/// A pixel whose history is shown.
struct PickedPart {
    BufferPart part;
    Moment moment;
    TexelFormat format;
    bool isWrittenInLaunch = false; ///< that of the moment, as far as is known
    bool opensWriter = true;        ///< as soon as that is known
    /// Set where a thread of the moment's launch read it. It is empty if the value is not known.
    std::optional<std::vector<std::uint8_t>> readValue;
    std::vector<std::uint8_t> copiedValue; ///< that a copy took from it
};

struct ThreadChoice {
    std::uint32_t launch = 0;
    Extent position{};           ///< in the whole grid, or else in the block below
    std::optional<Index3> block; ///< for a launch whose size is not known yet
    Opening opening;
    std::uint64_t serial = 0; ///< so that choosing the same again opens it again
    bool operator==(const ThreadChoice&) const = default;
};

struct PickedVariable {
    std::shared_ptr<const ReplayedLaunch> launch; ///< the pick points into it
    VariablePick pick;
};

/// What the debugger shows. Following a value leaves one of these behind, to go back to.
struct DebugPick {
    std::optional<std::uint32_t> launch;
    bool isAfter = true; ///< that launch, for its memory
    std::optional<BufferId> buffer;
    std::optional<PickedPart> part;
    std::optional<ThreadChoice> debugged;
    std::uint64_t step = 0;
    std::optional<PickedVariable> variable;
    ProgramTab tab = ProgramTab::Reads;
};

/// What the user has picked in a program. The panes share it, so that a click in one turns the others.
struct ProgramPick : DebugPick {
    SourceLine line; ///< as the run has it
    bool revealsLine = false;
    std::optional<std::size_t> finding;
    std::optional<std::size_t> site;
    std::optional<std::size_t> texture;
    std::optional<Extent> thread; ///< by its place in the launch
    std::size_t nthFetch = 0;
    std::vector<DebugPick> trail;
    std::optional<PickedVariable>
        variableBefore; ///< whose picture was on show in the last run, and is to be found in this one
    std::uint64_t threadChoices = 0;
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

    /// Turns to the last launch that writes it.
    void pickBuffer(const BufferFacts& buffer) const;
    void pickLaunch(std::uint32_t launch) const;

    // With `leavesTrail`, and in the next three, the user can go back.
    void debugThread(ThreadChoice choice, bool leavesTrail = true) const;
    void followPart(PickedPart picked) const;
    /// For what a thread of that launch read, and for what a copy after so many launches took.
    void followRead(const BufferPart& part, std::uint32_t launch, std::vector<std::uint8_t> value) const;
    void followCopy(const BufferPart& part, std::uint32_t launchesBefore, std::vector<std::uint8_t> value) const;
    void goBack() const;
    void closeThread() const;
    /// Returns whether the program can be replayed. Otherwise it says why not, with any button that would allow it.
    [[nodiscard]] bool offerReplays() const;

    /// "line 12", with its file where there are several.
    [[nodiscard]] std::string nameOf(const SourceLine& line) const;
    /// A link that shows the line. Tests find it as `name`.
    bool lineLink(const std::string& name, const SourceLine& line) const;
};

/// The same line's fetches of the same kind, in another run of the same build.
std::optional<std::size_t> likeSite(const Trace& trace, const Trace& other, std::size_t site);

/// Returns whether there is a value. Otherwise it says that it is on its way, or why there is none, as the landmark
/// NAME.problem.
template <class Answer> bool isAnswered(const Answer* answer, std::string_view name) {
    if (answer != nullptr && answer->value) return true;
    const std::string problem = answer == nullptr ? "Replaying..." : capitalized(printable(answer->error)) + ".";
    paragraph(problem, answer == nullptr ? palette().dim : palette().warning);
    markItem(fmt::format("{}.problem", name), problem);
    return false;
}

/// Whether the key that fits the pictures was pressed.
inline bool wantsFit() { return !ImGui::GetIO().WantTextInput && ImGui::IsKeyChordPressed(ImGuiKey_F); }

/// "987", "12k", "3.4M".
std::string shortCount(std::uint64_t count);

} // namespace texelscope
