#include "labs/pitched/pitched_lab.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <fmt/format.h>
#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

/// What an element is made of, and how many of them.
std::pair<lab::Pitched::Part, int> partsOf(const PitchedLab& pitched) {
    using enum lab::Pitched::Part;
    constexpr int floatBytes = sizeof(float);
    switch (pitched.element) {
    case Element::Float: return {Float, 1};
    case Element::Double: return {Double, 1};
    case Element::Complex: return {Double, 2};
    case Element::Byte: return {Byte, 1};
    case Element::Uchar3: return {Byte, 3};
    case Element::Uchar4: return {Byte, 4};
    case Element::Ushort: return {Ushort, 1};
    case Element::Int: return {Int, 1};
    case Element::Float2: return {Float, 2};
    case Element::Float3: return {Float, 3};
    case Element::Float4: return {Float, 4};
    case Element::Record: break;
    }
    if (pitched.recordBytes % floatBytes == 0) return {Float, pitched.recordBytes / floatBytes};
    return {Byte, pitched.recordBytes};
}

Fix indexedByPitch(const Scenario& scenario) {
    return fixBy("Index by base + i * pitch", scenario, [](Scenario& s) { s.pitched.indexing = Indexing::Pitch; });
}

Finding copiedRowPointers(const Scenario& scenario) {
    return {
        FindingId::HostPointerOnDevice,
        Severity::Error,
        Verdict::Silent,
        FieldId::PitchedHost,
        "the matrix's values never reach the device. cudaMemcpy2D copies bytes and follows no pointer, so it copied "
        "from the array of row pointers, and not from the rows. Copying back looks right only because the same "
        "pointers return. Keep the whole matrix in one block of host memory, and copy that",
        {fixBy("Hold the matrix in one block", scenario,
               [](Scenario& s) { s.pitched.host = HostLayout::Contiguous; })}};
}

Finding rowsTakenForPointers(const Scenario& scenario) {
    return {FindingId::PointerTypeMismatch,
            Severity::Error,
            Verdict::Undefined,
            FieldId::PitchedIndexing,
            "the kernel reads from an address that is not the matrix's, which on a GPU usually stops it before it "
            "writes anything. a[i][j] takes the 8 bytes at a[i] for the address of row i, but pitched memory holds the "
            "rows themselves. Find row i with (T*)((char*)base + i * pitch), and index that with j",
            {indexedByPitch(scenario)}};
}

Finding indexedByWidth(const Scenario& scenario, std::size_t pitch) {
    const std::size_t rowBytes = labSettings(scenario.pitched).rowBytes();
    if (scenario.pitched.height > 1 && pitch != rowBytes) {
        return {
            FindingId::PitchIgnored,
            Severity::Error,
            Verdict::AsTold,
            FieldId::PitchedIndexing,
            fmt::format("the kernel reads every row but the first from the wrong place. i * width + j looks for row "
                        "1 at byte {}, but cudaMallocPitch pads each row, so row 1 starts at byte {}, which is the "
                        "pitch. Find row i with (T*)((char*)base + i * pitch), and index that with j",
                        rowBytes, pitch),
            {indexedByPitch(scenario)}};
    }
    const std::string luck = scenario.pitched.height == 1
                                 ? "There is only one row, so no padding lies in the way"
                                 : fmt::format("A row's {} bytes happen to need no padding on this card", rowBytes);
    return {FindingId::WorksByLuck, Severity::Note, Verdict::AsTold, FieldId::PitchedIndexing,
            fmt::format("i * width + j reads the right places, but only by luck. {}. To be right at every size, find "
                        "row i with (T*)((char*)base + i * pitch)",
                        luck)};
}

} // namespace

lab::Pitched labSettings(const PitchedLab& pitched) {
    const auto [part, parts] = partsOf(pitched);
    return {.part = part,
            .parts = parts,
            .width = pitched.width,
            .height = pitched.height,
            .rowPointers = pitched.host == HostLayout::RowPointers,
            .indexing = static_cast<lab::Pitched::Indexing>(pitched.indexing)};
}

std::vector<SettingLine> pitchedSettingLines(const Scenario& scenario) {
    const lab::Pitched settings = labSettings(scenario.pitched);
    return {
        settingLine(FieldId::PitchedElement, "part",
                    fmt::format("lab::Pitched::Part::{}", magic_enum::enum_name(settings.part))),
        settingLine(scenario.pitched.element == Element::Record ? FieldId::PitchedRecordBytes : FieldId::PitchedElement,
                    "parts", settings.parts),
        settingLine(FieldId::PitchedWidth, "width", settings.width),
        settingLine(FieldId::PitchedHeight, "height", settings.height),
        settingLine(FieldId::PitchedHost, "rowPointers", settings.rowPointers),
        settingLine(FieldId::PitchedIndexing, "indexing",
                    fmt::format("lab::Pitched::Indexing::{}", magic_enum::enum_name(settings.indexing)))};
}

std::size_t pitchedReadOffset(const lab::Pitched& settings, std::size_t pitch, std::size_t i, std::size_t j) {
    using enum lab::Pitched::Indexing;
    if (settings.indexing == DoubleSubscript) return i * sizeof(void*);
    return i * (settings.indexing == Pitch ? pitch : settings.rowBytes()) + j * settings.elementBytes();
}

LabResult modelPitched(const Scenario& scenario, const DeviceProfile& device) {
    const lab::Pitched settings = labSettings(scenario.pitched);
    const std::size_t rowBytes = settings.rowBytes();
    const std::size_t partBytes = settings.partBytes();
    const std::size_t pitch = roundUp(rowBytes, device.allocationPitch);
    if (rowBytes > limits::pitchedLabRowBytes) {
        refuse("pitched.width: a row of {} bytes is more than this lab's limit of {} MiB", rowBytes,
               limits::pitchedLabRowBytes / limits::mebibyte);
    }
    if (pitch * static_cast<std::size_t>(settings.height) > limits::pitchedLabBytes) {
        refuse("pitched.height: {} rows with a pitch of {} bytes are more than this lab's limit of {} MiB",
               settings.height, pitch, limits::pitchedLabBytes / limits::mebibyte);
    }
    LabResult result{
        .mayFault = scenario.pitched.indexing == Indexing::DoubleSubscript, .pitch = pitch, .roundTripMatches = true};
    for (std::size_t i = 0; i < settings.listedRows() && !result.mayFault; ++i) {
        // Part by part, since a misplaced read can straddle two elements, or an element and the padding.
        const std::size_t first = pitchedReadOffset(settings, pitch, i, 0);
        for (std::size_t offset = first; offset < first + rowBytes; offset += partBytes) {
            const bool defined = !settings.rowPointers && offset % pitch < rowBytes;
            const auto row = static_cast<int>(offset / pitch);
            const auto inRow = static_cast<int>(offset % pitch / partBytes);
            result.values.push_back(defined ? settings.valueOf(row, inRow / settings.parts, inRow % settings.parts)
                                            : 0);
            result.defined.push_back(defined);
        }
    }
    return result;
}

Findings examinePitched(const Scenario& scenario, const LabResult& result) {
    const PitchedLab& pitched = scenario.pitched;
    Findings findings;
    if (pitched.host == HostLayout::RowPointers) findings.push_back(copiedRowPointers(scenario));
    if (pitched.indexing == Indexing::DoubleSubscript) findings.push_back(rowsTakenForPointers(scenario));
    // There is no pitch where the allocation failed.
    if (pitched.indexing == Indexing::Width && result.pitch != 0)
        findings.push_back(indexedByWidth(scenario, result.pitch));
    return findings;
}

} // namespace texelscope
