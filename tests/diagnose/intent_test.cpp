#include "diagnose/diagnose.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

struct Case {
    const char* scenario;
    const char* id = "";
    const char* says = "";
};

constexpr std::string_view linearFilterKey = "texture.filterMode = 'linear'\n";

/// A scenario that starts with + has the linear filter.
Findings findingsOf(const Case& tried) {
    const std::string_view text = tried.scenario;
    return diagnoseTexture(
        parse(text.starts_with('+') ? std::string(linearFilterKey).append(text.substr(1)) : std::string(text)));
}

// clang-format off
constexpr auto idioms = std::to_array<Case>({
    {"+data.size = [12, 8]\nfetch.grid = {from = 0, to = [12, 8], count = [3, 2]}"},
    {"+data.size = [7, 5]\nfetch.grid = {from = 0, to = [6, 4], count = [3, 2]}"},
    {"+data.size = [12]\ntexture.normalizedCoords = true\nfetch.grid = {from = 0, to = 1, count = 6}"},
    {"+data.size = [6, 6]\nfetch.points = [[1, 3], [3, 3], [5, 3]]"},
    {"+fetch.points = [1, 2, 3, 4, 5, 6, 7]"},
    {"+data.size = [2, 2]\nfetch.points = [[1, 1]]"},
    {"+data.size = [64]\ntexture.normalizedCoords = true\nfetch.points = [0.25, 0.5]"},
    {"+data.size = [24]\ntexture.normalizedCoords = true\nfetch.points = [0.021, 0.063, 0.104]"},
    {"+data.size = [600, 3]"},
    {"+data.size = [12, 12]\nfetch.grid = {from = [0, 1], to = [12, 7], count = [6, 3]}"},
    {"+data.size = [12, 4]\nfetch.points = [[5, 0.5], [5, 1.5], [5, 2.5]]"},
    {"+data.size = [8, 8]\nfetch.grid = {from = 0, to = [8, 1], count = [32, 4]}"},
    {"data.size = [5, 4]\nfetch.points = [[0.5, -1], [2.5, 2], [4.5, 5]]"},
    {"data = {type = 'uint16', values = [15360, 16384]}\nchannel.kind = 'float'"},
    {"data = {type = 'float16', values = [1, 2]}\nchannel.kind = 'unsigned'\nfetch.type = 'ushort'"},
    {"data.size = [8, 1]\nfetch.function = 'tex1D'"},
    {"data.size = [4, 4]\nfetch = {function = 'tex2DLod', points = [[0.5, 0.5, 0], [2.5, 1.5, 0]]}"},
    {"data.values = [3, 3, 3]"},
    {"data.values = [0]"},
    {"+data.size = [16, 8]\ntexture.normalizedCoords = true\nfetch.grid = {from = 0, to = 0.5, count = [16, 8]}"},
    {"data.size = [6]\ntexture = {normalizedCoords = true, addressMode = 'clamp'}\nfetch.points = [0, 0.2, 0.4, 0.6, 0.8, 1]"},
    {"texture = {normalizedCoords = true, addressMode = 'wrap'}\nfetch.grid = {from = 0.5, to = 1.5, count = 8, offset = 0}"},
    {"resource.type = 'linear'\ntexture.addressMode = 'border'\nfetch.points = [-1, 3, 8]"},
    {"data.size = [6, 4]\nfetch.points = [[-0.5, 0.5], [6.5, 4.5]]"},
    {"data.size = [5, 6]\nfetch.grid = {from = -1, to = [6, 7], count = [7, 8]}"},
    {"data = {channels = 4, size = [2, 2]}\nfetch.grid = {from = -1, to = 3, count = 4}"},
    {"data.size = [16, 16]\nresource = {type = 'mipmappedArray', levels = 5}\ntexture = {normalizedCoords = true, maxMipmapLevelClamp = 2}"},
});

constexpr auto warnings = std::to_array<Case>({
    {"+fetch.points = [0, 2, 4, 6]", "half-texel-offset", "x = 2 * i,"},
    {"+fetch.points = [0, 1, 2, 3]", "half-texel-offset", "x = i,"},
    {"+data.size = [32]\nfetch.points = [3, 4, 5, 6]", "half-texel-offset", "unless you want that average"},
    {"texture = {normalizedCoords = true, addressMode = 'clamp'}\nfetch.grid = {from = 0.5, to = 1.5, count = 8, offset = 0}", "half-texel-offset", "i / N + 0.5"},
    {"data.size = [6]\ntexture.normalizedCoords = true\nfetch.points = [0, 0.2, 0.4, 0.6, 0.8, 1]", "half-texel-offset", "last texel is never read"},
    {"data.size = [16, 8]\ntexture.normalizedCoords = true\nfetch.grid = {from = 0, to = [2, 0.5], count = [16, 8]}", "size-axes-swapped", "divided by the height, 8"},
    {"data.size = [16, 8]\ntexture.normalizedCoords = true\nfetch.grid = {from = 0, to = [1, 0.5], count = [16, 8]}", "size-axes-swapped", "divided by the width, 16"},
    {"data = {channels = 4, size = [10, 3]}\nfetch.grid = {from = 0, to = [30, 3], count = [30, 3]}", "coords-count-scalars", "Divide x by 3"},
    {"+data.size = [50]\ntexture.normalizedCoords = true\nfetch.points = [0.0204, 0.0408, 0.9795]", "half-texel-offset", "i / (N - 1)"},
    {"+data.size = [30]\ntexture.normalizedCoords = true\nfetch.points = [0.033, 0.067, 0.133]", "half-texel-offset", "x = i / N"},
    {"data.size = [30, 8]\nfetch.grid = {from = 0, to = [8, 30], count = [8, 30]}", "size-axes-swapped", "y runs from 0.5 to 29.5"},
    {"data.size = [4, 5, 9]\nfetch.grid = {from = 0, to = [9, 5, 4], count = [9, 5, 4]}", "size-axes-swapped", "the depth is 9"},
    {"data.size = [6, 20]\ntexture.addressMode = 'wrap'\nfetch.grid = {from = -1, to = [21, 7], count = [22, 8]}", "size-axes-swapped"},
    {"data = {channels = 2, size = [10, 3]}\ntexture.addressMode = 'wrap'\nfetch.grid = {from = 0, to = [20, 3], count = [20, 3]}", "coords-count-scalars", "Divide x by 2"},
    {"data = {type = 'uint16', values = [1, 2, 300]}\nchannel.kind = 'float'\nfetch.points = [0.5, 2.5]", "data-type-mismatch"},
    {"data = {channels = 2, values = [0, 1, 0, 2]}\nfetch.type = 'float'", "all-zero", "other channels"},
});

