#include "base/text.hpp"
#include "diagnose/rules/copy_facts.hpp"
#include "diagnose/rules/rules.hpp"

namespace texelscope {
namespace {

void addPitchFinding(bool rejected, FieldId field, std::string message, std::vector<Fix> fixes, Findings& findings) {
    findings.push_back({FindingId::CopyPitchMismatch, Severity::Error, rejected ? Verdict::Rejected : Verdict::Silent,
                        field, std::move(message), std::move(fixes)});
}

/// The last sentence about a wrong pitch.
std::string pitchAdvice(const Plan& plan, std::size_t stated, std::string_view what, std::size_t right) {
    const bool countsTexels = stated == plan.levels[0].size[0] && plan.storage.blockBytes > 1;
    return fmt::format("{} {} to {}", countsTexels ? "A pitch counts bytes and not texels, so set" : "Set", what,
                       right);
}

std::string whyOneRunFails(const Plan& plan, std::size_t targetPitch) {
    if (plan.hostRows.pitch == targetPitch)
        return fmt::format("With the padding, rows are {} bytes apart on both sides, so a run of {} is too short to "
                           "hold them all",
                           targetPitch, bytesText(plan.copies[0].extent[0]));
    return fmt::format("The host's rows are {} apart and the texture's rows are {} apart, so they do not line up",
                       bytesText(plan.hostRows.pitch), bytesText(targetPitch));
}

void checkFlatCopy(const Evidence& evidence, Findings& findings) {
    const Plan& plan = evidence.plan;
    const SourceBox data = sourceOf(plan.plainCopy(0), plan.storage);
    const std::size_t targetPitch = plan.isArray() ? data.rowBytes : plan.pitch;
    if (data.rows == 1 || (plan.hostRows.pitch == targetPitch && targetPitch == data.rowBytes)) return;
    // With the same padding on both sides, one long copy is sound.
    if (plan.hostRows.pitch == targetPitch && plan.copies[0].extent[0] >= (data.rows - 1) * targetPitch + data.rowBytes)
        return;
    // The call itself is refused, which has been said, and the same fix cures both.
    if (plan.isArray() && copyFault(plan, plan.copies[0]) != CopyFault::None) return;
    const std::string_view call = plan.isArray() ? "cudaMemcpy3D" : "cudaMemcpy2D";
    Fix fix = withUsualCopy(fmt::format("Copy row by row with {}", call), evidence.scenario);
    fix.followUp = plan.isArray() ? fmt::format("Give it the source pitch {}.", plan.hostRows.pitch)
                                  : fmt::format("Give it the source pitch {} and the destination pitch {}.",
                                                plan.hostRows.pitch, targetPitch);
    addPitchFinding(false, FieldId::UploadMethod,
                    fmt::format("{} copies one unbroken run of bytes, and knows nothing of rows. {}. Use {}, which is "
                                "told how far apart the rows are",
                                nameOf(plan.copies[0].call), whyOneRunFails(plan, targetPitch), call),
                    {fix}, findings);
}

void checkSourcePitch(const Evidence& evidence, Findings& findings) {
    const Plan& plan = evidence.plan;
    const Copy& copy = plan.copies[0];
    if (copy.srcPitch == plan.hostRows.pitch) return;
    const SourceBox box = sourceOf(copy, plan.storage);
    const bool rejected = isRefusedFor(evidence, &Copy::srcPitch, CopyFault::SourcePitch);
    const bool stepsByPitch = box.rows > 1 || box.slices > 1 || copy.srcPos[1] != 0 || copy.srcPos[2] != 0;
    if (!rejected && (!stepsByPitch || box.pitch == plan.hostRows.pitch)) return;
    std::string_view effect =
        copyMovesBytes(evidence) ? "The copy steps from row to row by the pitch, so rows are taken from the wrong place"
                                 : "A copy steps from row to row by the pitch, so it would miss the rows";
    if (rejected) effect = "CUDA refuses the copy, because a row does not fit in that pitch";
    addPitchFinding(rejected, FieldId::UploadSrcPitch,
                    fmt::format("the copy's source pitch is {}, but the host's rows are {} apart. {}. {}",
                                copy.srcPitch, bytesText(plan.hostRows.pitch), effect,
                                pitchAdvice(plan, copy.srcPitch, "the source pitch", plan.hostRows.pitch)),
                    {fixBy(fmt::format("Set the source pitch to {}", plan.hostRows.pitch), evidence.scenario,
                           [](Scenario& s) { s.upload.srcPitch.reset(); })},
                    findings);
}

void checkSourceRows(const Evidence& evidence, Findings& findings) {
    const Plan& plan = evidence.plan;
    const Copy& copy = plan.copies[0];
    if (copy.srcRows == plan.hostRows.rows) return;
    const SourceBox box = sourceOf(copy, plan.storage);
    const bool rejected = isRefusedFor(evidence, &Copy::srcRows, CopyFault::SourceRows);
    const bool stepsBySlice = copy.extent[2] > 1 || copy.srcPos[2] != 0;
    if (!rejected && (!stepsBySlice || box.slicePitch == saturatingProduct({box.pitch, plan.hostRows.rows}))) return;
    std::string_view effect =
        copyMovesBytes(evidence)
            ? "The copy steps from slice to slice by ysize rows, so slices are taken from the wrong place"
            : "A copy steps from slice to slice by ysize rows, so it would miss the slices";
    if (rejected) effect = "CUDA refuses the copy, because a slice does not fit in ysize rows";
    addPitchFinding(
        rejected, FieldId::UploadSrcRows,
        fmt::format("the copy's srcPtr.ysize is {}, but the host's slices are {} apart. {}. Set ysize to {}",
                    copy.srcRows, counted(plan.hostRows.rows, "row"), effect, plan.hostRows.rows),
        {fixBy(fmt::format("Set ysize to {}", plan.hostRows.rows), evidence.scenario,
               [](Scenario& s) { s.upload.srcRows.reset(); })},
        findings);
}

void checkMemoryPitch(const Evidence& evidence, Findings& findings) {
    const Plan& plan = evidence.plan;
    const Copy& copy = plan.copies[0];
    if (copy.call != CopyCall::Memcpy2D || copy.dstPitch == plan.pitch) return;
    const bool rejected = isRefusedFor(evidence, &Copy::dstPitch, CopyFault::MemoryPitch);
    if (!rejected && plan.levels[0].size[1] == 1) return;
    const Fix forCopy = fixBy(fmt::format("Copy with a pitch of {}", plan.pitch), evidence.scenario,
                              [](Scenario& s) { s.upload.dstPitch.reset(); });
    const Fix forTexture =
        fixBy(fmt::format("Give the texture the pitch {}", copy.dstPitch), evidence.scenario, [&](Scenario& s) {
            s.resource.pitchInBytes = copy.dstPitch;
            s.upload.dstPitch.reset();
        });
    std::string_view effect = copyMovesBytes(evidence) && evidence.setup.hasTexture
                                  ? "So the texture looks for every row after the first in the wrong place"
                                  : "The texture would look for every row after the first in the wrong place";
    if (rejected) effect = "CUDA refuses the copy, because a row does not fit in its pitch";
    // The longer pitch is the allocation's, and the shorter is the one that forgot the padding.
    const bool copyKnowsPadding = copy.dstPitch > plan.pitch;
    addPitchFinding(rejected, FieldId::UploadDstPitch,
                    fmt::format("the copy is given a pitch of {} in device memory, but the texture has {}. {}. {}",
                                copy.dstPitch, plan.pitch, effect,
                                copyKnowsPadding
                                    ? "Give both the pitch that cudaMallocPitch returned"
                                    : pitchAdvice(plan, copy.dstPitch, "the destination pitch", plan.pitch)),
                    copyKnowsPadding ? std::vector{forTexture, forCopy} : std::vector{forCopy}, findings);
}

} // namespace

void checkCopyPitches(const Evidence& evidence, Findings& findings) {
    if (!copiesRows(evidence.plan.copies[0].call)) {
        checkFlatCopy(evidence, findings);
        return;
    }
    checkSourcePitch(evidence, findings);
    checkSourceRows(evidence, findings);
    checkMemoryPitch(evidence, findings);
}

} // namespace texelscope
