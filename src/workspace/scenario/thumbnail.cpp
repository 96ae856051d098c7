#include "workspace/scenario/thumbnail.hpp"

#include "base/limits.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "labs/labs.hpp"
#include "scenario/plan/plan.hpp"

#include <cmath>

namespace texelscope {

namespace {

constexpr std::size_t mostThumbnailBytes = 64 * limits::mebibyte;

SmallPicture shrunk(const Extent& size, std::size_t channels, const std::function<double(std::size_t)>& valueAt) {
    constexpr std::size_t longest = 128;
    const std::size_t step = divideUp(std::max(size[0], size[1]), longest);
    SmallPicture picture{{divideUp(size[0], step), divideUp(size[1], step)}, channels};
    picture.statistics.components.resize(channels);
    for (std::size_t y = 0; y < size[1]; y += step) {
        for (std::size_t x = 0; x < size[0]; x += step) {
            for (std::size_t c = 0; c < channels; ++c) {
                const double value = valueAt(((size[2] / 2 * size[1] + y) * size[0] + x) * channels + c);
                picture.statistics.components[c].add(value);
                picture.values.push_back(static_cast<float>(value));
            }
        }
    }
    return picture;
}

SmallPicture labPicture(const Scenario& scenario) {
    const std::vector<double> values = modelLab(scenario).values;
    if (values.empty()) return {};
    constexpr std::size_t shortRow = 16;
    const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(values.size())));
    return shrunk(values.size() <= shortRow ? Extent{values.size(), 1, 1} : Extent{side, side, 1}, 1,
                  [&](std::size_t i) { return values[i]; });
}

} // namespace

Thumbnail thumbnailOf(Engine& engine, Scenario scenario) {
    if (scenario.lab != Lab::Texture) return {.result = labPicture(scenario)};
    const std::size_t sampleBytes = texelCount(resultShape(scenario)) * sizeof(Words);
    if (std::max(planFor(scenario, {}).hostBytes, sampleBytes) > mostThumbnailBytes) return {};
    const bool hasCode = !std::exchange(scenario.kernel.source, {}).empty();
    const Evaluation run =
        engine.evaluate({.scenario = scenario, .backend = BackendChoice::Cpu, .inspect = true, .diagnose = false});
    Thumbnail thumbnail{.resultIsShapedAsSource =
                            scenario.fetch.points.empty() && scenario.fetch.grid == decltype(scenario.fetch.grid)()};
    if (const auto& source = run.source)
        thumbnail.source = shrunk(source->levels[0].size, source->format.channels, [&](std::size_t i) {
            return loadScalar(source->format.type, source->memory.data(), i);
        });
    if (const Outcome& outcome = run.outcome; !hasCode && !outcome.words.empty())
        thumbnail.result = shrunk(outcome.shape, outcome.components,
                                  [&](std::size_t i) { return wordValue(outcome.kind, outcome.words[i]); });
    return thumbnail;
}

Thumbnail makeThumbnail(Engine& engine, const std::string& name) {
    constexpr std::string_view preset = "preset:";
    try {
        if (name.starts_with(preset)) return thumbnailOf(engine, loadPreset(name.substr(preset.size())));
        return dataFileBytes(name) <= mostThumbnailBytes ? thumbnailOf(engine, loadScenario(name).scenario)
                                                         : Thumbnail();
    } catch (const UserError&) {
        return {}; // a program, a lesson, or a file that has gone
    }
}

} // namespace texelscope
