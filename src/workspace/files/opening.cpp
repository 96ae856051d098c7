#include "workspace/files/opening.hpp"

#include "base/assets.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/data_files.hpp"
#include "formats/data/point_file.hpp"
#include "formats/lessons/lesson_bundle.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "trace/trace_file.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/program/programs.hpp"
#include "workspace/scenario/editing.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

Action replaceWith(ScenarioDocument document, const View& view = {}) {
    return [document = std::move(document), view](Workspace& workspace) {
        guardScenario(workspace, [document, view](Workspace& w) {
            if (!w.lesson.authoring && !w.lesson.isModified()) w.lesson = {};
            w.replace(document);
            if (view != View()) w.cues.view = view;
            if (!document.path().empty()) w.settings.remember(document.path());
            w.cues.showKernel = !w.scenario().kernel.source.empty();
        });
    };
}

Action beginLesson(const LessonFile& file, const std::filesystem::path& readFrom) {
    return [=](Workspace& workspace) {
        guardLessonAndScenario(workspace, [=](Workspace& w) {
            startLesson(w, file.lesson);
            if (!file.path.empty()) w.lesson.file = file;
            w.settings.rememberLesson(readFrom, file.lesson.title);
        });
    };
}

Action readScenarioOrLesson(const std::filesystem::path& path, Progress* progress) {
    const std::string content = readFile(path, limits::documentBytes, progress);
    const std::filesystem::path place = std::filesystem::absolute(path);
    if (isLesson(content, path)) return beginLesson({place, content, readLesson(content, path)}, place);
    const Scenario scenario = readScenario(content, path, progress).scenario;
    return replaceWith(ScenarioDocument(ScenarioFile{place, content, scenario}), readView(content, path, scenario));
}

/// For a scenario or a lesson under another ending, such as a backup's. Empty for any other file.
Action readIfScenarioOrLesson(const std::filesystem::path& path, Progress* progress) {
    try {
        return readScenarioOrLesson(path, progress);
    } catch (const UserError&) {
        return nullptr;
    }
}

Action readFolder(const std::filesystem::path& folder, Progress* progress) {
    Paths scenarios;
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::absolute(folder))) {
        if (lowerCase(entry.path().extension().string()) == ".toml") scenarios.push_back(entry.path());
    }
    const bool hasTrace = std::filesystem::exists(folder / traceFileName);
    if (scenarios.empty() && !hasTrace) refuse("{}: there is no .toml scenario in this folder", folder.string());
    std::ranges::sort(scenarios);
    return [scenarios, first = hasTrace ? readTraceFolder(folder)
                                        : readScenarioOrLesson(scenarios[0], progress)](Workspace& workspace) {
        workspace.folderScenarios = scenarios;
        first(workspace);
    };
}

Scenario withLoadedData(const Scenario& scenario, const LoadedData& loaded) {
    Scenario next = withData(scenario, loaded.data);
    if (!loaded.shape) return next;
    next = withTextureShape(std::move(next), *loaded.shape);
    if (resultKind(next) == ChannelKind::Float) next.texture.filterMode = scenario.texture.filterMode;
    next.fetch.function = naturalFunction(next);
    next.fetch.type = naturalFetchType(next);
    return next;
}

/// The automatic grid skips slices of a deep volume. This one has them all, where that stays quick.
Scenario withEverySlice(Scenario scenario) {
    constexpr std::size_t mostSamples = 1 << 23;
    Counts counts = fullGrid(scenario).count;
    const std::size_t depth = scenario.data.size[2];
    if (scenario.fetch.function != Function::Tex3D || counts[2] >= depth || counts[0] * counts[1] * depth > mostSamples)
        return scenario;
    counts[2] = depth;
    scenario.fetch.grid.count = counts;
    return scenario;
}

/// As a step of its own, so that undo gives the three channels back.
void padThreeChannels(ScenarioDocument& document) {
    Scenario padded = document.scenario();
    if (padded.data.channels != 3 || isCompressed(padded.data)) return;
    try {
        padded.data = converted(padded.data, {{.channels = 4}});
    } catch (const UserError&) {
        return; // it is over the limit on data, and the finding says what is wrong with three
    }
    padded.fetch.type = naturalFetchType(padded);
    const std::string note =
        "Each texel is padded from three channels to four, since CUDA has no three-channel format. Undo keeps three.";
    document.applyFix(std::move(padded), {&note, 1});
}

void importData(Workspace& workspace, const Paths& paths, const DataLayout& request);
Action readData(const Paths& paths, const DataLayout& request, const ReadOptions& options, Progress* progress);

