#include "formats/lessons/lesson_file.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/lessons/lesson_bundle.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "formats/scenarios/scenario_patch.hpp"
#include "formats/scenarios/side_files.hpp"
#include "formats/scenarios/toml_document.hpp"
#include "formats/scenarios/toml_editing.hpp"
#include "scenario/fields/spelling.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

/// A step's text, and the comments just above it.
struct StepText {
    std::string comments;
    std::string body;
};

struct LessonText {
    std::string head;
    std::vector<StepText> steps;
};

LessonText cutIntoSteps(const std::string& text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto joined = [&](std::size_t first, std::size_t end) {
        const std::string part = fmt::to_string(fmt::join(std::span(lines).subspan(first, end - first), "\n"));
        return end > first && (end < lines.size() || !part.ends_with('\n')) ? part + '\n' : part;
    };
    LessonText parts;
    std::size_t end = lines.size();
    const toml::table document = parseDocument(text, "the lesson");
    const toml::array& steps = *findKey(document, "step")->as_array();
    for (std::size_t i = steps.size(); i-- > 0;) {
        if (steps[i].as_table()->is_inline()) refuse("the steps are written as a list");
        const std::size_t header = steps[i].source().begin.line - 1;
        std::size_t first = header;
        while (first > 0 && trimmed(lines[first - 1]).starts_with('#')) --first;
        parts.steps.insert(parts.steps.begin(), {joined(first, header), joined(header, end)});
        end = first;
    }
    parts.head = joined(0, end);
    return parts;
}

/// The old step that a new one came from: an equal one, or else the next, if no new step is equal to that.
std::optional<std::size_t> ancestorOf(const LessonStep& step, std::size_t next, const Lesson& before,
                                      const Lesson& after) {
    const std::vector<LessonStep>& old = before.steps;
    if (next < old.size() && old[next] == step) return next;
    if (const auto equal = std::ranges::find(old, step); equal != old.end())
        return static_cast<std::size_t>(equal - old.begin());
    const bool replacesNext = next < old.size() && std::ranges::find(after.steps, old[next]) == after.steps.end();
    return replacesNext ? std::optional(next) : std::nullopt;
}

std::optional<std::string> patchedStep(std::string text, const LessonStep& before,
                                       const std::filesystem::path& oldFolder, const LessonStep& after,
                                       const std::filesystem::path& path, const LessonStep* previous) {
    const auto oldKeys = writtenStepKeys(before, oldFolder);
    const auto newKeys = writtenStepKeys(after, path.parent_path());
    for (std::size_t i = 0; i < newKeys.size(); ++i) {
        if (newKeys[i] != oldKeys[i])
            text = withTomlValue(std::move(text), fmt::format("step.{}", newKeys[i].first), newKeys[i].second);
    }
    if (before.scenario() == nullptr || after.scenario() == nullptr)
        return readLessonStep(text, path, previous) == after ? std::optional(text) : std::nullopt;
    const toml::table document = parseDocument(text, path);
    const toml::table& keys = *findKey(document, "step")->as_array()->front().as_table();
    const bool whole = findKey(keys, "scenario") != nullptr && findKey(keys, "edit") == nullptr;
    const auto startIn = [&](const std::string& written) {
        const LessonStep step = readLessonStep(written, path, previous);
        return step.scenario() != nullptr ? step.scenario()->start : Scenario();
    };
    std::optional<std::string> patched = patchedScenario(std::move(text), whole ? "step.scenario." : "step.edit.",
                                                         {&before.scenario()->start, oldFolder},
                                                         {&after.scenario()->start, path.parent_path()}, startIn);
    return patched && readLessonStep(*patched, path, previous) == after ? patched : std::nullopt;
}

std::optional<std::string> patchedLesson(const LessonFile& original, const Lesson& lesson,
                                         const std::filesystem::path& path) {
    try {
        const DecodedText decoded = decodeText(original.text);
        const LessonText old = cutIntoSteps(decoded.text);
        const bool sameTitle = lesson.title == original.lesson.title && path.stem() == original.path.stem();
        std::string text = sameTitle ? old.head : withTomlValue(old.head, "title", quotedToml(lesson.title));
        std::size_t next = 0;
        const LessonStep* previous = nullptr;
        for (const LessonStep& step : lesson.steps) {
            std::optional<std::string> kept;
            if (const auto from = ancestorOf(step, next, original.lesson, lesson)) {
                text += old.steps[*from].comments;
                try {
                    kept = patchedStep(old.steps[*from].body, original.lesson.steps[*from], original.path.parent_path(),
                                       step, path, previous);
                } catch (const UserError&) {
                    kept.reset(); // such as a step that went on from the one before, and now comes first
                }
                if (!kept) text += inLineEndingsOf(decoded.text, commentsIn(old.steps[*from].body));
                next = *from + 1;
            }
            text += kept ? *kept : inLineEndingsOf(decoded.text, writeLessonStep(step, path.parent_path()) + '\n');
            previous = &step;
        }
        return readLesson(text, path) == lesson ? std::optional(inEncodingOf(decoded, text)) : std::nullopt;
    } catch (const UserError&) {
        return std::nullopt;
    }
}

} // namespace

LessonFile loadLessonFile(const std::string& name, Progress* progress) {
    if (name.starts_with(builtInLessonMark)) {
        const std::vector<std::string> names = builtInLessonNames();
        const auto found = std::ranges::find(names, name.substr(builtInLessonMark.size()));
        if (found == names.end())
            refuse("{}: there is no such lesson; there are {}", printable(name), fmt::join(names, ", "));
        return {.lesson = builtInLessons()[static_cast<std::size_t>(found - names.begin())]};
    }
    if (hasBundleEnding(name)) return {.lesson = readBundle(name, progress)};
    const std::string text = readFile(name, limits::documentBytes, progress);
    if (!isLesson(text, name)) refuse("{}: this is no lesson, since it has no [[step]]", name);
    return {std::filesystem::absolute(name), text, readLesson(text, name)};
}

LessonFile saveLesson(Lesson lesson, const std::filesystem::path& path, const LessonFile* original) {
    requireWhole(lesson);
    refuseToReplace(path, dataFilesOf(lesson));
    for (Scenario* scenario : scenariosOf(lesson)) *scenario = storable(*scenario, path);
    const std::optional<std::string> patched =
        original != nullptr ? patchedLesson(*original, lesson, path) : std::nullopt;
    LessonFile file{std::filesystem::absolute(path), patched ? *patched : writeLesson(lesson, path.parent_path()),
                    std::move(lesson)};
    writeFileAtomically(path, file.text);
    return file;
}

} // namespace texelscope
