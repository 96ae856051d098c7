#include "labs/pitched/pitched_lab.hpp"

#include <fmt/format.h>
#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

std::size_t elementBytesOf(const PitchedLab& pitched) {
    return static_cast<std::size_t>(labSettings(pitched).elementBytes);
}
std::size_t rowBytesOf(const PitchedLab& pitched) {
    return static_cast<std::size_t>(pitched.width) * elementBytesOf(pitched);
}

} // namespace

lab::Pitched labSettings(const PitchedLab& pitched) {
    constexpr std::array elementBytes{4, 8, 16};
    return {.elementBytes = elementBytes.at(static_cast<std::size_t>(pitched.element)),
            .width = pitched.width,
            .height = pitched.height,
            .rowPointers = pitched.host == HostLayout::RowPointers,
            .indexing = static_cast<lab::Pitched::Indexing>(pitched.indexing)};
}

std::vector<SettingLine> pitchedSettingLines(const Scenario& scenario) {
    const lab::Pitched settings = labSettings(scenario.pitched);
    return {settingLine(FieldId::PitchedElement, "elementBytes", settings.elementBytes),
            settingLine(FieldId::PitchedWidth, "width", settings.width),
            settingLine(FieldId::PitchedHeight, "height", settings.height),
            settingLine(FieldId::PitchedHost, "rowPointers", settings.rowPointers),
            settingLine(FieldId::PitchedIndexing, "indexing",
                        fmt::format("lab::Pitched::Indexing::{}", magic_enum::enum_name(settings.indexing)))};
}

std::size_t pitchedReadOffset(const PitchedLab& pitched, std::size_t pitch, std::size_t i, std::size_t j) {
    if (pitched.indexing == Indexing::DoubleSubscript) return i * sizeof(void*);
    return i * (pitched.indexing == Indexing::Pitch ? pitch : rowBytesOf(pitched)) + j * elementBytesOf(pitched);
}

LabResult modelPitched(const Scenario& scenario, const DeviceProfile& device) {
    const PitchedLab& pitched = scenario.pitched;
    LabResult result{.mayFault = pitched.indexing == Indexing::DoubleSubscript,
                     .pitch = roundUp(rowBytesOf(pitched), device.allocationPitch),
                     .roundTripMatches = true};
    for (std::size_t i = 0; i < static_cast<std::size_t>(pitched.height) && !result.mayFault; ++i) {
        for (std::size_t j = 0; j < static_cast<std::size_t>(pitched.width); ++j) {
            const std::size_t offset = pitchedReadOffset(pitched, result.pitch, i, j);
            const bool defined = pitched.host == HostLayout::Contiguous && offset % result.pitch < rowBytesOf(pitched);
            const double value =
                lab::Pitched::valueOf(static_cast<int>(offset / result.pitch),
                                      static_cast<int>(offset % result.pitch / elementBytesOf(pitched)));
            result.values.push_back(defined ? value : 0);
            if (pitched.element == Element::Complex) result.values.push_back(defined ? -value : 0);
            result.defined.resize(result.values.size(), defined);
        }
    }
    return result;
}

Findings examinePitched(const Scenario& scenario, const LabResult& result) {
    const PitchedLab& pitched = scenario.pitched;
    const std::size_t rowBytes = rowBytesOf(pitched);
    const Fix byPitch =
        fixBy("Index by base + i * pitch", scenario, [](Scenario& s) { s.pitched.indexing = Indexing::Pitch; });
    Findings findings;
    if (pitched.host == HostLayout::RowPointers) {
        findings.push_back({FindingId::HostPointerOnDevice,
                            Severity::Error,
                            Verdict::Silent,
                            FieldId::PitchedHost,
                            fmt::format("cudaMemcpy2D copies bytes and follows no pointer. What reaches the device is "
                                        "{} host addresses and whatever lay behind them, not the {} elements. "
                                        "A round trip looks right only because the same addresses come back",
                                        pitched.height, pitched.width * pitched.height),
                            {fixBy("Hold the matrix in one block", scenario,
                                   [](Scenario& s) { s.pitched.host = HostLayout::Contiguous; })}});
    }
    if (pitched.indexing == Indexing::DoubleSubscript) {
        findings.push_back({FindingId::PointerTypeMismatch,
                            Severity::Error,
                            Verdict::Silent,
                            FieldId::PitchedIndexing,
                            "a[i][j] takes the 8 bytes at a[i] as a device address, but pitched memory holds rows, not "
                            "pointers to them. "
                            "The kernel dies of a bad address, and an output that it never wrote prints as zeros",
                            {byPitch}});
    }
    if (pitched.indexing == Indexing::Width && pitched.height > 1 && result.pitch != rowBytes) {
        findings.push_back({FindingId::PitchIgnored,
                            Severity::Error,
                            Verdict::AsTold,
                            FieldId::PitchedIndexing,
                            fmt::format("i * width + j looks for row 1 at byte {}, but the pitch puts it at byte {}. "
                                        "The {} bytes between are padding",
                                        rowBytes, result.pitch, result.pitch - rowBytes),
                            {byPitch}});
    } else if (pitched.indexing == Indexing::Width) {
        findings.push_back(
            {FindingId::WorksByLuck, Severity::Note, Verdict::AsTold, FieldId::PitchedIndexing,
             pitched.height == 1
                 ? "i * width + j works only because there is one row"
                 : fmt::format("i * width + j works only because a row's {} bytes happen to equal the pitch",
                               rowBytes)});
    }
    return findings;
}

} // namespace texelscope
