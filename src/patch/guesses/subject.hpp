#pragma once

#include "patch/expressions.hpp"
#include "program/check.hpp"

#include <fmt/format.h>

namespace texelscope::patching {

using Patches = std::vector<Patch>;
using Edits = std::vector<TextEdit>;

/// A run and its source, as the patches see them.
class Subject {
public:
    explicit Subject(const CheckResult& result) : result_(result) {}

    [[nodiscard]] const Trace& trace() const { return result_.trace; }
    [[nodiscard]] const Findings& findings() const { return result_.findings; }
    [[nodiscard]] const Code& codeOf(const std::string& file) const;
    [[nodiscard]] Piece statementsAt(const SourceLine& line) const;
    /// The first call on the line whose name starts so.
    [[nodiscard]] std::optional<CallSyntax> callAt(const SourceLine& line, std::string_view prefix) const;
    /// Those in the source, whether they ran or not, that name the kernel and each of its arguments.
    [[nodiscard]] std::vector<LaunchSyntax> launchesOf(const CallSyntax& kernel) const;

private:
    const CheckResult& result_;
    mutable std::map<std::string, Code> files_;
};

// Each family adds its guesses for a finding, the likeliest first. None is offered before it is proven.

void addRulePatches(const Subject& subject, const Finding& finding, Patches& patches);
void addDescriptorPatches(const Subject& subject, const Finding& finding, Patches& patches);
void addCoordinatePatches(const Subject& subject, const Finding& finding, Patches& patches);
void addCopyPatches(const Subject& subject, const Finding& finding, Patches& patches);
void addLaunchPatches(const Subject& subject, const Finding& finding, Patches& patches);
void addPitchPatches(const Subject& subject, const Finding& finding, Patches& patches);
void addRacePatches(const Subject& subject, const Finding& finding, Patches& patches);
void addWaitPatches(const Subject& subject, const Finding& finding, Patches& patches);
void addStartPatches(const Subject& subject, const Finding& finding, Patches& patches);
void addSidePatches(const Subject& subject, const Finding& finding, Patches& patches);
void addGuardPatches(const Subject& subject, const Finding& finding, Patches& patches);

/// Ways to make a texture's cudaTextureDesc say `wanted`, the narrowest first.
std::vector<Edits> settingEdits(const Subject& subject, const TracedTexture& texture, const Texture& wanted);
/// Guesses at the same, where a wrapper takes the setting as an argument and hands it on in any way.
std::vector<Edits> wrapperEdits(const Subject& subject, const TracedTexture& texture, const Texture& wanted);
/// Rewrites or adds the channel descriptor that reaches a texture.
std::optional<Edits> channelEdits(const Subject& subject, const TracedTexture& texture, const ChannelFormat& wanted);

/// The calls of the finding's fetch function, at its line and at those where the same happens.
std::vector<CallSyntax> fetchCalls(const Subject& subject, const Finding& finding);
/// Moves a fetch's coordinates as a rule's fix does. Empty if the source has no form for that.
std::optional<Edits> coordinateEdits(const Subject& subject, const Finding& finding, const Scenario& before,
                                     const Scenario& after);

/// The first with that role, or null.
const Remark* remarkOf(const Finding& finding, Remark::Role role);

/// The lines that allocate the pitched block whose pitch a fault ignores. Empty for any other finding.
std::vector<SourceLine> misreadPitchedBlock(const Trace& trace, const Finding& finding);

} // namespace texelscope::patching
