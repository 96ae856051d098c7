#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/data_files.hpp"
#include "formats/scenario_reader.hpp"
#include "scenario/edits.hpp"
#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

using Paths = std::vector<std::filesystem::path>;

Action replaceWith(Document document) {
    return [document = std::move(document)](Workbench& bench) {
        guardUnsaved(bench, [document](Workbench& b) {
            if (!b.lesson.authoring && !b.lesson.modified) b.lesson = {};
            b.replace(document);
            if (!document.path().empty()) b.settings.remember(document.path());
            if (!b.scenario().kernel.source.empty()) b.tabs.wanted = "Kernel";
        });
    };
}

Action readDocument(const std::filesystem::path& path, Progress* progress) {
    std::string content = readFile(path, limits::documentBytes, progress);
    if (!isLesson(content, path))
        return replaceWith(
            Document(readScenario(std::move(content), path, progress).scenario, std::filesystem::absolute(path)));
    return [lesson = readLesson(std::move(content), path), path](Workbench& bench) {
        bench.settings.remember(path);
        guardLesson(bench,
                    [lesson](Workbench& b) { guardUnsaved(b, [lesson](Workbench& c) { startLesson(c, lesson); }); });
    };
}

Action readFolder(const std::filesystem::path& folder, Progress* progress) {
    Paths scenarios;
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::absolute(folder))) {
        if (lowerCase(entry.path().extension().string()) == ".toml") scenarios.push_back(entry.path());
    }
    if (scenarios.empty()) refuse("{}: there is no .toml scenario in this folder", folder.string());
    std::ranges::sort(scenarios);
    return [scenarios, first = readDocument(scenarios[0], progress)](Workbench& bench) {
        bench.folderScenarios = scenarios;
        first(bench);
    };
}

void importData(Workbench& bench, const Paths& paths, const DataRequest& request);

Action askForLayout(const Paths& paths, const std::string& problem) {
    struct Layout {
        std::size_t type = static_cast<std::size_t>(ScalarType::Float32);
        int channels = 1;
        std::array<int, 3> size{256, 256, 0};
    };
    const auto layout = std::make_shared<Layout>();
    const Action controls = [layout](Workbench&) {
        const auto types = choicesOf<ScalarType>();
        ImGui::PushItemWidth(em(12));
        if (ImGui::BeginCombo("Type", std::string(types[layout->type].key).c_str())) {
            for (std::size_t i = 0; i < types.size(); ++i)
                layout->type = ImGui::Selectable(std::string(types[i].key).c_str()) ? i : layout->type;
            ImGui::EndCombo();
        }
        ImGui::SliderInt("Channels", &layout->channels, 1, 4, "%d", ImGuiSliderFlags_AlwaysClamp);
        ImGui::InputInt3("Width, height, depth", layout->size.data());
        ImGui::PopItemWidth();
    };
    const Action load = [layout, paths](Workbench& bench) {
        const auto side = [&](std::size_t axis) {
            return static_cast<std::size_t>(std::max(layout->size[axis], axis == 0 ? 1 : 0));
        };
        importData(bench, paths,
                   {static_cast<ScalarType>(layout->type), static_cast<std::size_t>(layout->channels),
                    Extent{side(0), side(1), side(2)}});
    };
    return [=](Workbench& bench) {
        bench.prompts.push_back({"Raw binary", problem, {{"Load", load}, {"Cancel", nullptr}}, controls});
    };
}

