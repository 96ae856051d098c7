#pragma once

#include "labs/lab_info.hpp"

namespace texelscope {

lab::Table labSettings(const TableLab& table);
std::vector<SettingLine> tableSettingLines(const Scenario& scenario);
LabResult modelTable(const Scenario& scenario, const DeviceProfile& device);
Findings examineTable(const Scenario& scenario, const LabResult& result);

inline constexpr LabInfo tableLab{.id = Lab::Table,
                                  .kernelFile = "labs/table.cuh",
                                  .settingsType = "lab::Table",
                                  .settings = [](const Scenario& s) -> lab::Settings { return labSettings(s.table); },
                                  .settingLines = tableSettingLines,
                                  .model = modelTable,
                                  .examine = examineTable};

} // namespace texelscope
