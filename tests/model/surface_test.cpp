#include "codegen/own_kernel.hpp"
#include "codegen/program.hpp"
#include "diagnose/diagnose.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "model/model.hpp"
#include "model/surface_run.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/edits/field_edits.hpp"
#include "scenario/random/random_scenario.hpp"
#include "scenario/surface/surface_hazard.hpp"
#include "scenario/surface/write_pass.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

std::vector<double> modelled(const std::string& toml) { return valuesOf(runModel(parse(toml))); }

/// Edits of the preset surface-read, with the model's status.
constexpr auto hazardousEdits = std::to_array<std::pair<const char*, const char*>>({
    {"fetch.points = [[0, 0], [5, 1]]", "cudaErrorMisalignedAddress"},
    {"fetch.grid = {from = 0, to = [6, 4], count = [6, 4]}", "cudaErrorMisalignedAddress"},
    {"fetch = {boundaryMode = 'trap', points = [[0, 4]]}", "cudaErrorIllegalAddress"},
    {"fetch = {boundaryMode = 'trap', grid = {count = [7, 4]}}", "cudaErrorIllegalAddress"},
    {"fetch.function = 'surf3Dread'", "cudaSuccess"},
    {"resource.type = 'pitch2D'", "cudaErrorInvalidValue"},
    {"surface = {function = 'surf2Dwrite', xStep = 1, boundaryMode = 'zero'}", "cudaErrorMisalignedAddress"},
    {"surface = {function = 'surf2Dwrite', xOffset = -2}", "cudaErrorIllegalAddress"},
    {"surface.function = 'surf1Dwrite'", "cudaSuccess"},
});

/// 16 x 8 texels of zeros, and `rest`.
Scenario onArray(const char* type, int channels, const char* rest) {
    return parse(fmt::format("data = {{type = '{}', channels = {}, size = [16, 8], pattern = 'zeros'}}\n"
                             "resource.surfaceLoadStore = true\n{}",
                             type, channels, rest));
}

Scenario readingFloats(const char* where) {
    return onArray("float32", 1, fmt::format("fetch = {{function = 'surf2Dread', {}}}", where).c_str());
}

Scenario fullyRepaired(const Scenario& scenario) {
    const Repair done = repairScenario(scenario);
    EXPECT_THAT(faultIds(done.remaining), IsEmpty());
    return done.result;
}

std::vector<std::int32_t> readAlong(const Scenario& scenario, std::size_t axis) {
    return surfaceReads(scenario.fetch, Coordinates(scenario)).axes[axis];
}

} // namespace

TEST(SurfaceUnit, KeepsTheMeasuredBounds) {
    using enum BoundaryMode;
    const SurfaceShape layers{.rowBytes = 20, .rows = 3, .slices = 2, .layered = true};
    EXPECT_EQ(landingOf(layers, {8, 2, 1}, 8, Trap).offset, 108U);
    // The last 4 bytes of a row make no whole access of 8.
    EXPECT_EQ(landingOf(layers, {16, 0, 0}, 8, Zero).offset, std::nullopt);
    EXPECT_EQ(landingOf(layers, {16, -1, 0}, 8, Clamp).offset, 8U);
    EXPECT_EQ(landingOf(layers, {16, 0, 0}, 8, Trap).fault, SurfaceFault::Trap);
    EXPECT_EQ(landingOf(layers, {0, 0, -1}, 4, Clamp).offset, 60U);
    EXPECT_EQ(landingOf(layers, {0, 0, 65536}, 4, Zero).offset, 0U);
    EXPECT_EQ(landingOf({.rowBytes = 20, .rows = 3, .slices = 2}, {0, 0, -1}, 4, Clamp).offset, 0U);
    EXPECT_EQ(landingOf({.rowBytes = 12}, {0, 0, 0}, 16, Clamp).offset, std::nullopt);
    for (const BoundaryMode mode : {Zero, Clamp, Trap})
        EXPECT_EQ(landingOf(layers, {-2, 0, 0}, 4, mode).fault, SurfaceFault::Misaligned);
}

TEST(Surfaces, ReadBytesAtAnyWidth) {
    const std::string bytes = "data = {type = 'uint8', values = [1, 2, 3, 255]}\nfetch.function = 'surf1Dread'\n";
    EXPECT_THAT(modelled(bytes), ElementsAre(1, 2, 3, 255));
    EXPECT_THAT(modelled(bytes + "fetch.type = 'short'"), ElementsAre(0x0201, -253));
    EXPECT_THAT(modelled(bytes + "fetch.type = 'char2'\nfetch.boundaryMode = 'clamp'\nfetch.points = [-2, 8]"),
                ElementsAre(1, 2, 3, -1));
}

