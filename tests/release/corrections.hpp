#pragma once

#include "release/released.hpp"

/// Where today's findings differ from the release's on purpose, and why.
namespace texelscope::test::release {

struct ReplacedFinding {
    std::string_view file;
    std::string_view released;
    std::string_view today;
};

constexpr auto replacedFindings = std::to_array<ReplacedFinding>({
    // Its weights are exact; the loss is in the result.
    {"loose-spelling.toml", "weight-error", "result-rounding"},
    // Nobody chose the wrap or the range.
    {"hand-written/values-only.toml", "address-mode-ignored", "effective-value"},
    // The picture really has one colour.
    {"scenarios/jpeg.toml", "all-constant", "uniform-texels"},
});

/// Takes a finding that was replaced out of both answers, once it is seen to be there.
inline void takeOutReplaced(Json& released, Json& today) {
    const auto takeOut = [](Json& answer, std::string_view id) {
        return std::erase_if(answer["findings"].get_ref<Json::array_t&>(),
                             [&](const Json& finding) { return finding.at("id") == id; });
    };
    for (const ReplacedFinding& replaced : replacedFindings) {
        if (!released.at("file").get<std::string>().ends_with(replaced.file)) continue;
        takeOut(released, replaced.released);
        EXPECT_EQ(takeOut(today, replaced.today), 1U) << replaced.file;
    }
}

/// Notes that the release did not have.
inline void takeOutNewNotes(Json& today) {
    const Keys newNotes{"key-ignored", "result-rounding", "part-never-read"};
    std::erase_if(today["findings"].get_ref<Json::array_t&>(),
                  [&](const Json& finding) { return newNotes.contains(finding.at("id").get<std::string>()); });
}

/// A symptom now has the verdict of its cause, and what CUDA leaves undefined is no longer called silent.
inline void correctVerdict(Json& released, const Json& today) {
    const Keys undefined{"host-pointer-on-device", "pointer-type-mismatch", "shared-out-of-bounds", "shared-race",
                         "shared-unwritten"};
    const bool hasCause = today.contains("cause") && !today.at("cause").is_null();
    if (hasCause || (undefined.contains(today.at("id").get<std::string>()) && today.at("cuda") == "undefined"))
        released["cuda"] = today.at("cuda");
}

/// There may be more fixes, and a label may be followed by what the fix gives up or leaves to do.
inline void correctFixes(Json& released, const Json& today) {
    const auto continues = [](const Json& text, const Json& label) {
        return text.is_string() && text.get<std::string>().starts_with(label.get<std::string>());
    };
    const auto isOffered = [&](const Json& label) {
        return std::ranges::any_of(today.at("fixes"), [&](const Json& text) { return continues(text, label); });
    };
    if (std::ranges::all_of(released.at("fixes"), isOffered)) released["fixes"] = today.at("fixes");
    if (released.at("fix").is_string() && continues(today.at("fix"), released.at("fix")))
        released["fix"] = today.at("fix");
}

inline void applyCorrections(Json& released, Json& today) {
    if (!released.contains("findings") || !today.contains("findings")) return;
    if (released.contains("file") && released.at("file").is_string()) takeOutReplaced(released, today);
    takeOutNewNotes(today);
    for (std::size_t i = 0; i < std::min(released["findings"].size(), today["findings"].size()); ++i) {
        correctVerdict(released["findings"][i], today["findings"][i]);
        correctFixes(released["findings"][i], today["findings"][i]);
    }
}

} // namespace texelscope::test::release
