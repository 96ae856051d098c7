#pragma once

#include "diagnose/finding.hpp"
#include "lab.hpp"
#include "outcome/lab_result.hpp"
#include "scenario/plan/device_profile.hpp"

#include <fmt/format.h>

namespace texelscope {

/// A line of an exported program, and the field that it comes from.
struct SettingLine {
    FieldId field;
    std::string text;
};

/// All that the engine and the exporter know of a lab. Each lab's folder defines one, and labs.cpp lists them.
struct LabInfo {
    Lab id;
    std::string_view kernelFile; ///< in kernels/labs; the GPU runs it, and an export is its text
    std::string_view settingsType;
    lab::Settings (*settings)(const Scenario&);
    /// The same settings as assignments to a variable called `settings`.
    std::vector<SettingLine> (*settingLines)(const Scenario&);
    LabResult (*model)(const Scenario&, const DeviceProfile&);
    /// Its fixes are only candidates.
    Findings (*examine)(const Scenario&, const LabResult&);
    /// Where the scenario's mistake stops the build, source that shows it. Otherwise empty.
    std::string (*brokenSource)(const Scenario&) = [](const Scenario&) { return std::string(); };
};

template <class T> SettingLine settingLine(FieldId field, std::string_view member, const T& value) {
    return {field, fmt::format("    settings.{} = {};", member, value)};
}

} // namespace texelscope
