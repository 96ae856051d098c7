#include "workspace/scenario/editing.hpp"

#include "base/limits.hpp"
#include "formats/scenarios/side_files.hpp"
#include "labs/labs.hpp"
#include "scenario/compression/recompression.hpp"
#include "scenario/edits/field_edits.hpp"

#include <fmt/ranges.h>

namespace texelscope {
namespace {

Scenario withCompression(const Scenario& scenario, const FieldValue& value) {
    Scenario asked = scenario;
    info(FieldId::DataCompression).set(asked, value);
    const Data& data = scenario.data;
    if (asked.data.compression == data.compression) return scenario;
    // Starting from the picture's file again, trying one compression after another does not add up their losses.
    if (!data.files.empty() && data.convert.empty() && !data.stated.size && !needsSideFile(scenario))
        return withRecompressedData(scenario, reread(asked).data);
    return withRecompressedData(scenario, recompressed(scenario, asked.data.compression));
}

/// `scenario` with the parts of `shaped` that a change of shape rewrites, or that give those their meaning.
Scenario withShapedParts(Scenario scenario, const Scenario& shaped) {
    scenario.data = shaped.data;
    scenario.resource = shaped.resource;
    scenario.surface = shaped.surface;
    scenario.fetch = shaped.fetch;
    scenario.texture.normalizedCoords = shaped.texture.normalizedCoords;
    return scenario;
}

} // namespace

void editWith(Workspace& workspace, const std::function<Scenario()>& edit) {
    try {
        Scenario next = edit();
        checkSampleCount(next);
        workspace.scenarioDocument.edit(std::move(next));
        workspace.dialogue.status.clear();
    } catch (const UserError& error) {
        workspace.dialogue.status = error.what();
    }
}

void setField(Workspace& workspace, FieldId id, const FieldValue& value) {
    editWith(workspace, [&] {
        const Scenario& scenario = workspace.scenario();
        if (id == FieldId::DataCompression) return withCompression(scenario, value);
        const Data& original = workspace.scenarioDocument.beforeGesture().data;
        return withField(scenario, id, value,
                         original.compression == scenario.data.compression ? original : scenario.data);
    });
}

void setShape(Workspace& workspace, Shape shape) {
    const Scenario open = workspace.scenario();
    const Scenario parts = withShapedParts({}, open);
    const bool restores = workspace.shapes.restores(parts, shape);
    editWith(workspace, [&] {
        const auto convert = [&] { return withShapedParts({}, withShape(open, shape)); };
        return withShapedParts(open, workspace.shapes.switched(parts, shapeOf(open), shape, convert));
    });
    const Data& before = open.data;
    const Extent after = workspace.scenario().data.size;
    if (before.values.empty() || texelCount(after) == texelCount(before.size)) return;
    if (restores) {
        workspace.scenarioDocument.dismissFixNotes();
        return;
    }
    const std::string note =
        fmt::format("The data was {} from {} to {}. Undo brings it back.",
                    texelCount(after) < texelCount(before.size) ? "cut, keeping its start," : "padded with zeros",
                    describe(before.size), describe(after));
    workspace.scenarioDocument.applyFix(workspace.scenario(), {&note, 1});
}

void setTransform(Workspace& workspace, const Transform& transform) {
    Scenario next = workspace.scenario();
    next.fetch.transform = transform;
    workspace.scenarioDocument.edit(std::move(next));
}

void applyFix(Workspace& workspace, const Fix& fix) {
    std::vector<std::string> notes;
    if (!fix.followUp.empty() || !fix.tradeOff.empty()) notes.push_back(describe(fix));
    workspace.scenarioDocument.applyFix(fix.result, notes);
}

void fixEverything(Workspace& workspace) {
    workspace.tasks.start(
        "Cannot apply the fixes",
        [scenario = workspace.scenario(), device = workspace.runs.ofDocument()->device](Progress*) -> Action {
            return [scenario, repaired = repairScenario(scenario, device)](Workspace& w) {
                if (w.scenario() != scenario) return;
                w.scenarioDocument.applyFix(repaired.result, repaired.steps);
                std::vector<std::string_view> keys;
                for (const Difference& change : differences(scenario, repaired.result)) keys.push_back(change.key);
                w.dialogue.status = fmt::format("Changed {}", fmt::join(keys, ", "));
            };
        });
}

void setKernelSource(Workspace& workspace, const std::string& source) {
    workspace.consent.agreedCode.insert(source);
    Scenario next = workspace.scenario();
    next.kernel.source = source;
    workspace.scenarioDocument.edit(std::move(next));
}

bool pollWatchedKernel(Workspace& workspace) {
    if (!workspace.watchedKernel) return false;
    WatchedFile& file = *workspace.watchedKernel;
    std::error_code error;
    const auto written = std::filesystem::last_write_time(file.path, error);
    // An editor that saves by renaming leaves no file for a moment.
    if (error || std::exchange(file.written, written) == written) return false;
    try {
        setKernelSource(workspace,
                        decodeText(readFile(file.path, limits::mebibyte), workspace.encodings.of(file.path)).text);
    } catch (const UserError& problem) {
        workspace.dialogue.status = problem.what();
    }
    return true;
}

} // namespace texelscope
