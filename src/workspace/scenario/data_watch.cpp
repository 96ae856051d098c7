#include "workspace/scenario/data_watch.hpp"

#include "formats/scenarios/side_files.hpp"
#include "scenario/data/data_source.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {
namespace {

constexpr std::string_view valuesStay =
    "The values on screen stay, and saving puts them in a file beside the scenario.";

void reloadData(Workspace& workspace, const std::filesystem::path& file) {
    workspace.tasks.start("A data file has changed", [scenario = workspace.scenario(), file](Progress*) -> Action {
        try {
            return [before = scenario.data, after = reread(scenario).data, file](Workspace& w) {
                if (w.scenario().data != before || after == before) return;
                w.scenarioDocument.refreshData(after);
                w.dialogue.status = "Reloaded " + file.string();
            };
        } catch (const UserError& error) {
            refuse("It cannot be read as before: {}\n\n{}", error.what(), valuesStay);
        }
    });
}

} // namespace

DataWatch::Stamp DataWatch::stampOf(const std::filesystem::path& file) {
    std::error_code error;
    const auto written = std::filesystem::last_write_time(file, error);
    const std::uintmax_t size = error ? 0 : std::filesystem::file_size(file, error);
    return error ? Stamp() : std::pair(written, size);
}

bool DataWatch::poll(Workspace& workspace) {
    const bool busy = workspace.tasks.pending();
    Paths changed;
    Paths gone;
    for (const std::filesystem::path& file : filesRead(workspace.scenario().data)) {
        const Stamp now = stampOf(file);
        KnownStamps& seen = files_.try_emplace(file, now, now).first->second;
        if (std::exchange(seen.last, now) != now || seen.handled == now || busy) continue;
        seen.handled = now;
        (now ? changed : gone).push_back(file);
    }
    if (!gone.empty())
        workspace.dialogue.tell("A data file is gone",
                                fmt::format("{} is no longer there. {}", gone[0].string(), valuesStay));
    else if (!changed.empty()) reloadData(workspace, changed[0]);
    return !gone.empty() || !changed.empty();
}

} // namespace texelscope