Action readData(const Paths& paths, const DataRequest& request, Progress* progress) {
    const auto converting = [paths](ScalarType type) {
        return std::pair<std::string, Action>(fmt::format("Convert to {}", keyOf(type)),
                                              [paths, type](Workbench& b) { importData(b, paths, {type}); });
    };
    try {
        const Data data = loadDataFiles(paths, request, progress);
        if (data.values.size() != texelCount(data.size) * dataFormat(data).bytes()) {
            refuse("{} holds {} bytes, which is more than size {} of {}", paths[0].string(), data.values.size(),
                   describe(data.size), describe(dataFormat(data)));
        }
        Action use = [data](Workbench& bench) {
            bench.apply(withData(bench.scenario(), data));
            bench.view.resultCamera = bench.view.sourceCamera = {};
        };
        if (data.type != ScalarType::Float64 || request.type) return use;
        return [=](Workbench& bench) {
            bench.prompts.push_back({"The file holds doubles",
                                     "No texture holds doubles. Converting rounds them to floats; keeping them lets "
                                     "you carry them as int2.",
                                     {converting(ScalarType::Float32), {"Keep float64", use}, {"Cancel", nullptr}}});
        };
    } catch (const ConversionNeeded& error) {
        return
            [prompt =
                 Prompt{"The file needs converting", error.what(), {converting(error.offered), {"Cancel", nullptr}}}](
                Workbench& bench) { bench.prompts.push_back(prompt); };
    } catch (const LayoutNeeded& error) {
        return askForLayout(paths, error.what());
    }
}

void importData(Workbench& bench, const Paths& paths, const DataRequest& request) {
    inBackground(bench, "Cannot load the data",
                 [paths, request](Progress* progress) { return readData(paths, request, progress); });
}

void watchKernel(Workbench& bench, const std::filesystem::path& path) {
    bench.editor.watchedFile = path;
    bench.editor.watchedTime = {};
    bench.tabs.wanted = "Kernel";
    if (!pollWatchedFile(bench)) bench.tell("Cannot watch the file", path.string() + " cannot be read.");
}

} // namespace

void attempt(Workbench& bench, const Action& action) {
    try {
        if (action) action(bench);
    } catch (const std::runtime_error& error) {
        bench.tell("That did not work", error.what());
    }
}

void inBackground(Workbench& bench, std::string failureTitle, std::function<Action(Progress*)> work) {
    if (bench.loading) bench.loading->cancelled = true;
    bench.loading = std::make_shared<Progress>();
    bench.fileJob.submit(
        [progress = bench.loading, title = std::move(failureTitle), work = std::move(work)]() -> Action {
            Action result;
            try {
                result = work(progress.get());
            } catch (const std::exception& error) {
                result = [title, message = std::string(error.what())](Workbench& b) { b.tell(title, message); };
            }
            return [progress, result](Workbench& b) {
                if (b.loading == progress) b.loading.reset();
                if (!progress->cancelled) attempt(b, result);
            };
        });
}

void openPaths(Workbench& bench, const Paths& paths) {
    const std::filesystem::path& first = paths.front();
    const std::string ending = lowerCase(first.extension().string());
    std::error_code error;
    if (std::filesystem::is_directory(first, error))
        inBackground(bench, "Cannot open the folder",
                     [first](Progress* progress) { return readFolder(first, progress); });
    else if (ending == ".toml")
        inBackground(bench, "Cannot open the file",
                     [first](Progress* progress) { return readDocument(first, progress); });
    else if (ending == ".cu" || ending == ".cuh") watchKernel(bench, first);
    else importData(bench, paths, {});
}

void openPreset(Workbench& bench, const std::string& name) { replaceWith(Document(loadPreset(name)))(bench); }

void pasteScenario(Workbench& bench) {
    const char* pasted = ImGui::GetClipboardText();
    inBackground(bench, "Cannot paste a scenario",
                 [content = std::string(pasted != nullptr ? pasted : "")](Progress* progress) -> Action {
                     return [scenario = readScenario(content, "clipboard", progress).scenario](Workbench& b) {
                         b.apply(scenario);
                     };
                 });
}

void askToOpen(Workbench& bench) {
    bench.fileDialog.emplace("Open", bench.document.path().parent_path(), std::vector<std::string>(), "",
                             [&bench](const Paths& paths) { openPaths(bench, paths); });
}

void askToImportData(Workbench& bench) {
    bench.fileDialog.emplace("Load data", bench.document.path().parent_path(), std::vector<std::string>(), "",
                             [&bench](const Paths& paths) { importData(bench, paths, {}); });
}

void askToWatchKernel(Workbench& bench) {
    bench.fileDialog.emplace("Watch a kernel", bench.document.path().parent_path(),
                             std::vector<std::string>{".cu", ".cuh"}, "",
                             [&bench](const Paths& paths) { watchKernel(bench, paths[0]); });
}

} // namespace texelscope