TEST(Surfaces, ATextureReadsWhatWasWrittenAndTheLastWriteWins) {
    const std::string row = "data.values = [1, 2, 3]\nfetch.points = [0.5, 1.5, 2.5]\n";
    EXPECT_THAT(modelled(row + "surface = {points = [8, 0, 8], values = [7, 8, 9]}"), ElementsAre(8, 2, 9));
    EXPECT_THAT(modelled(row + "surface = {boundaryMode = 'clamp', xOffset = 4, count = 4, pattern = 'ramp'}"),
                ElementsAre(1, 0, 3));
    EXPECT_THAT(modelled(row + "surface = {boundaryMode = 'zero', xOffset = 4, count = 4, pattern = 'ramp'}"),
                ElementsAre(1, 0, 1));
    EXPECT_THAT(modelled(row), ElementsAre(1, 2, 3));
}

TEST(Surfaces, WhatMightFaultIsAHazardAndFailsOnTheModel) {
    for (const auto& [edit, status] : hazardousEdits) {
        const Scenario s = edited("surface-read", edit);
        EXPECT_NE(surfaceHazard(s), "") << edit;
        EXPECT_EQ(runModel(s).status(), status) << edit;
        const Findings findings = diagnoseTexture(s);
        ASSERT_TRUE(hasErrors(findings)) << edit;
        ASSERT_THAT(findings[0].fixes, Not(IsEmpty())) << edit;
        EXPECT_EQ(surfaceHazard(findings[0].fixes[0].result), "") << edit;
    }
    EXPECT_THAT(generateProgram(loadPreset("mistake-surface-trap")).text(),
                HasSubstr("WARNING: surf2Dwrite at x = 32, y = 0 would trap"));
}

TEST(Surfaces, AnOwnKernelWrittenForAnotherReadIsAHazard) {
    Scenario s = loadPreset("surface-read");
    s.kernel.source = starterKernel(s.fetch);
    EXPECT_EQ(surfaceHazard(s), "");
    EXPECT_THAT(surfaceHazard(withFunction(s, Function::Tex2D)), HasSubstr("hand it a texture"));
    s.fetch.type = FetchType::Uchar;
    EXPECT_THAT(surfaceHazard(s), HasSubstr("no such call"));
}

TEST(Surfaces, NoRandomScenarioIsAHazardAndEachSurvivesItsFile) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        const Scenario s = randomScenario("surface", seed, 16);
        ASSERT_EQ(surfaceHazard(s), "") << seed;
        ASSERT_EQ(runModel(s).status(), successStatus) << seed;
        ASSERT_FALSE(usesSurface(randomScenario("wrong-function", seed, 1))) << seed;
        if (seed < 60) {
            ASSERT_TRUE(parse(writeScenario(s, {})) == s) << seed;
        }
    }
}

TEST(Surfaces, FixesKeepWhatWasMeant) {
    const auto fixed = [](const Scenario& s) {
        return valuesOf(runModel(diagnoseTexture(s).at(0).fixes.at(0).result));
    };
    const std::vector<double> ramp = fixed(loadPreset("mistake-surface-x-in-elements"));
    for (std::size_t i = 0; i < ramp.size(); ++i) EXPECT_EQ(ramp[i], i);
    EXPECT_THAT(fixed(parse("data.values = [9, 9, 9]\nsurface = {type = 'float2', xOffset = 4, values = [1, "
                            "2]}\nfetch.points = [0.5, 1.5, 2.5]")),
                ElementsAre(9, 1, 2));
    EXPECT_NEAR(fixed(loadPreset("mistake-surface-value-unconverted")).at(6), 0.75, 0.01);
    EXPECT_THAT(fixed(parse("data = {type = 'float16', size = [2]}\nsurface = {type = 'float', points = [0, 4], values "
                            "= [0.5, 3], boundaryMode = 'zero'}\nfetch.points = [0.5, 1.5]")),
                ElementsAre(0.5, 3));
    EXPECT_THAT(fixed(edited("surface-read", "fetch.points = [[1, 0], [2, 1]]")), ElementsAre(1, 8));
}

