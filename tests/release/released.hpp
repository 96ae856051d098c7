#pragma once

#include "support/testing.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

/// Replays what the releases saved and answered; see the README in each tests/data/release-* folder.
namespace texelscope::test::release {

using Json = nlohmann::json;
using Keys = std::set<std::string>;
using Arguments = std::vector<std::string>;

inline std::filesystem::path firstRelease(const std::filesystem::path& name) { return dataFile("release-0.1") / name; }
inline std::filesystem::path secondRelease(const std::filesystem::path& name) {
    return dataFile("release-cd3658d") / name;
}

inline std::string contentOf(const std::filesystem::path& file) { return readFile(file, std::size_t{1} << 20); }
inline Json jsonIn(const std::filesystem::path& file) { return Json::parse(contentOf(file)); }

inline std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder, std::string_view ending) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ending) files.push_back(entry.path());
    }
    return files;
}

/// Passes over other lines, since standard error is mixed in.
inline std::vector<Json> jsonLinesIn(const std::string& text) {
    std::vector<Json> objects;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('{')) objects.push_back(Json::parse(line));
    }
    return objects;
}

inline std::vector<Json> rowsIn(const std::filesystem::path& file) {
    std::vector<Json> rows = jsonLinesIn(contentOf(file));
    EXPECT_FALSE(rows.empty()) << file;
    return rows;
}

/// Without a GPU or a display, as the answers were recorded, so that every machine gives the same.
inline Finished executeHeadless(const Arguments& command) {
    return execute(command, {"CUDA_VISIBLE_DEVICES=", "DISPLAY=", "WAYLAND_DISPLAY="});
}

inline Finished runHeadless(Arguments arguments) {
    arguments.insert(arguments.begin(), builtProgram("texelscope").string());
    return executeHeadless(arguments);
}

} // namespace texelscope::test::release
