#include "workspace/program/programs.hpp"

#include "program/blanking.hpp"
#include "program/tokens.hpp"
#include "trace/rules/diagnosis.hpp"
#include "trace/scenarios.hpp"
#include "trace/trace_file.hpp"
#include "workspace/files/opening.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

/// Flags and arguments can be changed while it is open.
void updateRecentProgram(Workspace& workspace) {
    if (workspace.program() && !workspace.program()->isRecording())
        workspace.settings.updateProgram(setupOf(*workspace.program()));
}

/// Asks before `save` if one of the files has a character that its encoding lacks. Returns whether it did.
bool asksAboutEncoding(Workspace& workspace, const std::vector<std::string>& files, const Action& save) {
    for (const std::string& file : files) {
        try {
            static_cast<void>(workspace.program()->text().bytesOf(file));
        } catch (const UnheldCharacter& error) {
            const Action saveAsUnicode = [file, save](Workspace& w) {
                w.program()->text().setEncoding(file, Encoding::Utf8Marked);
                save(w);
            };
            workspace.dialogue.ask(
                "The encoding lacks a character",
                fmt::format("In {}, {}. UTF-8 holds every character, and gets a byte order mark so that Visual Studio "
                            "knows it. If the file's other text looks garbled, cancel, and first read it again in the "
                            "right encoding.",
                            file, error.what()),
                {{"Save as UTF-8", saveAsUnicode}});
            return true;
        }
    }
    return false;
}

void writeProgram(Workspace& workspace, const Action& then) {
    ProgramDocument& document = *workspace.program();
    for (const std::string& file : document.text().modifiedFiles()) {
        document.text().save(file);
        workspace.dialogue.status = "Saved " + file;
    }
    updateRecentProgram(workspace);
    if (then) then(workspace);
    else if (document.isAgreed() && !document.hasRunAsAsked()) document.run();
}

/// Writes the first file to `path`, and beside it those that have no file yet, such as a lesson's headers.
Renamings writeUnderNewNames(ProgramDocument& document, const fs::path& path) {
    ProgramText& program = document.text();
    const std::string& first = document.options().build.files[0];
    Renamings renamed{{first, path.string()}};
    Paths others;
    for (const auto& [name, text] : program.texts()) {
        if (name == first) continue;
        others.push_back(program.hasFile(name) ? fs::path(name) : path.parent_path() / nameInProgram(name, first));
        if (program.hasFile(name)) continue;
        if (others.back() == path || holdsOtherContent(others.back(), program.bytesOf(name)))
            refuse("the program's {} would replace {}. Choose another folder or name", name, others.back().string());
        renamed[name] = others.back().string();
    }
    refuseToReplace(path, others);
    for (const auto& [name, target] : renamed) {
        if (name != first) fs::create_directories(fs::path(target).parent_path());
        program.saveAs(name, target);
    }
    return renamed;
}

void saveProgramAs(Workspace& workspace, const fs::path& path, const Action& then) {
    const std::shared_ptr<ProgramDocument> old = workspace.program();
    std::vector<std::string> written = old->text().modifiedFiles();
    std::erase_if(written, [&](const std::string& name) {
        return old->text().hasFile(name) && name != old->options().build.files[0];
    });
    if (asksAboutEncoding(workspace, written, [path, then](Workspace& w) { saveProgramAs(w, path, then); })) return;
    const Renamings renamed = writeUnderNewNames(*old, path);
    CheckOptions options = old->options();
    // Its headers stay where they are.
    const fs::path oldFolder = fs::absolute(options.build.files[0]).parent_path();
    if (renamed.size() < old->text().texts().size() && oldFolder != path.parent_path())
        options.build.includeFolders.push_back(oldFolder.string());
    for (std::string& file : options.build.files) {
        if (renamed.contains(file)) file = renamed.at(file);
    }
    options.build.edited.clear();
    options.build.encodings = old->text().chosenEncodings();
    workspace.setProgram(std::make_shared<ProgramDocument>(options, workspace.executable, workspace.activity));
    followSavedProgram(workspace, *old, renamed);
    for (const std::string& name : old->text().modifiedFiles()) {
        if (renamed.contains(name)) continue;
        ProgramText& text = workspace.program()->text();
        text.setOriginal(name, old->text().original(name));
        text.set({{name, old->text().texts().at(name)}});
        text.setEncoding(name, old->text().encodingOf(name));
    }
    rememberProgram(workspace);
    workspace.dialogue.status = "Saved " + path.string();
    if (then) guardProgram(workspace, then);
    else if (old->isAgreed()) workspace.program()->run();
}