/// A layout that does not fit brings the question back, with the reason and with what the user had typed.
Action askForLayout(const Paths& paths, const std::string& problem, const RawLayout& first) {
    const auto layout = std::make_shared<RawLayout>(first);
    const Action load = [layout, paths](Workspace& workspace) {
        workspace.tasks.start("Cannot load the data", [typed = *layout, paths](Progress* progress) {
            try {
                return readData(paths, typed.request(), {.offset = typed.offset, .bigEndian = typed.bigEndian},
                                progress);
            } catch (const UserError& error) {
                return askForLayout(paths, error.what(), typed);
            }
        });
    };
    return
        [=](Workspace& workspace) { workspace.dialogue.ask("Raw binary", problem, {{"Load", load}}).layout = layout; };
}

Action readData(const Paths& paths, const DataLayout& request, const ReadOptions& options, Progress* progress) {
    const auto converting = [paths](ScalarType type) {
        return std::pair<std::string, Action>(fmt::format("Convert to {}", keyOf(type)),
                                              [paths, type](Workspace& w) { importData(w, paths, {type}); });
    };
    try {
        const LoadedData loaded = loadDataAndShape(paths, request, progress, options);
        const Data& data = loaded.data;
        if (!loaded.shape && data.values.size() != hostStorage(data).bytes(atLeastOne(data.size))) {
            refuse("{} holds {} bytes, which is more than size {} of {}", paths[0].string(), data.values.size(),
                   describe(data.size), describe(hostStorage(data)));
        }
        Action use = [loaded](Workspace& workspace) {
            ScenarioDocument& document = workspace.scenarioDocument;
            // A preset's descriptor was chosen for the preset's own data.
            const bool isOwn = !document.path().empty() || document.canUndo();
            document.moveToNewWork(isOwn ? withLoadedData(workspace.scenario(), loaded)
                                         : withEverySlice(withLoadedData(loadPreset("new"), loaded)));
            padThreeChannels(document);
            workspace.cues.newPicture = workspace.cues.newData = true;
            workspace.bringToFront(workspace.scenarioDocument);
        };
        if (data.type != ScalarType::Float64 || request.type) return use;
        return [=](Workspace& workspace) {
            workspace.dialogue.ask("The file holds doubles",
                                   "No texture holds doubles. Converting rounds them to floats; keeping them lets "
                                   "you carry them as int2.",
                                   {converting(ScalarType::Float32), {"Keep float64", use}});
        };
    } catch (const ConversionNeeded& error) {
        return [why = std::string(error.what()), convert = converting(error.offered)](Workspace& workspace) {
            workspace.dialogue.ask("The file needs converting", why, {convert});
        };
    } catch (const LayoutNeeded& error) {
        if (Action open = readIfScenarioOrLesson(paths[0], progress)) return open;
        return askForLayout(paths, error.what(), suggestRawLayout(paths[0], std::filesystem::file_size(paths[0])));
    }
}

void importData(Workspace& workspace, const Paths& paths, const DataLayout& request) {
    workspace.tasks.start("Cannot load the data",
                          [paths, request](Progress* progress) { return readData(paths, request, {}, progress); });
}

void watchKernel(Workspace& workspace, const std::filesystem::path& path) {
    workspace.watchedKernel = {path};
    workspace.bringToFront(workspace.scenarioDocument);
    workspace.cues.showKernel = true;
    if (!pollWatchedKernel(workspace))
        workspace.dialogue.tell("Cannot watch the file", path.string() + " cannot be read.");
}

void openSources(Workspace& workspace, const Paths& paths) {
    CheckOptions options{.build = {.encodings = workspace.encodings},
                         .folder = std::filesystem::absolute(paths[0]).parent_path()};
    for (const std::filesystem::path& path : paths)
        options.build.files.push_back(std::filesystem::absolute(path).string());
    std::ranges::stable_partition(options.build.files, isSourceFile);
    attempt(workspace, [&](Workspace& w) { openProgram(w, options); });
}

void askForFiles(Workspace& workspace, const char* title, std::vector<std::string> endings,
                 decltype(FileRequest::chosen) chosen) {
    const std::filesystem::path folder = workspace.scenarioDocument.path().parent_path();
    workspace.dialogue.fileRequest = {title, folder, std::move(endings), "", std::move(chosen)};
}

} // namespace

bool areProgramFiles(const Paths& paths) {
    if (paths.size() > 1 || lowerCase(paths[0].extension().string()) != ".cu")
        return std::ranges::any_of(paths, isSourceFile);
    try {
        const std::string text = readSource(paths[0], {}).text;
        return isProgramText(text) || text.find("sample") == std::string::npos;
    } catch (const UserError&) {
        // Opening it then says why it cannot be read.
        return true;
    }
}