TEST(SurfaceFixes, ATypeFixKeepsPlacesThatSuitTheTexels) {
    const Scenario s =
        onArray("uint8", 4,
                "texture.readMode = 'normalizedFloat'\nfetch.points = [[0.5, 0.5]]\n"
                "surface = {type = 'float4', points = [[0, 0], [4, 0], [8, 0]], values = [1, 0.5, 0, 1]}");
    const Findings findings = diagnoseTexture(s);
    ASSERT_THAT(faultIds(findings), ElementsAre("surface-value-unconverted"));
    EXPECT_EQ(findings[0].fixes.at(0).label, "Multiply by 255 and write uchar4");
    EXPECT_THAT(surfaceWritesOf(fullyRepaired(s)).axes[0], ElementsAre(0, 4, 8));
    EXPECT_THAT(fullyRepaired(s).surface.values.copy(), ElementsAre(255, 128, 0, 255));
    const Scenario read =
        onArray("uint8", 4, "fetch = {function = 'surf2Dread', type = 'float4', points = [[0, 0], [4, 0], [8, 0]]}");
    EXPECT_THAT(readAlong(fullyRepaired(read), 0), ElementsAre(0, 4, 8));
}

TEST(SurfaceFixes, ColoursThatOvershootAreStillScaled) {
    for (const char* values : {"[1.2, 0.5, 0, 1]", "[255, 127.5, 0, 255]"}) {
        const std::string rest = fmt::format("texture.readMode = 'normalizedFloat'\nfetch.points = [[0.5, 0.5]]\n"
                                             "surface = {{type = 'float4', points = [[0, 0]], values = {}}}",
                                             values);
        EXPECT_THAT(fullyRepaired(onArray("uint8", 4, rest.c_str())).surface.values.copy(),
                    ElementsAre(255, 128, 0, 255));
    }
}

TEST(SurfaceFixes, AWrongTypeLeadsAndTheModeStays) {
    for (const Scenario& s : {onArray("uint8", 4, "surface = {type = 'float4', xStep = 16, count = [16, 8]}"),
                              onArray("uint8", 1, "surface = {type = 'float', xStep = 1, count = [16, 8]}"),
                              onArray("float16", 4, "surface = {type = 'float4', xStep = 8, count = [16, 8]}")}) {
        const Outcome outcome = runModel(s);
        EXPECT_EQ(diagnoseTexture(s, {}, &outcome).at(0).id, FindingId::SurfaceValueUnconverted);
        EXPECT_EQ(fullyRepaired(s).surface.boundaryMode, BoundaryMode::Trap);
        EXPECT_EQ(writeStep(fullyRepaired(s)), texelOf(s).bytes());
    }
    const Scenario both = fullyRepaired(onArray("uint8", 4, "surface = {type = 'float4', xStep = 1, count = [16, 8]}"));
    EXPECT_EQ(both.surface.boundaryMode, BoundaryMode::Trap);
    EXPECT_EQ(writeStep(both), 4);
}

TEST(SurfaceFixes, NeverRoundXOrMergePlaces) {
    EXPECT_THAT(readAlong(fullyRepaired(readingFloats("points = [[19, 3], [20, 3], [21, 3]]")), 0),
                ElementsAre(16, 20, 24));
    EXPECT_THAT(readAlong(fullyRepaired(readingFloats("points = [[5, 3]]")), 0), ElementsAre(20));
    EXPECT_THAT(readAlong(fullyRepaired(readingFloats("grid = {from = 0, to = [2, 1], count = [4, 1]}")), 0),
                ElementsAre(0, 0, 4, 4));
    EXPECT_EQ(fullyRepaired(onArray("float32", 1, "surface = {xOffset = 2, count = [14, 8]}")).surface.xOffset, 8);
    for (const Scenario& s :
         {onArray("float32", 1, "surface = {xOffset = 2, count = [15, 8]}"), readingFloats("points = [[21, 3]]"),
          readingFloats("points = [[20, 3], [21, 3], [24, 3]]"),
          onArray("float32", 1, "surface = {function = 'surf3Dwrite', points = [[0, 0, 0], [0, 0, 1]]}")}) {
        const Finding finding = diagnoseTexture(s).at(0);
        EXPECT_EQ(finding.verdict, Verdict::Undefined) << finding.message;
        EXPECT_TRUE(finding.fixes.empty()) << finding.message;
    }
}

