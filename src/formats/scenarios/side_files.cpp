#include "formats/scenarios/side_files.hpp"

#include "base/error.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "scenario/data/data_source.hpp"

namespace texelscope {

Scenario reread(const Scenario& scenario) { return readScenario(writeScenario(scenario, "/"), "/scenario").scenario; }

bool needsSideFile(const Scenario& scenario, std::size_t mostListed) {
    const Data& data = scenario.data;
    const bool generated = data.values.empty() || (data.files.empty() && hasSource(data));
    if (generated) return false;
    if (!hasSource(data) && data.values.size() / bytesOf(data.type) > mostListed) return true;
    try {
        const Data again = reread(scenario).data;
        return again.values != data.values || layoutOf(again) != layoutOf(data) ||
               again.compression != data.compression;
    } catch (const UserError&) {
        return true;
    }
}

std::filesystem::path writeSideFile(const Buffer& values, const std::filesystem::path& document) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size());
    std::filesystem::path file =
        std::filesystem::weakly_canonical(std::filesystem::absolute(document).parent_path()) /
        fmt::format("{}-{:016x}.bin", document.stem().string(), std::hash<std::string_view>()(bytes));
    writeFileAtomically(file, bytes);
    return file;
}

Scenario storable(Scenario scenario, const std::filesystem::path& document, std::size_t mostListed) {
    if (needsSideFile(scenario, mostListed))
        scenario.data = storedIn(scenario.data, writeSideFile(scenario.data.values, document));
    return scenario;
}

} // namespace texelscope
