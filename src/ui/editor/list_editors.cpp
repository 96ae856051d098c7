#include "ui/editor/list_editors.hpp"

#include "base/text.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/surface/write_pass.hpp"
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

} // namespace

/// Acts on every keystroke. While the text is unusable, the last good scenario stays.
void ListEditors::numberBox(Workspace& workspace, FieldId field, const std::string& current,
                            Scenario (*parse)(Scenario, const std::string&)) {
    const auto typing = [&] { return draft_ && draft_->field == field; };
    std::string content = typing() ? draft_->text : current;
    {
        const FontScope mono(fonts().mono);
        const auto lines = static_cast<float>(std::clamp<std::ptrdiff_t>(std::ranges::count(content, '\n') + 1, 2, 4));
        if (ImGui::InputTextMultiline(fmt::format("##{}", keyOf(field)).c_str(), &content,
                                      {-FLT_MIN, (lines + 0.5F) * ImGui::GetTextLineHeight()})) {
            draft_ = {field, content};
            try {
                workspace.document.edit(parse(workspace.scenario(), content));
            } catch (const UserError& error) {
                draft_->problem = error.what();
            }
        }
        markItem(fmt::format("{}.text", keyOf(field)), content);
    }
    if (!typing()) return;
    if (!ImGui::IsItemActive()) draft_.reset();
    else if (!draft_->problem.empty()) paragraph(capitalized(draft_->problem) + ".", palette().error);
}

void ListEditors::drawContents(const Form& form) {
    const Data data = form.workspace.scenario().data;
    const Contents contents = contentsOf(data);
    {
        constexpr auto names = std::to_array<std::string_view>({"pattern", "typed", "file"});
        const FieldRow row(form, info(contents == Contents::File ? FieldId::DataFiles : FieldId::DataValues),
                           "Contents");
        auto chosen = static_cast<std::size_t>(contents);
        if (segmented("data.source", names, chosen, row.controlWidth()))
            chooseContents(form.workspace, static_cast<Contents>(chosen));
    }
    const std::size_t count = saturatingProduct({texelCount(data.size), dataFormat(data).channels});
    if (contents == Contents::File) {
        const std::string more = data.files.size() > 1 ? fmt::format(" and {} more", data.files.size() - 1) : "";
        paragraph(data.files[0].filename().string() + more, palette().dim);
    } else if (contents == Contents::Typed && count > mostTypedNumbers) {
        paragraph(fmt::format("{} values, too many to edit here.", count), palette().dim);
    } else if (contents == Contents::Typed) {
        numberBox(form.workspace, FieldId::DataValues, valuesText(data), withTypedValues);
    }
}

void ListEditors::drawCoordinates(const Form& form) {
    constexpr std::size_t pointsToStartWith = 10;
    const Fetch fetch = form.workspace.scenario().fetch;
    {
        constexpr auto modes = std::to_array<std::string_view>({"grid", "points", ".npy file"});
        const FieldRow row(form, info(FieldId::FetchPoints), "Coordinates");
        std::size_t mode = fetch.points.empty() ? 0 : 1;
        if (segmented("fetch.coordinates", modes, mode, row.controlWidth())) {
            if (mode == 2) {
                askToLoadPoints(form.workspace);
                return;
            }
            editWith(form.workspace, [&] {
                Scenario next = form.workspace.scenario();
                next.fetch.points = {};
                next.fetch.shape.reset();
                return mode == 1 ? withPointList(next, pointsToStartWith) : next;
            });
            return;
        }
    }
    if (fetch.points.empty()) return;
    if (fetch.pointFile.points == fetch.points) caption("From " + printable(fetch.pointFile.path.filename().string()));
    caption(orderOfArguments(fetch.function));
    if (fetch.points.size() > mostTypedNumbers)
        paragraph(fmt::format("{} points, too many to edit here.", fetch.points.size()), palette().dim);
    else numberBox(form.workspace, FieldId::FetchPoints, pointsText(fetch), withTypedPoints);
}

void ListEditors::drawWritePlaces(const Form& form) {
    constexpr std::size_t pointsToStartWith = 4;
    const Surface surface = form.workspace.scenario().surface;
    {
        constexpr auto modes = std::to_array<std::string_view>({"grid", "points"});
        const FieldRow row(form, info(FieldId::SurfacePoints), "Coordinates");
        std::size_t mode = surface.points.empty() ? 0 : 1;
        if (segmented("surface.places", modes, mode, row.controlWidth())) {
            editWith(form.workspace, [&] {
                Scenario next = form.workspace.scenario();
                next.surface.points = {};
                if (mode == 0) return next;
                const SurfaceAccesses grid = surfaceWritesOf(next);
                std::vector<SurfacePlace> places(std::min(grid.size(), pointsToStartWith));
                for (std::size_t i = 0; i < places.size(); ++i) places[i] = grid.at(i);
                next.surface.points = Shared<SurfacePlace>(std::move(places));
                return next;
            });
            return;
        }
    }
    if (!surface.points.empty()) caption(orderOfArguments(readLike(surface.function)));
    if (surface.points.size() > mostTypedNumbers)
        paragraph(fmt::format("{} points, too many to edit here.", surface.points.size()), palette().dim);
    else if (!surface.points.empty())
        numberBox(form.workspace, FieldId::SurfacePoints, writePlacesText(surface), withTypedWritePlaces);
}

void ListEditors::drawWriteValues(const Form& form) {
    const Surface surface = form.workspace.scenario().surface;
    {
        constexpr auto modes = std::to_array<std::string_view>({"pattern", "typed"});
        const FieldRow row(form, info(FieldId::SurfaceValues));
        std::size_t mode = surface.values.empty() ? 0 : 1;
        if (segmented("surface.source", modes, mode, row.controlWidth())) {
            editWith(form.workspace, [&] {
                Scenario next = form.workspace.scenario();
                next.surface.values = mode == 0 ? Shared<double>() : Shared<double>(std::vector<double>{1, 2, 3});
                return next;
            });
            return;
        }
    }
    if (surface.values.size() > mostTypedNumbers)
        paragraph(fmt::format("{} values, too many to edit here.", surface.values.size()), palette().dim);
    else if (!surface.values.empty())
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
