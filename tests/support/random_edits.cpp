#include "support/random_edits.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/field_edits.hpp"
#include "support/support.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope::test {

RandomEdits::RandomEdits(std::uint64_t seed) : random_(seed) {
    for (const std::string& name : presetNames()) {
        // Lab 2's images are slow, and on a GPU an edit could make another lab fault.
        const Scenario preset = loadPreset(name);
        if (!name.starts_with("lab2") && (preset.lab == Lab::Texture || !gpuInfo().usable)) starts_.push_back(preset);
    }
    for (const char* data :
         {"files = 'rgb.png'", "files = 'rgb.png'\nchannels = 4", "files = ['grey16.png', 'grey16.png']",
          "files = 'int64.npy'\ntype = 'int32'", "files = 'volume-rg.npy'",
          "files = 'fortran-big-endian.npy'\nsize = [30]", "files = 'capture/texels.bin'\ntype = 'float64'\nsize = [2]",
          "pattern = 'noise'\nconvert = {type = 'float16'}"}) {
        const Scenario loaded = readScenario(fmt::format("[data]\n{}", data), dataFile("a.toml")).scenario;
        starts_.insert(starts_.end(), 3, loaded);
    }
}

void RandomEdits::act(Workspace& workspace) {
    const std::size_t roll = below(100);
    const Findings& findings = workspace.findings();
    if (roll < 5) workspace.replace(ScenarioDocument(starts_[below(starts_.size())]));
    else if (roll < 12) workspace.scenarioDocument.undo();
    else if (roll < 15) workspace.scenarioDocument.redo();
    else if (roll < 18)
        editWith(workspace, [&] { return withShape(workspace.scenario(), static_cast<Shape>(below(4))); });
    else if (roll < 28 && !findings.empty() && !findings[0].fixes.empty())
        workspace.scenarioDocument.apply(findings[0].fixes[below(findings[0].fixes.size())].result);
    else editAField(workspace);
}

void RandomEdits::editAField(Workspace& workspace) {
    // The data's own fields get more than their share, since they are the hardest to save.
    const bool data = below(4) == 0;
    const Field* field = nullptr;
    while (field == nullptr || field->kind == FieldKind::Text || field->kind == FieldKind::Bulk ||
           field->id == FieldId::Lab || std::ranges::count(readOptionFields, field->id) != 0 ||
           (data && field->group != FieldGroup::Data))
        field = &allFields()[below(allFields().size())];
    FieldValue value = field->effective(workspace.scenario());
    const std::size_t choices = field->kind == FieldKind::Flag ? 2 : field->choices().size();
    double& number = value.numbers[below(value.numbers.size())];
    number = static_cast<double>(below(choices != 0 ? choices : 20));
    if (field->kind == FieldKind::Integer) number = std::clamp(number, field->min, field->max);
    if (field->kind == FieldKind::Real) number = number / 4 - 1;
    setField(workspace, field->id, value);
    if (below(2) == 0) workspace.scenarioDocument.finishGesture();
}

} // namespace texelscope::test