TEST(SurfaceFixes, UndoOneMultiplicationTooMany) {
    const Scenario twice = onArray("float32", 1, "surface = {xStep = 16, count = [16, 8]}");
    EXPECT_THAT(diagnoseTexture(twice).at(0).message, HasSubstr("twice"));
    EXPECT_EQ(writeStep(fullyRepaired(twice)), 4);
    EXPECT_EQ(fullyRepaired(twice).surface.boundaryMode, BoundaryMode::Trap);
    const Scenario rows = readingFloats("points = [[0, 0], [4, 4], [8, 8], [12, 12]]");
    EXPECT_THAT(diagnoseTexture(rows).at(0).message, HasSubstr("y seems to be in bytes"));
    EXPECT_THAT(readAlong(fullyRepaired(rows), 0), ElementsAre(0, 4, 8, 12));
    EXPECT_THAT(readAlong(fullyRepaired(rows), 1), ElementsAre(0, 1, 2, 3));
    const Findings spare = diagnoseTexture(onArray("float32", 1, "surface = {xStep = 16, count = [6, 8]}"));
    ASSERT_EQ(spare.at(0).fixes.size(), 1U);
    EXPECT_EQ(spare[0].fixes[0].result.surface.boundaryMode, BoundaryMode::Zero);
}

TEST(SurfaceFixes, LeaveAGridsCountAsItWas) {
    const Scenario stated = readingFloats("grid = {from = [0, 0], to = [16, 8], count = [16, 8], offset = 0}");
    EXPECT_EQ(fullyRepaired(stated).fetch.grid.count, stated.fetch.grid.count);
    EXPECT_EQ(readAlong(fullyRepaired(stated), 0).back(), 60);
    for (const Scenario& s : {stated, readingFloats("grid = {from = [0, 0], to = [16, 8]}")})
        EXPECT_THAT(writeScenario(fullyRepaired(s), {}), HasSubstr("count = [16, 8]\n"));
}

TEST(Surfaces, WritesThatNeverHappenAreNotBlamedForTheSamples) {
    for (const char* rest :
         {"surface.function = 'surf3Dwrite'", "resource.type = 'pitch2D'\nsurface.function = 'surf2Dwrite'",
          "surface = {xOffset = 64, boundaryMode = 'zero'}"}) {
        const Findings findings = diagnoseTexture(onArray("float32", 1, rest));
        const Finding* note = findFinding(findings, FindingId::UniformTexels);
        ASSERT_NE(note, nullptr) << rest;
        EXPECT_THAT(note->message, HasSubstr("nothing was written"));
        EXPECT_NE(note->field, FieldId::SurfacePattern);
    }
}

TEST(Surfaces, AValueThatDoesNotFitIsRefusedWithItsLine) {
    EXPECT_THAT(errorOf([] { onArray("uint8", 4, "surface.values = [0.5]"); }),
                HasSubstr(":3: surface.values: 0.5 does not fit"));
}

TEST(Surfaces, AnExportedXHasNoNeedlessTerms) {
    const auto exported = [](const char* rest) { return generateProgram(onArray("uint8", 4, rest)).text(); };
    EXPECT_THAT(exported("surface.xStep = 1"), HasSubstr("x = i % 16;"));
    EXPECT_THAT(exported("surface.xOffset = 8"), HasSubstr("x = 8 + i % 16 * 4;"));
}

TEST(Surfaces, PackedAndWideAccessesAreNoMistake) {
    for (const char* edit : {"surface = {type = 'uint', values = [4278190335, 255]}",
                             "surface = {type = 'uchar', count = [64, 16]}", "surface = {type = 'float', values = 0}",
                             "surface = {type = 'uint4', count = [4, 16]}", "surface = {values = 9, count = [16, 16]}"})
        EXPECT_THAT(faultIds(diagnoseTexture(edited("surface-write", edit))), IsEmpty()) << edit;
}

TEST(Surfaces, BadInputIsRefusedWithItsCause) {
    const auto refusal = [](const char* edit) { return errorOf([&] { runModel(edited("surface-write", edit)); }); };
    EXPECT_THAT(refusal("surface.points = [[1, 2, 3]]"), HasSubstr("surf2Dwrite takes 2 numbers"));
    EXPECT_THAT(refusal("surface.points = [[0.5, 2]]"), HasSubstr("cannot hold 0.5"));
    EXPECT_THAT(refusal("surface.values = [300]"), HasSubstr("300 does not fit"));
    EXPECT_THAT(refusal("surface.count = [100000, 100000]"), HasSubstr("too many"));
}

