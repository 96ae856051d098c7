#pragma once

#include "diagnose/finding_id.hpp"
#include "diagnose/place.hpp"
#include "scenario/fields/field_id.hpp"
#include "scenario/scenario.hpp"

#include <functional>

namespace texelscope {

enum class Severity : std::uint8_t { Error, Warning, Note };

/// What CUDA made of the set-up.
enum class Verdict : std::uint8_t { Rejected, Silent, AsTold, Undefined };

/// Whether it can be why a call fails.
inline bool mayFail(Verdict verdict) { return verdict == Verdict::Rejected || verdict == Verdict::Undefined; }

std::string_view nameOf(Severity severity);
std::string_view describe(Verdict verdict);

struct Fix {
    std::string label; ///< an imperative, such as "Use tex1Dfetch"
    Scenario result;
    std::string followUp; ///< sentences on what else the user must do, such as multiplying by 255
    std::string tradeOff; ///< sentences on what it gives up; empty if it keeps what was meant
};

/// The label, and then any sentences.
std::string describe(const Fix& fix);

/// A sample is affected when this holds for any of its arguments.
using AffectedArgument = std::function<bool(std::size_t argument, double value)>;

bool affectsAnyArgument(const AffectedArgument& affects, const Point& point);

/// Another line of a program that has to do with a finding.
struct Remark {
    /// What the line is to the finding, where that is asked.
    enum class Role : std::uint8_t {
        Other,
        TextureCreation,
        TextureAllocation,
        Repeat,
        RivalAccess,
        EarlierWork,
        Origin, ///< of the memory or the variable
        Launch,
        Caller, ///< of the line before it in the list
    };

    Place place;
    std::string message;
    Role role = Role::Other;
};

/// What a rule takes the slip to be, where the finding's id leaves that open. Patches start from it.
enum class Hint : std::uint8_t {
    None,
    PitchAddedToElements,
    AllocationInElements,
    CopyWidthInBytes,
    CopyNeedsSlices,
    TextureWidthInBytes,
    DynamicSharedTooSmall,
    GridRoundedDown,
    GridAndBlockSwapped,
    UnclearedTextureDesc,
    UnclearedResourceDesc,
    UnclearedMemcpy3DParms,
    PitchOverRecord,
    ByteOffset,
    WidthLacksChannels,
    WidthUnset,
    RowsOverlap,
    NeedsAtomic,
    NeedsFence,
    NeedsBarrier,
    NeedsBarrierInLoop,
    NeedsTemporary,
    NeedsClearing,
    VisibleLoss, ///< of precision, so its note is shown unasked
    NeedsDevice, ///< this and the next are of the function that `member` names, declared at the first related line
    NeedsHost,
};

/// The type that the hint says to clear, such as "cudaTextureDesc". Empty for any other hint.
std::string_view unclearedType(Hint hint);

/// A judgement of a scenario or of a program.
struct Finding {
    FindingId id{};
    Severity severity = Severity::Warning;
    Verdict verdict = Verdict::AsTold;
    FieldId field{};
    std::string message;    ///< what happened, why, and what to do; without the first capital and the last full stop
    std::vector<Fix> fixes; ///< those that give nothing up first, and then the least invasive
    AffectedArgument affects;
    std::optional<FindingId> cause; ///< of a symptom: the finding that it is shown under
    std::optional<Scenario> meant;  ///< where the fetches are not to be taken as written: those evidently wanted
    std::vector<std::size_t> axes;  ///< the fetch's arguments that are at fault, where not all need be

    // The rest is only for a program's.
    Place place;
    std::string advice; ///< whole sentences, or code; may be empty
    Hint hint = Hint::None;
    std::string member; ///< of a descriptor, or a variable, as source spells it, where one is to blame
    std::vector<Remark> related;
    std::optional<Culprits> threads;
    std::vector<CallStack> memory;      ///< where the blocks and variables that it concerns were made
    bool mayFollow = false;             ///< an earlier failure would explain it
    bool stopsWork = false;             ///< a call or a launch did not do its job, which explains what follows
    std::uint64_t step = 0;             ///< how many calls came before it
    std::uint64_t times = 1;            ///< calls or launches
    std::size_t causeRank = 0;          ///< which of the findings with the id `cause` that is, from 0
    std::optional<std::size_t> texture; ///< this and the next are indexes in the trace, from the texture rules
    std::optional<std::size_t> site;

    [[nodiscard]] bool isFault() const { return severity != Severity::Note; }

    /// The fix that may be applied unasked, if there is one. A note's fixes are only offers.
    [[nodiscard]] const Fix* automaticFix() const {
        return isFault() && !fixes.empty() && fixes[0].tradeOff.empty() ? fixes.data() : nullptr;
    }
};

using Findings = std::vector<Finding>;

const Finding* findFinding(const Findings& findings, FindingId id);
/// The finding that `symptom` is shown under, or null if it stands alone. A cause has no cause of its own.
const Finding* causeOf(const Findings& findings, const Finding& symptom);
bool hasErrors(const Findings& findings);
bool hasFaults(const Findings& findings);

/// A fix that is `scenario` after `edit`.
template <class Edit> Fix fixBy(std::string label, Scenario scenario, Edit edit) {
    edit(scenario);
    return {std::move(label), std::move(scenario)};
}

} // namespace texelscope
