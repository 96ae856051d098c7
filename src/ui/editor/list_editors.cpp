#include "ui/editor/list_editors.hpp"

#include "base/text.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/surface/write_pass.hpp"
#include "ui/widgets/typing.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/scenario/editing.hpp"
#include "workspace/scenario/typed_lists.hpp"

namespace texelscope {

namespace {

enum class Contents : std::uint8_t { Pattern, Typed, File };

Contents contentsOf(const Data& data) {
    if (!data.files.empty()) return Contents::File;
    return data.values.empty() || hasSource(data) ? Contents::Pattern : Contents::Typed;
}

void chooseContents(Workspace& workspace, Contents contents) {
    if (contents == Contents::File) {
        askToImportData(workspace);
        return;
    }
    editWith(workspace, [&] {
        Scenario next = workspace.scenario();
        if (contents == Contents::Typed) return withValuesToType(next);
        next.data = detached(next.data);
        next.data.values = {};
        return next;
    });
}

std::string orderOfArguments(Function function) {
    std::string names;
    for (const Argument& argument : argumentsOf(function))
        names += fmt::format("{}{}", names.empty() ? "" : ", ", argument.name);
    return fmt::format("Each point is {}.", names);
}

/// A row that chooses where a list comes from. Returns the choice if it has changed.
std::optional<std::size_t> sourceRow(const Form& form, FieldId field, std::string_view label, std::string_view name,
                                     std::initializer_list<std::string_view> sources, std::size_t chosen) {
    const FieldRow row(form, info(field), label);
    return segmented(name, sources, chosen, row.controlWidth()) ? std::optional(chosen) : std::nullopt;
}

/// Says so where it is not.
bool isFewEnoughToType(std::size_t count, std::string_view items) {
    if (count > mostTypedNumbers) paragraph(fmt::format("{} {}, too many to edit here.", count, items), palette().dim);
    return count <= mostTypedNumbers;
}

} // namespace

/// Acts on every keystroke. While the text is unusable, the last good scenario stays.
void ListEditors::numberBox(Workspace& workspace, FieldId field, const std::string& current,
                            Scenario (*parse)(Scenario, const std::string&)) {
    if (const auto old = drafts_.find(field);
        old != drafts_.end() && !old->second.problem.empty() && old->second.usable != current)
        drafts_.erase(old);
    std::string content = drafts_.contains(field) ? drafts_.at(field).text : current;
    {
        const FontScope mono(fonts().mono);
        const auto lines = static_cast<float>(std::clamp<std::ptrdiff_t>(std::ranges::count(content, '\n') + 1, 2, 4));
        if (textArea(fmt::format("##{}", keyOf(field)).c_str(), content,
                     {-FLT_MIN, (lines + 0.5F) * ImGui::GetTextLineHeight()})) {
            Draft& draft = drafts_[field] = {.text = content, .usable = current};
            try {
                workspace.scenarioDocument.edit(parse(workspace.scenario(), content));
            } catch (const UserError& error) {
                draft.problem = error.what();
            }
        }
        markItem(fmt::format("{}.text", keyOf(field)), content);
    }
    const auto draft = drafts_.find(field);
    if (draft == drafts_.end()) return;
    if (!draft->second.problem.empty()) paragraph(capitalized(draft->second.problem) + ".", palette().error);
    else if (!ImGui::IsItemActive()) drafts_.erase(draft);
}

void ListEditors::drawContents(const Form& form) {
    const Data data = form.workspace.scenario().data;
    const Contents contents = contentsOf(data);
    const FieldId field = contents == Contents::File ? FieldId::DataFiles : FieldId::DataValues;
    if (const auto chosen = sourceRow(form, field, "Contents", "data.source", {"pattern", "typed", "file"},
                                      static_cast<std::size_t>(contents)))
        chooseContents(form.workspace, static_cast<Contents>(*chosen));
    const std::size_t count = saturatingProduct({texelCount(data.size), dataFormat(data).channels});
    if (contents == Contents::File) {
        const std::string more = data.files.size() > 1 ? fmt::format(" and {} more", data.files.size() - 1) : "";
        paragraph(data.files[0].filename().string() + more, palette().dim);
    } else if (contents == Contents::Typed && isFewEnoughToType(count, "values")) {
        numberBox(form.workspace, FieldId::DataValues, valuesText(data), withTypedValues);
    }
}

void ListEditors::drawCoordinates(const Form& form) {
    constexpr std::size_t pointsToStartWith = 10;
    const Fetch fetch = form.workspace.scenario().fetch;
    const auto mode = sourceRow(form, FieldId::FetchPoints, "Coordinates", "fetch.coordinates",
                                {"grid", "points", ".npy file"}, fetch.points.empty() ? 0 : 1);
    if (mode == 2U) askToLoadPoints(form.workspace);
    else if (mode)
        editWith(form.workspace, [&] {
            Scenario next = form.workspace.scenario();
            next.fetch.points = {};
            next.fetch.shape.reset();
            return mode == 1U ? withPointList(next, pointsToStartWith) : next;
        });
    if (mode || fetch.points.empty()) return;
    if (fetch.pointFile.points == fetch.points) caption("From " + printable(fetch.pointFile.path.filename().string()));
    caption(orderOfArguments(fetch.function));
    if (isFewEnoughToType(fetch.points.size(), "points"))
        numberBox(form.workspace, FieldId::FetchPoints, pointsText(fetch), withTypedPoints);
}

void ListEditors::drawWritePlaces(const Form& form) {
    constexpr std::size_t pointsToStartWith = 4;
    const Surface surface = form.workspace.scenario().surface;
    const auto mode = sourceRow(form, FieldId::SurfacePoints, "Coordinates", "surface.places", {"grid", "points"},
                                surface.points.empty() ? 0 : 1);
    if (mode)
        editWith(form.workspace, [&] {
            Scenario next = form.workspace.scenario();
            next.surface.points = {};
            if (mode == 0U) return next;
            const SurfaceAccesses grid = surfaceWritesOf(next);
            std::vector<SurfacePlace> places(std::min(grid.size(), pointsToStartWith));
            for (std::size_t i = 0; i < places.size(); ++i) places[i] = grid.at(i);
            next.surface.points = Shared<SurfacePlace>(std::move(places));
            return next;
        });
    if (mode || surface.points.empty()) return;
    caption(orderOfArguments(readLike(surface.function)));
    if (isFewEnoughToType(surface.points.size(), "points"))
        numberBox(form.workspace, FieldId::SurfacePoints, writePlacesText(surface), withTypedWritePlaces);
}

void ListEditors::drawWriteValues(const Form& form) {
    const Surface surface = form.workspace.scenario().surface;
    const auto mode = sourceRow(form, FieldId::SurfaceValues, "", "surface.source", {"pattern", "typed"},
                                surface.values.empty() ? 0 : 1);
    if (mode)
        editWith(form.workspace, [&] {
            Scenario next = form.workspace.scenario();
            next.surface.values = mode == 0U ? Shared<double>() : Shared<double>(std::vector<double>{1, 2, 3});
            return next;
        });
    else if (!surface.values.empty() && isFewEnoughToType(surface.values.size(), "values"))
        numberBox(form.workspace, FieldId::SurfaceValues, writeValuesText(surface), withTypedWriteValues);
}

void drawConversions(const Form& form) {
    std::string steps;
    for (const Conversion& step : form.workspace.scenario().data.convert)
        steps += (steps.empty() ? "" : "; then ") + describe(step);
    const FieldRow row(form, info(FieldId::DataConvert), "Converted");
    paragraph(steps, palette().dim);
    markItem("data.convert.text", steps);
}

} // namespace texelscope
