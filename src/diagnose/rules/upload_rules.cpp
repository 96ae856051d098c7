#include "diagnose/rules/rules.hpp"

namespace texelscope {

namespace {

std::string triple(const Extent& e) { return fmt::format("({}, {}, {})", e[0], e[1], e[2]); }

std::vector<Fix> extentFixes(const Scenario& scenario) {
    const Fix inPlace = fixBy("Copy each texel to its own place", scenario, [](Scenario& s) {
        s.upload = {.method = s.upload.method, .srcPitch = s.upload.srcPitch};
    });
    const Fix whole = fixBy("Copy everything with one cudaMemcpy3D", scenario, [](Scenario& s) { s.upload = {}; });
    return scenario.upload.method == CopyMethod::PerSlice ? std::vector{inPlace, whole} : std::vector{whole};
}

void checkExtent(const Evidence& evidence, Findings& findings) {
    const Plan& plan = evidence.plan;
    const Upload& upload = evidence.scenario.upload;
    const Extent size = plan.levels[0].size;
    const auto add = [&](Verdict verdict, FieldId field, std::string message) {
        findings.push_back({FindingId::CopyExtentMismatch, Severity::Error, verdict, field, std::move(message),
                            extentFixes(evidence.scenario)});
    };
    const FieldId movedField = upload.dstPos != Extent{} ? FieldId::UploadDstPos : FieldId::UploadDstStep;
    std::vector<bool> filled(size[2]);
    for (const ArrayCopy& copy : plan.copies) {
        if (copy.level != 0) break;
        const CopyFault fault = copyFault(plan, copy);
        if (fault == CopyFault::LegacyTooLarge) {
            add(Verdict::Rejected, FieldId::UploadMethod,
                fmt::format("cudaMemcpyToArray knows only one slice, of {} bytes, and is given all {} slices",
                            plan.storage.bytes({size[0], size[1], 1}), size[2]));
            return;
        }
        if (fault == CopyFault::OutsideArray) {
            const bool inBytes = copy.extent[0] == plan.storage.rowBytes(size[0]) && plan.storage.blockBytes > 1;
            add(Verdict::Rejected, upload.extent ? FieldId::UploadExtent : movedField,
                fmt::format("a copy of extent {} to {} does not fit the array's {}{}", triple(copy.extent),
                            triple(copy.dstPos), triple(size),
                            inBytes ? ": the width is in bytes, but an array counts it in texels" : ""));
            return;
        }
        if (copy.legacyBytes) return;
        if (copy.extent[0] != size[0] || copy.extent[1] != size[1]) continue;
        for (std::size_t z = 0; z < copy.extent[2]; ++z) filled[copy.dstPos[2] + z] = true;
    }
    const auto complete = static_cast<std::size_t>(std::count(filled.begin(), filled.end(), true));
    if (complete == size[2]) return;
    const Extent extent = plan.copies[0].extent;
    const bool copiesNothing = std::ranges::find(extent, 0U) != extent.end();
    add(Verdict::Silent, upload.extent ? FieldId::UploadExtent : movedField,
        fmt::format("{} The texels left out are undefined in a real program, and 0 here",
                    copiesNothing
                        ? fmt::format("an extent of {} has a 0 in it, so the copy succeeds and moves nothing; an "
                                      "unused side is 1 here, not 0.",
                                      triple(extent))
                        : fmt::format("copies of extent {} completely fill {} of the array's {} slices of {} x {}.",
                                      triple(extent), complete, size[2], size[0], size[1])));
}

} // namespace

void checkUpload(const Evidence& evidence, Findings& findings) {
    const Plan& plan = evidence.plan;
    if (plan.fillsEverything || !shapeSuitsFlags(evidence.scenario) ||
        !withinSizeLimit(evidence.scenario, evidence.device))
        return;
    checkExtent(evidence, findings);

    const ArrayCopy& copy = plan.copies[0];
    const std::size_t width = plan.levels[0].size[0];
    const std::size_t rowBytes = plan.storage.rowBytes(width);
    const bool rejected = copyFault(plan, copy) == CopyFault::PitchTooSmall;
    if (copy.legacyBytes || copy.srcPitch == rowBytes || (!rejected && copy.extent[1] <= 1 && copy.extent[2] <= 1))
        return;
    findings.push_back(
        {FindingId::CopyPitchMismatch,
         Severity::Error,
         copy.srcPitch < rowBytes ? Verdict::Rejected : Verdict::Silent,
         FieldId::UploadSrcPitch,
         fmt::format("the source pitch is {}, but the host's rows are {} bytes apart{}", copy.srcPitch, rowBytes,
                     copy.srcPitch == width ? ": it counts texels where bytes are wanted"
                                            : ", so every row after the first is taken from the wrong place"),
         {fixBy(
             fmt::format("Set the source pitch to {}", rowBytes), evidence.scenario,
             [](Scenario& s) { s.upload.srcPitch.reset(); })}});
}

} // namespace texelscope