TEST(Surfaces, FollowTheEditorsChanges) {
    const Scenario volume = withShape(edited("surface-read", "surface.function = 'surf2Dwrite'"), Shape::Volume);
    EXPECT_EQ(volume.fetch.function, Function::Surf3Dread);
    EXPECT_EQ(volume.surface.function, SurfaceWrite::Surf3D);
    const Scenario flat = parse("data = {type = 'uint16', size = [4, 4]}\nfetch.points = [[1.5, 2.5]]");
    const Scenario read =
        withField(flat, FieldId::FetchFunction, {{static_cast<double>(Function::Surf2Dread)}}, flat.data);
    EXPECT_EQ(read.fetch.points[0], (Point{2, 2}));
    EXPECT_EQ(read.fetch.type, FetchType::Ushort);
    EXPECT_EQ(withFunction(read, Function::Tex2D).fetch.points[0], (Point{1.5, 2.5}));
}

TEST(FetchTypes, NarrowOnesKeepTheLowBitsUnderEverySpelling) {
    const auto fetched = [](const char* type) {
        return modelled(fmt::format(
            "data = {{type = 'uint32', values = [0x12345, 0x80ff]}}\nfetch = {{type = '{}', points = [0.5, 1.5]}}",
            type));
    };
    for (const char* type : {"uchar", "unsigned  char", "uint8_t", "uchar1"})
        EXPECT_THAT(fetched(type), ElementsAre(69, 255));
    for (const char* type : {"char", "signed char"}) EXPECT_THAT(fetched(type), ElementsAre(69, -1));
    EXPECT_THAT(fetched("unsigned short"), ElementsAre(9029, 33023));
    EXPECT_THAT(fetched("short"), ElementsAre(9029, -32513));
    EXPECT_THAT(fetched("unsigned"), ElementsAre(0x12345, 0x80ff));
    EXPECT_EQ(parse("data = {type = 'uint8', channels = 4}").fetch.type, FetchType::Uint4);
}

TEST(FetchTypes, OneTooNarrowForTheTexelIsAMismatch) {
    const Findings findings = diagnoseTexture(
        parse("data = {type = 'uint16', values = [1, 300]}\nfetch = {type = 'uchar', points = [0.5, 1.5]}"));
    ASSERT_THAT(faultIds(findings), ElementsAre("fetch-type-mismatch"));
    EXPECT_THAT(findings[0].message, HasSubstr("300 comes back as 44"));
    EXPECT_EQ(findings[0].fixes.at(0).result.fetch.type, FetchType::Ushort);
    EXPECT_THAT(faultIds(diagnoseTexture(edited("narrow-types", "fetch.type = 'char4'"))),
                ElementsAre("fetch-type-mismatch"));
    EXPECT_THAT(faultIds(diagnoseTexture(edited("narrow-types", "fetch.type = 'short4'"))), IsEmpty());
}

TEST(Gpu, IsSparedEverySurfaceHazardAndKeepsNoWrites) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    const auto backend = makeGpuBackend();
    for (const auto& [edit, status] : hazardousEdits) {
        const Scenario s = edited("surface-read", edit);
        // Were this wrong, what follows would fault the card.
        ASSERT_NE(surfaceHazard(s), "") << edit;
        const Evaluation run = engine.evaluate({s, BackendChoice::Cuda});
        EXPECT_EQ(run.backend, Backend::Model) << edit;
        EXPECT_EQ(run.whyModel, surfaceHazard(s));
        EXPECT_THAT(errorOf([&] { backend->prepare(s); }), HasSubstr("not run")) << edit;
    }
    const Scenario plain = loadPreset("surface-read");
    const auto earlier = backend->prepare(plain);
    EXPECT_THAT(errorOf([&] { std::ignore = earlier->fetchAt(std::vector<Point>(1, Point{1, 0})); }),
                HasSubstr("misaligned"));
    const Scenario painted = edited("surface-read", "surface = {function = 'surf2Dwrite', values = 7}");
    EXPECT_TRUE(backend->prepare(painted)->withSamples().words == runModel(painted).words);
    EXPECT_TRUE(earlier->withSamples().words == runModel(plain).words);
    EXPECT_TRUE(backend->prepare(plain)->withSamples().words == runModel(plain).words);
}

} // namespace texelscope::test