/// The program's other files find this one by its name, so the edits go into a copy, and the program takes the newer
/// file.
void askToSaveCopy(Workspace& workspace, const std::string& file, const Action& then) {
    const auto save = [file, then](Workspace& w, const Paths& paths) {
        ProgramText& text = w.program()->text();
        Paths sources;
        for (const auto& [name, content] : text.texts()) sources.emplace_back(name);
        refuseToReplace(paths[0], sources);
        text.saveAs(file, paths[0].string());
        w.program()->replaceTexts(text.acceptChanges({{file, readSource(file, text.settledEncodings())}}));
        w.program()->save(w, then);
        w.dialogue.status =
            fmt::format("Saved your edits as {}. The program uses the newer {}", paths[0].string(), file);
    };
    const fs::path path(file);
    const std::string title = "Save your version of " + path.filename().string();
    const std::string ending = path.extension().string();
    workspace.dialogue.fileRequest = {
        title, fs::absolute(path).parent_path(), {ending}, path.stem().string() + "-mine" + ending, save};
}

} // namespace

bool isProgramText(const std::string& text) {
    const std::string code = withoutComments(text);
    const Tokens tokens(code);
    bool definesSample = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool isDefined = tokens[i + 1] == "(" && tokens.is(i - 1, Token::Kind::Word);
        if (isDefined && tokens[i] == "main") return true;
        definesSample = definesSample || (isDefined && tokens[i] == "sample");
    }
    return !definesSample && code.find("__global__") != std::string::npos;
}

void openProgram(Workspace& workspace, const CheckOptions& options, const Action& then) {
    const auto document = std::make_shared<ProgramDocument>(options, workspace.executable, workspace.activity);
    guardProgram(workspace, [document, then](Workspace& w) {
        w.setProgram(document);
        rememberProgram(w);
        if (w.consent.allCode) document->run();
        if (then) then(w);
    });
}

void rememberProgram(Workspace& workspace) {
    const std::string& first = workspace.program()->options().build.files[0];
    if (!workspace.program()->text().hasFile(first)) return;
    workspace.settings.remember(first);
    updateRecentProgram(workspace);
}

void pasteProgram(Workspace& workspace, const std::string& text, const std::string& name) {
    openProgram(workspace, {.build = {.files = {name}, .edited = {{name, text}}}});
}

Action readTraceFolder(const fs::path& folder) {
    CheckResult recorded{.trace = loadTrace(folder)};
    forEachPlace(recorded.trace, [&, start = fs::path(recorded.trace.folder)](Place& place) {
        for (SourceLine& line : place.lines) {
            line.file = (start / line.file).lexically_normal().string();
            recorded.sources.add(line.file);
        }
    });
    recorded.findings = diagnoseTrace(recorded.trace);
    const fs::path place = fs::canonical(folder);
    return [recorded, place](Workspace& workspace) {
        guardProgram(workspace, [=](Workspace& w) {
            w.setProgram(std::make_shared<ProgramDocument>(recorded, place.filename().string(), w.activity));
            w.settings.remember(place);
        });
    };
}

void closeProgram(Workspace& workspace, const Action& then) {
    guardProgram(workspace, [then](Workspace& w) {
        w.setProgram(nullptr);
        if (then) then(w);
    });
}

void guardProgram(Workspace& workspace, const Action& then) {
    updateRecentProgram(workspace);
    if (!workspace.program() || !workspace.program()->isModified()) {
        then(workspace);
        return;
    }
    // The answer to a question that was queued before this one may close or replace the program.
    const auto forThisProgram = [then, asked = std::weak_ptr(workspace.program())](const Action& answer) {
        return [then, asked, answer](Workspace& w) {
            if (w.program() && w.program() == asked.lock()) answer(w);
            else guardProgram(w, then);
        };
    };
    workspace.dialogue.ask("Unsaved changes",
                           fmt::format("Your changes to {} are not saved.",
                                       fmt::join(workspace.program()->text().modifiedFiles(), " and ")),
                           {{"Save", forThisProgram([then](Workspace& w) { w.program()->save(w, then); })},
                            {"Discard", forThisProgram(then)}});
}

void ProgramDocument::save(Workspace& workspace, const Action& then) {
    std::vector<std::string> files = text_.modifiedFiles();
    if (!std::ranges::all_of(files, [&](const std::string& file) { return text_.hasFile(file); })) {
        askToSaveAs(workspace, then);
        return;
    }
    if (asksAboutEncoding(workspace, files, [then](Workspace& w) { w.program()->save(w, then); })) return;
    const Action write = [then](Workspace& w) { writeProgram(w, then); };
    std::erase_if(files, [&](const std::string& file) { return !text_.changedOnDisk(file); });
    if (files.empty()) {
        write(workspace);
        return;
    }
    const Action keepBoth = [then, file = files[0]](Workspace& w) {
        if (file == w.program()->options().build.files[0]) w.program()->askToSaveAs(w, then);
        else askToSaveCopy(w, file, then);
    };
    workspace.dialogue.ask(
        "The file has changed",
        fmt::format("Another program has changed {} since these edits began. Replacing loses those changes.",
                    fmt::join(files, " and ")),
        {{"Save as...", keepBoth}, {"Replace", write}});
}

