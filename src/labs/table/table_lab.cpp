#include "labs/table/table_lab.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <fmt/format.h>
#include <magic_enum/magic_enum.hpp>
#include <utility>

namespace texelscope {

namespace {

int shortestLength(const TableLab& table) { return labSettings(table).lengthOf(table.rows * table.columns - 1); }
bool layersAreRuledOut(const TableLab& table) { return shortestLength(table) != table.length; }

/// An array is a copy, so only the other two ways hand the buffers' own addresses to the device.
bool passesHostPointers(const TableLab& table) {
    return table.memory == Memory::Host && table.method != TableMethod::Layered;
}

bool layersAreTooWide(const TableLab& table, const DeviceProfile& device) {
    return table.method == TableMethod::Layered && !layersAreRuledOut(table) &&
           std::cmp_greater(table.length, device.layered1D[0]);
}

std::vector<Fix> waysWithoutLayers(const Scenario& scenario) {
    return {fixBy("Use texture objects", scenario, [](Scenario& s) { s.table.method = TableMethod::Objects; }),
            fixBy("Use __ldg", scenario, [](Scenario& s) { s.table.method = TableMethod::Ldg; })};
}

Finding buffersOnHost(const Scenario& scenario) {
    const bool objects = scenario.table.method == TableMethod::Objects;
    return {
        FindingId::HostPointerOnDevice,
        Severity::Error,
        objects ? Verdict::Rejected : Verdict::Undefined,
        FieldId::TableMemory,
        fmt::format("{}. Allocate each buffer with cudaMalloc, and copy its values there",
                    objects ? "CUDA refused to create the texture objects. The buffers are in host memory, and a "
                              "texture can read only device memory"
                            : "the kernel reads from host addresses, which on most systems stops it with an illegal "
                              "address. The buffers are in host memory, and passing a pointer copies no values"),
        {fixBy("Copy the buffers to device memory", scenario, [](Scenario& s) { s.table.memory = Memory::Device; })}};
}

Finding unequalLayers(const Scenario& scenario) {
    const TableLab& table = scenario.table;
    const std::string why = fmt::format("Every layer has the same width, and the buffers have from {} to {} elements",
                                        shortestLength(table), table.length);
    if (table.method != TableMethod::Layered) {
        return {FindingId::LayersNeedEqualLength, Severity::Note, Verdict::AsTold, FieldId::TableEqualLengths,
                fmt::format("one layered texture could not stand in for this table. {}. To try layers, give the "
                            "buffers one length",
                            why)};
    }
    return {FindingId::LayersNeedEqualLength,
            Severity::Error,
            Verdict::AsTold,
            FieldId::TableMethod,
            fmt::format("the buffers cannot be the layers of one texture, so nothing was read. {}. Pad them to one "
                        "length, or read them with texture objects or __ldg",
                        why),
            waysWithoutLayers(scenario)};
}

Finding tooWideLayers(const Scenario& scenario) {
    return {FindingId::SizeOverLimit,
            Severity::Error,
            Verdict::Rejected,
            FieldId::TableMethod,
            fmt::format("CUDA refused to allocate the layered array. The buffers have {} elements, and a layer can be "
                        "at most {} wide. Read them with texture objects or __ldg, which take far longer buffers",
                        scenario.table.length, DeviceProfile().layered1D[0]),
            waysWithoutLayers(scenario)};
}

} // namespace

lab::Table labSettings(const TableLab& table) {
    return {.rows = table.rows,
            .columns = table.columns,
            .length = table.length,
            .equalLengths = table.equalLengths,
            .doubles = table.doubles,
            .method = static_cast<lab::Table::Method>(table.method),
            .runTimeIndex = table.index == TableIndex::RunTime,
            .hostBuffers = table.memory == Memory::Host};
}

std::vector<SettingLine> tableSettingLines(const Scenario& scenario) {
    const lab::Table settings = labSettings(scenario.table);
    return {settingLine(FieldId::TableRows, "rows", settings.rows),
            settingLine(FieldId::TableColumns, "columns", settings.columns),
            settingLine(FieldId::TableLength, "length", settings.length),
            settingLine(FieldId::TableEqualLengths, "equalLengths", settings.equalLengths),
            settingLine(FieldId::TableDoubles, "doubles", settings.doubles),
            settingLine(FieldId::TableMethod, "method",
                        fmt::format("lab::Table::Method::{}", magic_enum::enum_name(settings.method))),
            settingLine(FieldId::TableIndex, "runTimeIndex", settings.runTimeIndex),
            settingLine(FieldId::TableMemory, "hostBuffers", settings.hostBuffers)};
}

LabResult modelTable(const Scenario& scenario, const DeviceProfile& device) {
    const TableLab& table = scenario.table;
    if (std::cmp_greater(table.rows * table.length, limits::tableLabSums)) {
        refuse("table.length: {} rows of {} elements are more than this lab's limit of {} sums", table.rows,
               table.length, limits::tableLabSums);
    }
    if (layersAreTooWide(table, device)) return {.calls = {{"cudaMalloc3DArray", "", "cudaErrorInvalidValue"}}};
    LabResult result{.mayFault = passesHostPointers(table) && table.method == TableMethod::Ldg};
    if (passesHostPointers(table) && !result.mayFault)
        result.calls.push_back({"cudaCreateTextureObject", "", "cudaErrorInvalidValue"});
    if (passesHostPointers(table) || (table.method == TableMethod::Layered && layersAreRuledOut(table))) return result;
    const lab::Table settings = labSettings(table);
    for (int i = 0; i < table.rows; ++i) {
        for (int k = 0; k < table.length; ++k) {
            double sum = 0;
            for (int buffer = i * table.columns; buffer < (i + 1) * table.columns; ++buffer) {
                const double value = k < settings.lengthOf(buffer) ? settings.valueOf(buffer, k) : 0;
                sum += table.doubles ? value : static_cast<float>(value);
            }
            result.values.push_back(sum);
        }
    }
    return result;
}

Findings examineTable(const Scenario& scenario, const LabResult& /*result*/) {
    const TableLab& table = scenario.table;
    Findings findings;
    if (passesHostPointers(table)) findings.push_back(buffersOnHost(scenario));
    if (layersAreRuledOut(table)) findings.push_back(unequalLayers(scenario));
    if (layersAreTooWide(table, {})) findings.push_back(tooWideLayers(scenario));
    return findings;
}

} // namespace texelscope
