#include "engine/own_kernel_program.hpp"

#include "model/model.hpp"
#include "model/surface_run.hpp"
#include "model/texture_memory.hpp"
#include "scenario/surface/surface_functions.hpp"

namespace texelscope {

namespace {

void append(std::string& text, std::span<const std::byte> bytes) {
    text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

std::string jobInput(const Scenario& scenario, OwnKernelJob job, const Buffer& texels) {
    const Coordinates coordinates(scenario);
    const auto arguments = argumentsOf(scenario.fetch.function);
    job.texelBytes = texels.size();
    job.layout = coordinates.layout();
    std::vector<std::uint32_t> words;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        job.counts[k] = coordinates.axis(k).size();
        for (const double value : coordinates.axis(k)) words.push_back(argumentWord(arguments[k], value));
    }
    std::string input;
    append(input, std::as_bytes(std::span(&job, 1)));
    append(input, std::as_bytes(std::span(words)));
    append(input, texels.view());
    return input;
}

/// Over texels that have no padding and no offset.
TextureSetup packedSetup(const Scenario& scenario) {
    TextureSetup setup{scenario.data.size, givenChannel(scenario), scenario.resource, scenario.texture};
    setup.resource.pitchInBytes.reset();
    setup.resource.offsetInBytes = 0;
    if (isArray(scenario.resource)) return setup;
    const Extent held = heldSize(scenario);
    setup.size = {held[0], scenario.resource.type == ResourceType::Linear ? 0 : held[1], 0};
    return setup;
}

} // namespace

OwnKernelProgram::OwnKernelProgram(Scenario scenario, DeviceProfile device, const OwnKernelProgram* earlier)
    : scenario_(std::move(scenario)), device_(std::move(device)), shape_(Coordinates(scenario_).shape()),
      launch_(withoutIdleBlocks(launchFor(scenario_.kernel, shape_), shape_)),
      build_{.files = {"/own-kernel.cu"}, .edited = {{"/own-kernel.cu", ownKernelHostProgram(scenario_)}}},
      compiled_(earlier != nullptr && earlier->build_ == build_
                    ? earlier->compiled_
                    : std::make_shared<const CompiledProgram>(CheckOptions{.build = build_})) {}

CheckOptions OwnKernelProgram::optionsFor(const BlockRange& blocks, std::size_t slices,
                                          const std::filesystem::path& samplesFile) const {
    const bool hasTexture = predictCalls(scenario_, planFor(scenario_, device_), device_).hasTexture;
    const Buffer texels = !hasTexture                ? Buffer()
                          : writesSurface(scenario_) ? afterSurfaceWrites(scenario_).memory
                                                     : storedMemory(scenario_);
    const OwnKernelJob job{.shape = shape_,
                           .grid = launch_.grid,
                           .block = launch_.block,
                           .blocks = blocks,
                           .savedSamples = shape_[0] * shape_[1] * slices};
    return {.build = build_,
            .arguments = {samplesFile.string()},
            .limits = {.seconds = mostSeconds, .stallSeconds = stallSeconds},
            .input = jobInput(scenario_, job, texels),
            .request = {.givenTexture = hasTexture ? std::optional(packedSetup(scenario_)) : std::nullopt}};
}

} // namespace texelscope
