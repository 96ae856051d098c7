#include "base/text.hpp"
#include "diagnose/rules/copy_facts.hpp"
#include "diagnose/rules/rules.hpp"

namespace texelscope {
namespace {

std::string triple(const Extent& e) { return fmt::format("({}, {}, {})", e[0], e[1], e[2]); }

std::string rowsOfBytes(std::size_t rows, std::size_t bytes) {
    return fmt::format("{} of {}", counted(rows, "row"), bytesText(bytes));
}

/// What to do, as the label of a fix and as the last sentence of a message.
std::string inPlaceLabel(const Scenario& scenario) {
    const Copy right = rightCopy(scenario, {});
    if (right.call == CopyCall::Memcpy3D || scenario.upload.dstPos != Extent{})
        return "Copy each texel to its own place";
    if (!copiesRows(right.call)) return fmt::format("Copy all {}", bytesText(right.extent[0]));
    return fmt::format("Copy {}", rowsOfBytes(right.extent[1], right.extent[0]));
}

std::vector<Fix> extentFixes(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    const Fix inPlace = fixBy(inPlaceLabel(scenario), scenario, [](Scenario& s) {
        s.upload.extent.reset();
        s.upload.dstPos = {};
        s.upload.dstStep = 1;
    });
    if (!isArray(scenario.resource)) return {inPlace};
    Fix whole = withUsualCopy("Copy everything with one cudaMemcpy3D", scenario);
    whole.followUp = fmt::format("Give it the extent {}, which counts texels.", triple(heldSize(scenario)));
    const CopyMethod method = scenario.upload.method;
    return method == CopyMethod::PerSlice || method == CopyMethod::Rows ? std::vector{inPlace, whole}
                                                                        : std::vector{whole};
}

std::string extentAdvice(const Evidence& evidence) {
    const Copy right = rightCopy(evidence.scenario, evidence.device);
    const bool hasSlices = evidence.plan.levels[0].size[2] > 1;
    if (right.call != CopyCall::Memcpy3D) {
        if (hasSlices) return "Use cudaMemcpy3D, which can fill every slice";
        const std::string all =
            copiesRows(right.call) ? rowsOfBytes(right.extent[1], right.extent[0]) : bytesText(right.extent[0]);
        return fmt::format("Copy {}, with no offset in the destination", all);
    }
    if (hasSlices && evidence.scenario.upload.method == CopyMethod::PerSlice)
        return fmt::format("Give each copy the extent {}, and copy slice i to (0, 0, i)", triple(right.extent));
    return fmt::format("Copy the extent {} to (0, 0, 0)", triple(right.extent));
}

/// The key that made the copy differ from a right one.
FieldId extentField(const Evidence& evidence) {
    const Upload& upload = evidence.scenario.upload;
    const Copy& copy = evidence.plan.copies[0];
    if (copy.call == CopyCall::MemcpyToArray) return FieldId::UploadMethod;
    if (copy.extent != rightCopy(evidence.scenario, evidence.device).extent) return FieldId::UploadExtent;
    if (copy.dstPos != Extent{}) return FieldId::UploadDstPos;
    return upload.method == CopyMethod::PerSlice ? FieldId::UploadDstStep : FieldId::UploadMethod;
}

void addExtentFinding(const Evidence& evidence, Verdict verdict, std::string_view whatAndWhy, Findings& findings) {
    findings.push_back({FindingId::CopyExtentMismatch, Severity::Error, verdict, extentField(evidence),
                        fmt::format("{}. {}", whatAndWhy, extentAdvice(evidence)), extentFixes(evidence)});
}

std::string whyNoRoom(const Plan& plan, const Copy& copy) {
    const Extent size = plan.levels[0].size;
    const std::size_t rowBytes = plan.storage.rowBytes(size[0]);
    if (copy.call == CopyCall::MemcpyToArray)
        return fmt::format("cudaMemcpyToArray refuses the copy, because it is given the bytes of all {} slices. This "
                           "call can fill only one slice, of {}",
                           size[2], bytesText(plan.storage.bytes({size[0], size[1], 1})));
    if (copy.call == CopyCall::Memcpy3D) {
        const bool inBytes = copy.extent[0] == rowBytes && rowBytes > size[0];
        return fmt::format("cudaMemcpy3D refuses a copy that does not fit the array. The extent is {} and goes to {}, "
                           "but the array's size is {}{}",
                           triple(copy.extent), triple(copy.dstPos), triple(size),
                           inBytes ? ". The width seems to be in bytes, but a copy to an array counts texels" : "");
    }
    if (copy.call == CopyCall::Memcpy)
        return fmt::format("cudaMemcpy refuses a copy that does not fit the memory. It is told to put {} at offset {}, "
                           "but the memory has {}",
                           bytesText(copy.extent[0]), Plan::memoryOffset(copy),
                           bytesText(plan.allocatedBytes - plan.offset));
    return fmt::format("{} refuses a copy that does not fit. It is told to put {} at byte {} of row {}, but the "
                       "texture has {}{}",
                       nameOf(copy.call), rowsOfBytes(copy.extent[1], copy.extent[0]), copy.dstPos[0], copy.dstPos[1],
                       rowsOfBytes(plan.storage.rows(size[1]), rowBytes),
                       plan.storage.blockSide > 1 ? ". This call counts rows of blocks, each four texels high" : "");
}

std::string whyRefused(const Plan& plan, const Copy& copy) {
    switch (copyFault(plan, copy)) {
    case CopyFault::NoRoom: return whyNoRoom(plan, copy);
    case CopyFault::SplitsBlocks:
        return fmt::format("{} refuses a copy that would split a compressed block. The width and the x offset must be "
                           "multiples of a block's {} bytes, but they are {} and {}",
                           nameOf(copy.call), plan.storage.blockBytes, copy.extent[0], copy.dstPos[0]);
    case CopyFault::SourcePitch:
    case CopyFault::MemoryPitch: {
        // A pitch is at fault itself unless it is the true one and holds a whole row.
        const bool ofSource = copyFault(plan, copy) == CopyFault::SourcePitch;
        const std::size_t pitch = ofSource ? copy.srcPitch : copy.dstPitch;
        if (copy.call == CopyCall::Memcpy3D || pitch != (ofSource ? plan.hostRows.pitch : plan.pitch) ||
            pitch < plan.storage.rowBytes(plan.levels[0].size[0]))
            return {};
        return fmt::format("{} refuses the copy, because its width of {} bytes is more than the {} pitch of {}. A row "
                           "cannot be longer than the distance from one row to the next",
                           nameOf(copy.call), copy.extent[0], ofSource ? "source" : "destination", pitch);
    }
    default: return {};
    }
}

void checkFit(const Evidence& evidence, Findings& findings) {
    for (const Copy& copy : evidence.plan.copies) {
        const std::string why = whyRefused(evidence.plan, copy);
        if (why.empty()) continue;
        addExtentFinding(evidence, Verdict::Rejected, why, findings);
        return;
    }
}

/// These say what the call is told, which holds even if it is refused for another reason.
std::string whatIsLeftOut(const Evidence& evidence, std::size_t completeSlices) {
    const Plan& plan = evidence.plan;
    const Copy& copy = plan.copies[0];
    const Extent size = plan.levels[0].size;
    const bool isBox = copy.call == CopyCall::Memcpy3D;
    if (sourceOf(copy, plan.storage).empty()) {
        if (!isBox) return fmt::format("{} is told to copy no bytes, which is no error to CUDA", nameOf(copy.call));
        return fmt::format(
            "the extent {} has a 0 in it, so the copy moves nothing, which is no error to CUDA. In a copy, "
            "an unused side is 1, though it is 0 when the array is made",
            triple(copy.extent));
    }
    if (isBox && plan.storage.blockSide > 1 && copy.extent[0] != size[0] &&
        copy.extent[0] == divideUp(size[0], plan.storage.blockSide))
        return fmt::format("the extent {} covers only a part of the array's {} x {} texels. It seems to count "
                           "compressed blocks, but cudaMemcpy3D counts texels",
                           triple(copy.extent), size[0], size[1]);
    if (isBox && size[2] == 1)
        return fmt::format("the copy covers only a part of the array: its extent is {}, but the array's size is {}",
                           triple(copy.extent), triple(size));
    if (isBox)
        return fmt::format("copying with the extent {} covers only {} of the array's {} slices in full, each of {} x "
                           "{} texels",
                           triple(copy.extent), completeSlices, size[2], size[0], size[1]);
    if (completeSlices > 0)
        return fmt::format("{} reaches only the first of the array's {} slices, since it knows nothing of depth",
                           nameOf(copy.call), size[2]);
    const Extent right = rightCopy(evidence.scenario, evidence.device).extent;
    const std::size_t texels = copiesRows(copy.call) ? size[0] : texelCount(heldSize(evidence.scenario));
    const std::string_view units = copy.extent[0] == texels && right[0] != texels
                                       ? ". It looks as if the size counts elements where bytes are wanted"
                                       : "";
    if (!copiesRows(copy.call))
        return fmt::format("cudaMemcpy is told to put {} at offset {}, but the data has {} and belongs at offset 0{}",
                           bytesText(copy.extent[0]), Plan::memoryOffset(copy), bytesText(right[0]), units);
    return fmt::format("{} is told to put {} at byte {} of row {}, but the data has {}{}", nameOf(copy.call),
                       rowsOfBytes(copy.extent[1], copy.extent[0]), copy.dstPos[0], copy.dstPos[1],
                       rowsOfBytes(right[1], right[0]), units);
}

/// Updating one rectangle is sound, while every fetch stays inside it.
bool fetchesStayInCopy(const Evidence& evidence) {
    const Plan& plan = evidence.plan;
    const Copy& copy = plan.copies[0];
    const Sampler* sampler = evidence.sampler();
    // A part that starts at the corner is more likely a size in the wrong unit.
    if (sampler == nullptr || !evidence.userChoseRange() || plan.copies.size() > 1 || !copiesRows(copy.call) ||
        copy.dstPos == Extent{} || info(evidence.scenario.fetch.function).readsSurface())
        return false;
    const SourceBox box = sourceOf(copy, plan.storage);
    const Extent start = landingOf(copy, plan.storage);
    const auto isCopied = [&](const Tap& tap) {
        if (!tap.used || tap.isBorder()) return true;
        const std::size_t x = static_cast<std::size_t>(tap.texel[0]) / plan.storage.blockSide * plan.storage.blockBytes;
        const std::size_t y = static_cast<std::size_t>(tap.texel[1]) / plan.storage.blockSide;
        const auto z = static_cast<std::size_t>(tap.texel[2]);
        return x >= start[0] && x + plan.storage.blockBytes <= start[0] + box.rowBytes && y >= start[1] &&
               y < start[1] + box.rows && z >= start[2] && z < start[2] + box.slices;
    };
    return start[0] % plan.storage.blockBytes == 0 && std::ranges::all_of(evidence.picks(), [&](std::size_t i) {
               const Footprint footprint = sampler->footprint(evidence.coordinates.at(i));
               return std::ranges::all_of(footprint.allTaps(), isCopied);
           });
}

void checkCoverage(const Evidence& evidence, Findings& findings) {
    if (findFinding(findings, FindingId::CopyExtentMismatch) != nullptr) return;
    const Plan& plan = evidence.plan;
    const SourceBox right = sourceOf(rightCopy(evidence.scenario, evidence.device), plan.storage);
    std::vector<bool> filled(plan.levels[0].size[2]);
    for (const Copy& copy : plan.copies) {
        if (copy.level != 0) break;
        const SourceBox box = sourceOf(copy, plan.storage);
        const auto [x, y, z] = landingOf(copy, plan.storage);
        if (x != 0 || y != 0 || box.rowBytes < right.rowBytes || box.rows < right.rows) continue;
        for (std::size_t slice = 0; slice < box.slices; ++slice) filled[z + slice] = true;
    }
    const auto complete = static_cast<std::size_t>(std::count(filled.begin(), filled.end(), true));
    if (complete == filled.size() || fetchesStayInCopy(evidence)) return;
    addExtentFinding(evidence, Verdict::Silent,
                     whatIsLeftOut(evidence, complete) +
                         ". Texels that nothing fills are undefined in a real program, and 0 here",
                     findings);
}

std::string_view unitOfSourceX(const Plan& plan, const Copy& copy, const Copy& right) {
    const std::size_t bytes = plan.storage.blockBytes;
    if (copy.srcPos[0] == right.srcPos[0]) return "";
    if (copy.call == CopyCall::Memcpy3D)
        return copy.srcPos[0] == right.srcPos[0] * bytes ? ". In a copy to an array, x counts texels, not bytes" : "";
    return copy.srcPos[0] * bytes == right.srcPos[0] ? ". For this call, x counts bytes, not texels" : "";
}

void checkSourcePosition(const Evidence& evidence, Findings& findings) {
    const Plan& plan = evidence.plan;
    const Copy& copy = plan.copies[0];
    const Copy right = rightCopy(evidence.scenario, evidence.device);
    if (copy.srcPos == right.srcPos) return;
    Copy onlyThis = right;
    onlyThis.srcPos = copy.srcPos;
    const CopyFault alone = copyFault(plan, onlyThis);
    const bool rejected =
        copyFault(plan, copy) != CopyFault::None && (alone == CopyFault::SourcePitch || alone == CopyFault::SourceRows);
    std::string_view effect =
        copyMovesBytes(evidence) ? "So the copy takes the wrong bytes" : "A copy from there would take the wrong bytes";
    if (rejected) effect = "From there the data would run past the end of a host row or slice, which CUDA refuses";
    findings.push_back(
        {FindingId::CopyExtentMismatch,
         Severity::Error,
         rejected ? Verdict::Rejected : Verdict::Silent,
         FieldId::UploadSrcPos,
         fmt::format("the copy is told to start at {0} in the host buffer, but the data starts at "
                     "{1}{2}. {3}. Set srcPos to {1}",
                     triple(copy.srcPos), triple(right.srcPos), unitOfSourceX(plan, copy, right), effect),
         {fixBy(fmt::format("Start the copy at {}", triple(right.srcPos)), evidence.scenario,
                [](Scenario& s) { s.upload.srcPos.reset(); })}});
}

/// Wrong numbers can get a copy accepted together, so that mending one alone would have it refused.
void keepAccepted(const Evidence& evidence, Fix& fix) {
    const Plan after = planFor(fix.result, evidence.device);
    if (!copySucceeds(evidence) || copyFault(after, after.copies[0]) == CopyFault::None) return;
    const CopyMethod method = fix.result.upload.method;
    fix = withUsualCopy(fix.label + ", and mend the copy's other numbers with it", fix.result);
    fix.result.upload.method = method;
}

void checkCopy(const Evidence& evidence, Findings& findings) {
    if (evidence.scenario.upload == Upload{} || !shapeSuitsFlags(evidence.scenario) ||
        !withinSizeLimit(evidence.scenario, evidence.device))
        return;
    checkFit(evidence, findings);
    checkCoverage(evidence, findings);
    checkSourcePosition(evidence, findings);
    checkCopyPitches(evidence, findings);
}

} // namespace

void checkUpload(const Evidence& evidence, Findings& findings) {
    const std::size_t first = findings.size();
    checkCopy(evidence, findings);
    for (Finding& finding : std::span(findings).subspan(first)) {
        for (Fix& fix : finding.fixes) keepAccepted(evidence, fix);
    }
}

} // namespace texelscope
