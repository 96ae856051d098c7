#pragma once

#include "support/testing.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <zlib.h>

/// Replays what version 0.1 saved and answered; see tests/data/release-0.1/README.md.
namespace texelscope::test::release {

using Json = nlohmann::json;
using Keys = std::set<std::string>;
using Arguments = std::vector<std::string>;

inline std::filesystem::path releasedFile(const std::filesystem::path& name) { return dataFile("release-0.1") / name; }
inline std::string contentOf(const std::filesystem::path& file) { return readFile(file, std::size_t{1} << 20); }

/// Passes over other lines, since standard error is mixed in.
inline std::vector<Json> jsonLinesIn(const std::string& text) {
    std::vector<Json> objects;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('{')) objects.push_back(Json::parse(line));
    }
    return objects;
}

inline std::vector<Json> releasedRows(const std::string& name) {
    return jsonLinesIn(contentOf(releasedFile("answers") / name));
}

/// Without a GPU or a display, as the answers were recorded, so that every machine gives the same.
inline Finished runHeadless(Arguments arguments) {
    arguments.insert(arguments.begin(), builtProgram("texelscope").string());
    return execute(arguments, {"CUDA_VISIBLE_DEVICES=", "DISPLAY=", "WAYLAND_DISPLAY="});
}

/// The form in which the fixtures hold a lab's thousands of values.
inline Json digestOf(const std::vector<double>& values) {
    return {{"length", values.size()},
            {"crc32", crc32_z(0, reinterpret_cast<const Bytef*>(values.data()), values.size() * sizeof(double))}};
}

/// Objects may gain keys, and a key in `mayChange` need only keep its type. All else must be as released.
inline void expectKept(const Json& released, const Json& today, const std::string& place, const Keys& mayChange = {}) {
    if (released.contains("crc32") && today.is_array()) {
        expectKept(released, digestOf(today.get<std::vector<double>>()), place);
    } else if (released.is_object() && today.is_object()) {
        for (const auto& [key, value] : released.items()) {
            const std::string inner = std::string(place).append("/").append(key);
            if (!today.contains(key)) ADD_FAILURE() << inner << " is gone";
            else if (mayChange.contains(key)) EXPECT_STREQ(today.at(key).type_name(), value.type_name()) << inner;
            else expectKept(value, today.at(key), inner, mayChange);
        }
    } else if (released.is_array() && today.is_array() && released.size() == today.size()) {
        for (std::size_t i = 0; i < released.size(); ++i)
            expectKept(released[i], today[i], place + "/" + std::to_string(i), mayChange);
    } else {
        // As text, which tells 1 from 1.0 and 0.0 from -0.0.
        EXPECT_EQ(today.dump(), released.dump()) << place;
    }
}

} // namespace texelscope::test::release