constexpr auto notes = std::to_array<Case>({
    {"data.size = [24, 4]\nfetch.grid = {from = 0, to = [8, 4], count = [8, 4]}", "part-never-read", "first 1/3"},
    {"data.size = [16]\nresource.type = 'linear'\nfetch.points = [0, 1, 2, 3]", "part-never-read", "first 1/4"},
    {"+data.size = [9]\nfetch.grid = {from = 0.5, to = 9.5, count = 6, offset = 0}", "resize-shifted", "by 0.25 texels"},
    {"+fetch.grid = {from = 0, to = 8, count = 32, offset = 0}", "resize-shifted", "i * 0.25,"},
    {"+texture.addressMode = 'clamp'\nfetch.points = [0, 2.3, 8]", "lookup-ends-flat", "u * (N - 1) + 0.5"},
    {"+texture.normalizedCoords = true\nfetch.points = [0, 0.3, 1]", "lookup-ends-flat", "are blended"},
    {"+data.size = [4, 4]\ntexture.addressMode = 'border'\nfetch.grid = {from = 0, to = 4, count = 8}", "border-blends-edge", "x and y"},
    {"texture.addressMode = 'border'\nfetch.points = [-1.5, 8.5]", "uniform-texels", "borderColor"},
    {"texture.normalizedCoords = true\nfetch.points = [0, 0, 0, 0]", "uniform-texels", "A division of integers"},
    {"+fetch.points = [1.7, 2.1]", "weight-error", "in the kernel"},
    {"+data = {type = 'float16', values = [2048, 2050]}\nfetch.points = [0.75, 1.5]", "result-rounding", "in the kernel"},
    {"+data.size = [60000]\ntexture.normalizedCoords = true\nfetch.points = [0.000025, 0.000075, 0.000125]", "coordinate-precision", "in the kernel"},
    {"data.size = [12]\ntexture.normalizedCoords = true\nfetch.grid = {from = 0, to = 1, count = 12, offset = 0}", "coordinate-precision", "8 of the 12"},
});

constexpr auto withoutNote = std::to_array<Case>({
    {"+data.size = [9]\nfetch.grid = {from = 0, to = 9, count = 6}", "resize-shifted"},
    {"+data.size = [4, 4]\nfetch.grid = {from = [0.25, 0], to = [4.25, 4], count = 8}", "resize-shifted"},
    {"+data.size = [4, 4]\nfetch.grid = {from = 0, to = 5, count = 5, offset = 0}", "lookup-ends-flat"},
    {"+fetch.points = [0.5, 2.25, 4, 5.75, 7.5]", "resize-shifted"},
    {"+texture.normalizedCoords = true\ntexture.addressMode = 'wrap'\nfetch.points = [0, 0.3, 1]", "lookup-ends-flat"},
    {"+texture.addressMode = 'border'\nfetch.points = [-0.75, 0.25, 3.5]", "border-blends-edge"},
    {"+data = {type = 'float16', values = [2048, 2050]}\nfetch.points = [0.75, 1.5]", "weight-error"},
    {"+fetch.points = [1.7, 2.1]", "result-rounding"},
    {"+data.size = [60000]\ntexture.normalizedCoords = true\nfetch.points = [0.000025, 0.000075, 0.000125]", "weight-error"},
});
// clang-format on

} // namespace

TEST(Intent, SoundIdiomsStayQuiet) {
    for (const Case& idiom : idioms) EXPECT_THAT(faultIds(findingsOf(idiom)), IsEmpty()) << idiom.scenario;
}

TEST(Intent, EachMistakeIsTheOnlyCauseNamed) {
    for (const Case& mistake : warnings) {
        SCOPED_TRACE(mistake.scenario);
        Findings findings = findingsOf(mistake);
        std::erase_if(findings, [](const Finding& f) { return f.cause.has_value(); });
        ASSERT_THAT(faultIds(findings), ElementsAre(mistake.id));
        EXPECT_THAT(findings[0].message, HasSubstr(mistake.says));
    }
}

TEST(Intent, WhatMayBeMeantIsANote) {
    for (const Case& habit : notes) {
        SCOPED_TRACE(habit.scenario);
        const Findings findings = findingsOf(habit);
        EXPECT_THAT(faultIds(findings), IsEmpty());
        const Finding* note = findingCalled(findings, habit.id);
        ASSERT_NE(note, nullptr);
        EXPECT_THAT(note->message, HasSubstr(habit.says));
    }
    for (const Case& sound : withoutNote)
        EXPECT_EQ(findingCalled(findingsOf(sound), sound.id), nullptr) << sound.scenario;
}

} // namespace texelscope::test
