#include "diagnose/diagnose.hpp"
#include "model/model.hpp"
#include "model/simd/sweep.hpp"
#include "scenario/data/host_data.hpp"
#include "support/support.hpp"
#include "ui/platform/gl_window.hpp"

#include <benchmark/benchmark.h>
#include <glad/glad.h>
#include <oneapi/tbb/info.h>

namespace texelscope::test {
namespace {

constexpr int benchSide = 1024;

struct BenchFormat {
    const char* name;
    const char* keys;
    GLint internal;
    GLenum channels;
    GLenum scalar;
};

constexpr std::array<BenchFormat, 3> benchFormats{
    {{"RGBA8", "data.type = 'uint8'\ndata.channels = 4\ntexture.readMode = 'normalizedFloat'", GL_RGBA8, GL_RGBA,
      GL_UNSIGNED_BYTE},
     {"R32F", "data.channels = 1", GL_R32F, GL_RED, GL_FLOAT},
     {"RGBA32F", "data.channels = 4", GL_RGBA32F, GL_RGBA, GL_FLOAT}}};

const BenchFormat& formatOf(const benchmark::State& state) {
    return benchFormats[static_cast<std::size_t>(state.range(0))];
}

/// A little larger than the texture, so that fractions vary and the edges wrap.
Scenario sweepScenario(const benchmark::State& state) {
    return parse(fmt::format("{0}\ndata.size = [{2}, {2}]\ndata.pattern = 'noise'\ntexture.normalizedCoords = "
                             "true\ntexture.filterMode = '{1}'\n"
                             "fetch.grid = {{from = -0.05, to = 1.05, count = {2}}}",
                             formatOf(state).keys, state.range(1) != 0 ? "linear" : "point", benchSide));
}

void finishSweep(benchmark::State& state) {
    state.SetItemsProcessed(state.iterations() * benchSide * benchSide);
    state.SetLabel(fmt::format("{} {}, {} threads", formatOf(state).name, state.range(1) != 0 ? "bilinear" : "point",
                               tbb::info::default_concurrency()));
}

void modelSweep(benchmark::State& state) {
    const Scenario scenario = sweepScenario(state);
    const std::size_t components = componentsOf(scenario.fetch.type);
    std::vector<std::uint32_t> words(components * benchSide * benchSide);
    hostBytes(scenario);
    for ([[maybe_unused]] auto round : state) sweep(Sampler(scenario), Coordinates(scenario), components, words);
    finishSweep(state);
}

void useSamplingProgram() {
    const GLuint program = glCreateProgram();
    const std::array<std::pair<GLenum, const char*>, 2> stages{
        {{GL_VERTEX_SHADER,
          "#version 330\nout vec2 at; void main() { vec2 p = vec2(gl_VertexID == 1 ? 2 : 0, gl_VertexID == 2 ? 2 : 0);"
          "at = p * 1.1 - 0.05; gl_Position = vec4(p * 2 - 1, 0, 1); }"},
         {GL_FRAGMENT_SHADER,
          "#version 330\nuniform sampler2D t; in vec2 at; out vec4 c; void main() { c = texture(t, at); }"}}};
    for (const auto& [stage, source] : stages) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

/// The baseline: the same texture and coordinates, into a float target with as many channels.
void llvmpipeSweep(benchmark::State& state) {
    const Scenario scenario = sweepScenario(state);
    const BenchFormat& format = formatOf(state);
    setenv("LP_NUM_THREADS", std::to_string(tbb::info::default_concurrency()).c_str(), 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    const GlWindow context({64, 64}, true);
    if (!std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe")) {
        state.SkipWithMessage("OpenGL here is not llvmpipe; unset DISPLAY");
        return;
    }
    std::array<GLuint, 2> textures{};
    glGenTextures(2, textures.data());
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, format.channels == GL_RED ? GL_R32F : GL_RGBA32F, benchSide, benchSide, 0,
                 format.channels, GL_FLOAT, nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[0], 0);
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    glTexImage2D(GL_TEXTURE_2D, 0, format.internal, benchSide, benchSide, 0, format.channels, format.scalar,
                 hostBytes(scenario).data());
    for (const GLenum filter : std::array<GLenum, 2>{GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, state.range(1) != 0 ? GL_LINEAR : GL_NEAREST);
    GLuint vertices = 0;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    useSamplingProgram();
    glViewport(0, 0, benchSide, benchSide);
    const auto draw = [] {
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glFinish();
    };
    draw();
    for ([[maybe_unused]] auto round : state) draw();

    float first = 0;
    glReadPixels(0, 0, 1, 1, GL_RED, GL_FLOAT, &first);
    if (std::abs(first - asFloat(Sampler(scenario).fetch(Coordinates(scenario).at(0))[0])) > 0.02)
        state.SkipWithError("the baseline sampled something else");
    finishSweep(state);
}

/// From new data to findings, with a sample for each texel.
void modelScaling(benchmark::State& state) {
    Scenario scenario = parse(fmt::format("data.size = [2000, {0}]\ndata.pattern = 'noise'\ntexture = {{filterMode = "
                                          "'linear', addressMode = 'clamp'}}\nfetch.grid.count = [2000, {0}]",
                                          state.range(0)));
    static std::size_t round = 0;
    for ([[maybe_unused]] auto unused : state) {
        // Three sizes in turn defeat the cache of generated data, which outlives a repetition.
        scenario.data.size[0] = 2000 + round++ % 3;
        const Outcome outcome = runModel(scenario);
        benchmark::DoNotOptimize(diagnoseTexture(scenario, {}, &outcome));
    }
}

BENCHMARK(modelSweep)->ArgsProduct({{0, 1, 2}, {0, 1}})->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(llvmpipeSweep)->ArgsProduct({{0, 1, 2}, {0, 1}})->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(modelScaling)->Arg(32)->Arg(320)->Arg(3200)->Arg(32000)->UseRealTime()->Unit(benchmark::kMillisecond);

} // namespace
} // namespace texelscope::test
