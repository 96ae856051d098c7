#include "labs/table/table_lab.hpp"

#include <fmt/format.h>
#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

int shortestLength(const TableLab& table) { return labSettings(table).lengthOf(table.rows * table.columns - 1); }
bool layersAreRuledOut(const TableLab& table) { return shortestLength(table) != table.length; }

/// An array is a copy, so only the other two ways hand the buffers' own addresses to the device.
bool passesHostPointers(const TableLab& table) {
    return table.memory == Memory::Host && table.method != TableMethod::Layered;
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

LabResult modelTable(const Scenario& scenario, const DeviceProfile& /*device*/) {
    const TableLab& table = scenario.table;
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
    if (passesHostPointers(table)) {
        findings.push_back(
            {FindingId::HostPointerOnDevice,
             Severity::Error,
             table.method == TableMethod::Objects ? Verdict::Rejected : Verdict::Silent,
             FieldId::TableMemory,
             fmt::format(
                 "the {} buffers are in host memory, and their addresses are handed to the device as they are. {}",
                 table.rows * table.columns,
                 table.method == TableMethod::Objects
                     ? "A texture object needs device memory"
                     : "On most systems the kernel's first read is an illegal address"),
             {fixBy("Copy the buffers to device memory", scenario,
                    [](Scenario& s) { s.table.memory = Memory::Device; })}});
    }
    if (layersAreRuledOut(table)) {
        Finding finding{FindingId::LayersNeedEqualLength, Severity::Note, Verdict::AsTold, FieldId::TableEqualLengths,
                        fmt::format("the buffers have from {} to {} elements, but every layer has the array's one "
                                    "width, so they cannot be layers without padding",
                                    shortestLength(table), table.length)};
        if (table.method == TableMethod::Layered) {
            finding.severity = Severity::Error;
            finding.field = FieldId::TableMethod;
            finding.fixes = {
                fixBy("Use texture objects", scenario, [](Scenario& s) { s.table.method = TableMethod::Objects; }),
                fixBy("Use __ldg", scenario, [](Scenario& s) { s.table.method = TableMethod::Ldg; })};
        }
        findings.push_back(std::move(finding));
    }
    return findings;
}

} // namespace texelscope
