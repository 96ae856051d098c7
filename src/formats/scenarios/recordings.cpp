#include "formats/scenarios/recordings.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>
#include <zlib.h>

namespace texelscope {

Recording recordingOf(std::string name, std::string group, std::string scenario, const Outcome& outcome) {
    const Call* failure = outcome.firstFailure();
    Recording recording{std::move(name), std::move(group), std::move(scenario), outcome.status(),
                        failure != nullptr ? failure->name : ""};
    for (std::size_t i = 0; failure == nullptr && i < outcome.words.size(); i += outcome.components) {
        recording.bits.emplace_back(&outcome.words[i], &outcome.words[i] + outcome.components);
    }
    return recording;
}

std::vector<Recording> readRecordings(const std::filesystem::path& path) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) refuse("{}: {}", path.string(), std::strerror(errno));
    std::string text;
    std::array<char, 65536> chunk{};
    for (int got = 0; (got = gzread(file.get(), chunk.data(), chunk.size())) > 0;)
        text.append(chunk.data(), static_cast<std::size_t>(got));

    std::vector<Recording> recordings;
    for (const std::string_view line : split(trimmed(text), '\n')) {
        const auto json = nlohmann::json::parse(line);
        const auto textOrEmpty = [&](const char* key) {
            return json.at(key).is_null() ? std::string() : json.at(key).get<std::string>();
        };
        Recording& recording = recordings.emplace_back(Recording{json.at("name"), json.at("group"), json.at("scenario"),
                                                                 json.at("status"), textOrEmpty("failed_call")});
        if (!json.at("bits").is_null()) json.at("bits").get_to(recording.bits);
        if (json.contains("finding")) recording.finding = textOrEmpty("finding");
    }
    return recordings;
}

void writeRecordings(const std::filesystem::path& path, std::span<const Recording> recordings) {
    gzFile file = gzopen(path.c_str(), "wb");
    if (file == nullptr) refuse("cannot write {}: {}", path.string(), std::strerror(errno));
    bool written = true;
    for (const Recording& r : recordings) {
        nlohmann::ordered_json json{{"name", r.name},     {"group", r.group},       {"scenario", r.scenario},
                                    {"status", r.status}, {"failed_call", nullptr}, {"bits", nullptr}};
        if (r.failedCall.empty()) json["bits"] = r.bits;
        else json["failed_call"] = r.failedCall;
        written = written && gzputs(file, (json.dump() + '\n').c_str()) > 0;
    }
    if (gzclose(file) != Z_OK || !written) refuse("cannot write {}: {}", path.string(), std::strerror(errno));
}

} // namespace texelscope
