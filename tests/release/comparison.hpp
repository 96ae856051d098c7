#pragma once

#include "base/toml_library.hpp"
#include "release/released.hpp"

#include <zlib.h>

/// What a later build must keep of a released file or answer: its keys and values, but not its wording.
namespace texelscope::test::release {

inline Keys wordingAnd(Keys others = {}) {
    others.insert({"message", "compiler_log", "error", "remark"});
    return others;
}

inline Json tomlAsJson(const std::string& text) {
    const toml::table table = toml::parse(text);
    std::ostringstream json;
    json << toml::json_formatter(table);
    return Json::parse(json.str());
}

/// The form in which the fixtures hold a lab's thousands of values.
inline Json digestOf(const std::vector<double>& values) {
    return {{"length", values.size()},
            {"crc32", crc32_z(0, reinterpret_cast<const Bytef*>(values.data()), values.size() * sizeof(double))}};
}

/// A note of another kind changes no exit code, so a later build may add it.
inline Json withoutNewNotes(Json findings, const Json& released) {
    std::erase_if(findings.get_ref<Json::array_t&>(), [&](const Json& finding) {
        const auto isOfItsKind = [&](const Json& known) { return known.at("id") == finding.at("id"); };
        return finding.at("severity") == "note" && std::ranges::none_of(released, isOfItsKind);
    });
    return findings;
}

/// The notes that a race got have become one warning, as the changelog says. That changes no exit code.
inline Json withoutMildRaces(Json findings, const Json& released) {
    std::erase_if(findings.get_ref<Json::array_t&>(), [&](const Json& finding) {
        const auto isRace = [](const Json& one) {
            return one.at("id") == "global-race" || one.at("id") == "surface-writes-overlap";
        };
        const auto wasWarnedOf = [&](const Json& known) {
            return isRace(known) && known.at("severity") != "note" && known.at("line") == finding.at("line");
        };
        return finding.contains("line") && isRace(finding) &&
               (finding.at("severity") == "note" || std::ranges::none_of(released, wasWarnedOf));
    });
    return findings;
}

/// A finding may point to more lines than it did.
inline Json withoutNewLines(Json related, const Json& released) {
    std::erase_if(related.get_ref<Json::array_t&>(), [&](const Json& remark) {
        return std::ranges::none_of(released, [&](const Json& known) { return known.at("line") == remark.at("line"); });
    });
    return related;
}

/// A fix is all wording, so only its presence is held. A finding may gain fixes.
inline void expectFixesKept(const Json& released, const Json& today, const std::string& place) {
    if (released.is_array()) EXPECT_TRUE(today.is_array() && today.size() >= released.size()) << place << ": " << today;
    else EXPECT_TRUE(today.is_string() || (today.is_null() && released.is_null())) << place << ": " << today;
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
            else if (key == "fix" || key == "fixes") expectFixesKept(value, today.at(key), inner);
            else if (key == "findings")
                expectKept(withoutMildRaces(value, value),
                           withoutMildRaces(withoutNewNotes(today.at(key), value), value), inner, mayChange);
            else if (key == "related") expectKept(value, withoutNewLines(today.at(key), value), inner, mayChange);
            else if (key == "count" && value.is_null())
                EXPECT_TRUE(today.at(key).is_null() || today.at(key).is_number()) << inner;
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