void saveInEncoding(Workspace& workspace, const std::string& file, Encoding encoding) {
    ProgramText& text = workspace.program()->text();
    const Encoding before = text.encodingOf(file);
    text.setEncoding(file, encoding);
    std::deque<Prompt>& prompts = workspace.dialogue.prompts;
    const std::size_t asked = prompts.size();
    workspace.program()->save(workspace, nullptr);
    if (prompts.size() == asked) return;
    // Cancel must leave it as it was.
    text.setEncoding(file, before);
    for (auto& [label, action] : prompts.back().answers) {
        if (!action) continue;
        action = [file, encoding, answer = action](Workspace& w) {
            w.program()->text().setEncoding(file, encoding);
            answer(w);
        };
    }
}

void readAgainAs(Workspace& workspace, const std::string& file, Encoding encoding) {
    ProgramDocument& document = *workspace.program();
    document.replaceTexts({{file, document.text().readAgainAs(file, encoding)}});
    // Earlier texts are in the old reading, and saving one would garble the file.
    document.forgetUndo();
    updateRecentProgram(workspace);
}

void ProgramDocument::askToSaveAs(Workspace& workspace, const Action& then) {
    const fs::path first = options_.build.files.at(0);
    const auto chosen = [first, then](Workspace& w, const Paths& paths) {
        if (isSourceFile(first) && !isSourceFile(paths[0]))
            refuse("Save as writes the program's first file, {}, so give a name that ends as it does",
                   first.filename().string());
        saveProgramAs(w, paths[0], then);
    };
    const std::string title = fmt::format("Save the program's {} as", first.filename().string());
    workspace.dialogue.fileRequest = {
        title, fs::absolute(first).parent_path(), {first.extension().string()}, first.filename().string(), chosen};
}

bool collectProgramWork(Workspace& workspace) {
    if (!workspace.program() || !workspace.program()->collect()) return false;
    if (std::string notice = workspace.program()->takeNotice(); !notice.empty())
        workspace.dialogue.status = std::move(notice);
    return true;
}

bool pollProgramFiles(Workspace& workspace) {
    if (!workspace.program() || workspace.program()->isRecording()) return false;
    ProgramText& text = workspace.program()->text();
    std::vector<std::string> clashes = text.modifiedFiles();
    const DecodedFiles changes = text.findChanges();
    if (changes.empty()) return false;
    const Action reload = [changes](Workspace& w) {
        if (w.program()) w.program()->reloadTexts(w.program()->text().acceptChanges(changes));
        w.dialogue.status = "Reloaded " + changes.begin()->first;
    };
    std::erase_if(clashes, [&](const std::string& name) {
        return !changes.contains(name) || changes.at(name).text == text.texts().at(name);
    });
    if (clashes.empty()) reload(workspace);
    else
        workspace.dialogue.prompts.push_back({"The file has changed",
                                              fmt::format("Another program saved {}, and you have unsaved changes "
                                                          "there too. Undo brings those back after a reload.",
                                                          fmt::join(clashes, " and ")),
                                              {{"Reload", reload}, {"Keep mine", nullptr}}});
    return true;
}

void runProgramOnGpu(Workspace& workspace) {
    const std::string risk = riskToCard(workspace.program()->latest()->result);
    if (risk.empty()) {
        workspace.program()->requestTask(ProgramTask::RunOnGpu);
        return;
    }
    workspace.dialogue.ask(
        "The program may fault",
        fmt::format("It is not sent to the GPU unasked, because {}. A fault can disturb other programs on the card, "
                    "and this window too.",
                    risk),
        {{"Keep it off the card", nullptr},
         {"Run it anyway", [](Workspace& w) { w.program()->requestTask(ProgramTask::RunOnGpuAtRisk); }}});
}

void askToAllowWrites(Workspace& workspace) {
    const Action allow = [](Workspace& w) {
        if (w.program()) w.program()->allowWrites();
    };
    workspace.dialogue.ask(
        "These runs may change your files",
        fmt::format("Patches, live descriptors, the debugger and Undo run the program again, many times. This system "
                    "cannot keep "
                    "those runs from your files ({}). Allow them only if it does no harm for {} to write, rename or "
                    "delete files again and again.",
                    workspace.program()->whyNoAutomaticRuns(), workspace.program()->name()),
        {{"Keep my files safe", nullptr}, {"Allow them", allow}});
}

void openSiteAsScenario(Workspace& workspace, const Trace& trace, std::size_t texture,
                        std::optional<std::size_t> site) {
    Scenario scenario =
        site ? picturedScenarioOf(trace, trace.sites[*site]) : scenarioOf(trace.textures[texture].setup);
    if (!site) {
        scenario.data.pattern = Pattern::Ramp;
        scenario.notes = "The program never fetched from this texture, so the data and the fetches are made up.";
    }
    openScenario(workspace, scenario);
}

} // namespace texelscope