void openPaths(Workspace& workspace, const Paths& paths) {
    const std::filesystem::path& first = paths.front();
    const std::string ending = lowerCase(first.extension().string());
    std::error_code error;
    if (std::filesystem::is_directory(first, error))
        workspace.tasks.start("Cannot open the folder",
                              [first](Progress* progress) { return readFolder(first, progress); });
    else if (first.filename() == traceFileName) openPaths(workspace, {std::filesystem::absolute(first).parent_path()});
    else if (areProgramFiles(paths)) openSources(workspace, paths);
    else if (ending == ".toml")
        workspace.tasks.start("Cannot open the file",
                              [first](Progress* progress) { return readScenarioOrLesson(first, progress); });
    else if (hasBundleEnding(first))
        workspace.tasks.start("Cannot open the file", [paths](Progress* progress) {
            return isBundle(paths[0]) ? beginLesson({.lesson = readBundle(paths[0], progress)}, paths[0])
                                      : readData(paths, {}, {}, progress);
        });
    else if (ending == ".cu" || ending == ".cuh") watchKernel(workspace, first);
    else importData(workspace, paths, {});
}

void openRecent(Workspace& workspace, const std::string& file) {
    const auto known = workspace.settings.programs.find(file);
    if (known == workspace.settings.programs.end() || known->second.build.files.empty()) {
        openPaths(workspace, {file});
        return;
    }
    CheckOptions options = optionsFor(known->second);
    std::vector<std::string>& files = options.build.files;
    const auto gone = std::ranges::stable_partition(files.begin() + 1, files.end(), [](const std::string& name) {
        std::error_code ignored;
        return std::filesystem::exists(name, ignored);
    });
    const std::string note = gone.empty() ? "" : fmt::format("Left out what has gone: {}", fmt::join(gone, ", "));
    files.erase(gone.begin(), gone.end());
    attempt(workspace,
            [&](Workspace& asked) { openProgram(asked, options, [note](Workspace& w) { w.dialogue.status = note; }); });
}

void openPreset(Workspace& workspace, const std::string& name) {
    const Scenario scenario = loadPreset(name);
    const std::string file = fmt::format("presets/{}.toml", name);
    replaceWith(ScenarioDocument(scenario), readView(std::string(asset(file)), file, scenario))(workspace);
}

void openScenario(Workspace& workspace, const Scenario& scenario) {
    replaceWith(ScenarioDocument(scenario))(workspace);
}

void openLesson(Workspace& workspace, const Lesson& lesson) {
    guardLessonAndScenario(workspace, [lesson](Workspace& w) { startLesson(w, lesson); });
}

void pasteText(Workspace& workspace, const std::string& text) {
    workspace.tasks.start("Cannot paste a scenario", [text](Progress* progress) -> Action {
        try {
            const Scenario scenario = readScenario(text, "clipboard", progress).scenario;
            return [scenario, view = readView(text, "clipboard", scenario)](Workspace& w) {
                w.scenarioDocument.moveToNewWork(scenario);
                w.cues.newDocument = true;
                if (view != View()) w.cues.view = view;
                w.bringToFront(w.scenarioDocument);
            };
        } catch (const UserError&) {
            if (!isProgramText(text)) throw;
            return [text](Workspace& w) { pasteProgram(w, text); };
        }
    });
}

void askToOpen(Workspace& workspace) { askForFiles(workspace, "Open", {}, openPaths); }

void askToImportData(Workspace& workspace) {
    askForFiles(workspace, "Load data", {}, [](Workspace& w, const Paths& paths) { importData(w, paths, {}); });
}

void askToLoadPoints(Workspace& workspace) {
    const auto load = [](Workspace& asked, const Paths& paths) {
        asked.tasks.start("Cannot load the points",
                          [fetch = asked.scenario().fetch, path = paths[0]](Progress* progress) -> Action {
                              return [loaded = withPointFile(fetch, path, progress)](Workspace& w) {
                                  Scenario next = w.scenario();
                                  next.fetch = loaded;
                                  w.scenarioDocument.apply(std::move(next));
                                  w.cues.newPicture = true;
                              };
                          });
    };
    askForFiles(workspace, "Load points", {".npy"}, load);
}

void askToWatchKernel(Workspace& workspace) {
    askForFiles(workspace, "Watch a kernel", {".cu", ".cuh"},
                [](Workspace& w, const Paths& paths) { watchKernel(w, paths[0]); });
}

} // namespace texelscope
