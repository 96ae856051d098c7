#include "cli/report.hpp"

#include "base/text.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

void addSamples(Json& json, const Evaluation& evaluation) {
    const Outcome& outcome = evaluation.outcome;
    json["shape"] = outcome.shape;
    json["statistics"] = Json::array();
    for (const ComponentStatistics& c : outcome.statistics.components) {
        const bool any = c.min <= c.max;
        json["statistics"].push_back({{"min", any ? Json(c.min) : Json()},
                                      {"max", any ? Json(c.max) : Json()},
                                      {"zeros", c.zeros},
                                      {"non_finite", c.nonFinite}});
    }
    for (std::size_t i = 0; i < evaluation.scenario().fetch.points.size(); ++i) {
        Json values = Json::array();
        Json bits = Json::array();
        for (const std::uint32_t word : outcome.words.view().subspan(i * outcome.components, outcome.components)) {
            const double value = wordValue(outcome.kind, word);
            values.push_back(outcome.kind == ChannelKind::Float ? numberJson(value)
                                                                : Json(static_cast<std::int64_t>(value)));
            bits.push_back(word);
        }
        json["samples"].push_back(std::move(values));
        json["bits"].push_back(std::move(bits));
    }
}

void addLab(Json& json, const LabResult& lab) {
    json["may_fault"] = lab.mayFault;
    json["values"] = Json::array();
    for (std::size_t i = 0; i < lab.values.size(); ++i)
        json["values"].push_back(lab.isDefined(i) ? numberJson(lab.values[i]) : Json());
    for (const Timing& timing : lab.timings)
        json["timings"].push_back(
            {{"method", timing.method}, {"milliseconds", timing.milliseconds}, {"agrees", timing.agrees}});
    if (!lab.localBytes.empty()) json["local_bytes"] = lab.localBytes;
    if (lab.pitch != 0) json["pitch"] = lab.pitch;
    if (!lab.compilerLog.empty()) json["compiler_log"] = lab.compilerLog;
}

constexpr std::size_t mostShownValues = 16;

std::string samplesText(const Evaluation& evaluation) {
    const Outcome& outcome = evaluation.outcome;
    const Fetch& fetch = evaluation.scenario().fetch;
    std::string text;
    for (std::size_t i = 0; i < std::min(fetch.points.size(), mostShownValues); ++i) {
        std::vector<std::string> values;
        values.reserve(outcome.components);
        for (std::size_t c = 0; c < outcome.components; ++c)
            values.push_back(formatWord(outcome.kind, outcome.sample(i)[c]));
        text += fmt::format("  {} = {}\n", describeFetch(fetch, fetch.points[i]), fmt::join(values, ", "));
    }
    if (!fetch.points.empty() && fetch.points.size() <= mostShownValues) return text;
    const ComponentStatistics all = outcome.statistics.overall();
    return text + fmt::format("  {} samples: min {:.7g}, max {:.7g}, {} zero, {} non-finite\n",
                              outcome.statistics.samples, all.min, all.max, all.zeros, all.nonFinite);
}

std::string labText(const LabResult& lab) {
    std::vector<std::string> values;
    values.reserve(mostShownValues);
    for (std::size_t i = 0; i < std::min(lab.values.size(), mostShownValues); ++i)
        values.push_back(lab.isDefined(i) ? fmt::format("{:.7g}", lab.values[i]) : "undefined");
    std::string text = lab.compilerLog;
    if (lab.mayFault) text += "  the outcome is undefined, so the model gives no values\n";
    if (!values.empty())
        text +=
            fmt::format("  values: {}{}\n", fmt::join(values, ", "), lab.values.size() > values.size() ? ", ..." : "");
    for (const Timing& timing : lab.timings)
        text += fmt::format("  {}: {:.4f} ms, {}\n", timing.method, timing.milliseconds,
                            timing.agrees ? "same values" : "different values");
    return text;
}

} // namespace

Json numberJson(double value) {
    if (std::isnan(value)) return "nan";
    if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
    return value;
}

Json evaluationJson(const std::string& file, const Evaluation& evaluation, const SourceLines& lines) {
    const Call* failure = evaluation.firstFailure();
    Json json{{"file", file},
              {"backend", evaluation.backend == Backend::Cuda ? "cuda" : "cpu"},
              {"device", evaluation.device.name},
              {"status", failure != nullptr ? failure->status : std::string(successStatus)},
              {"failed_call", failure != nullptr ? Json(failure->name) : Json()}};
    if (!evaluation.whyModel.empty()) json["why_model"] = evaluation.whyModel;
    if (evaluation.lab) addLab(json, *evaluation.lab);
    else addSamples(json, evaluation);
    json["findings"] = FindingReport("", lines).json(evaluation.findings);
    return json;
}

void printJson(const Json& json) { fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace)); }

std::string evaluationText(const std::string& file, const Evaluation& evaluation, const SourceLines& lines) {
    const Call* failure = evaluation.firstFailure();
    std::string text = fmt::format("{}: {}{}: ", printable(file),
                                   evaluation.backend == Backend::Cuda ? "" : "CPU model of ", evaluation.device.name);
    if (failure == nullptr) text += "no call failed\n";
    else
        text += fmt::format("{} returned {}{}\n", failure->name, failure->status,
                            evaluation.lab ? "" : "; a program that ignores it gets:");
    if (!evaluation.whyModel.empty() && gpuPresence().whyNone.empty())
        text = fmt::format("{}: the GPU was not used: {}\n{}", printable(file), evaluation.whyModel, text);
    return text + (evaluation.lab ? labText(*evaluation.lab) : samplesText(evaluation)) +
           FindingReport(file, lines).text(evaluation.findings);
}

} // namespace texelscope
