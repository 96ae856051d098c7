#include "emulator/device/textures.hpp"

#include "emulator/checks/descriptor_checks.hpp"
#include "emulator/checks/leftovers.hpp"
#include "emulator/device/descriptors.hpp"
#include "emulator/device/device.hpp"
#include "model/setup.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "trace/scenarios.hpp"

namespace texelscope::emulator {

std::vector<Range> rowsOf(const TextureObject& texture) {
    const Scenario scenario = scenarioOf(texture.setup);
    const StorageFormat storage = storageOf(scenario);
    const std::optional<std::size_t> pitch = texture.setup.resource.pitchInBytes;
    if (!pitch) return {{texture.first, bytesOfLevels(storage, hostLevels(scenario))}};
    std::vector<Range> rows;
    rows.reserve(texture.setup.size[1]);
    for (std::size_t y = 0; y < texture.setup.size[1]; ++y)
        rows.push_back({texture.first + y * *pitch, storage.rowBytes(texture.setup.size[0])});
    return rows;
}

Range reachOf(const TextureObject& texture, const std::vector<Range>& rows) {
    return {texture.first,
            std::min(rows.back().end() - texture.first, texture.setup.resource.sizeInBytes.value_or(tooLarge))};
}

Buffer packedCopy(const std::vector<Range>& rows) {
    Bytes bytes;
    bytes.reserve(rows.size() * rows[0].bytes);
    for (const Range& row : rows) bytes.insert(bytes.end(), at(row.first), at(row.end()));
    return Buffer(std::move(bytes));
}

void Textures::record(TextureObject& texture, std::string call, std::string_view status) {
    texture.traced = device_.recorder.addTexture({{texture.madeAt},
                                                  std::move(call),
                                                  std::string(status),
                                                  texture.setup,
                                                  texture.block ? texture.block->allocatedAt : Place()});
}

std::span<const TextureOverride> Textures::overridesFor(const Place& madeAt) {
    if (overrides_.empty()) overrides_ = device_.options.request.overrides;
    for (TextureOverride& change : overrides_) {
        if (change.addresses.empty() && change.firstTexture == device_.recorder.trace.textures.size())
            change.addresses = madeAt.addresses;
    }
    return overrides_;
}

TextureObject Textures::makeTexture(const cudaResourceDesc& resource, const cudaTextureDesc& settings,
                                    std::size_t chosenAxes) {
    TextureObject texture = overResource(device_, resource);
    texture.settings = withoutLeftovers(device_.recorder, settings);
    texture.setup.texture =
        withOverrides(overridesFor(texture.madeAt), texture.madeAt, textureOf(texture.settings, chosenAxes));
    const Scenario scenario = scenarioOf(texture.setup);
    const Call creation = predictSetup(scenario, planFor(scenario, {}), {}).calls.back();
    if (!creation.failed()) cutEndlessSize(device_.recorder, texture.setup, storageOf(scenario).blockBytes);
    record(texture, device_.recorder.callName(), creation.status);
    if (creation.failed()) {
        lastRefused_ = texture;
        if (!texture.traced) reject({BadArgument::Reason::UnlistedTexture}, statusNamed(creation.status));
        throw Refusal{statusNamed(creation.status)};
    }
    if (const std::optional<std::size_t> pitch = texture.setup.resource.pitchInBytes) {
        const StorageFormat storage = storageOf(scenario);
        checkPitchedTexture(device_.recorder, texture, storage.blockBytes);
        if (texture.block) texture.block->viewedRows = {*pitch, storage.rowBytes(texture.setup.size[0])};
    }
    return texture;
}

TextureObject Textures::makeSurface(const cudaResourceDesc& resource) {
    if (!looksUninitialized(&resource.resType) && resource.resType != cudaResourceTypeArray)
        reject({BadArgument::Reason::SurfaceWithoutArray});
    TextureObject surface = overResource(device_, resource);
    if (!canHaveSurface(scenarioOf(surface.setup))) reject({BadArgument::Reason::SurfaceOfBlocks});
    surface.isSurface = true;
    surface.setup.texture.readMode = readModeOf(surface.setup.channel.kind).value_or(ReadMode::ElementType);
    record(surface, device_.recorder.callName(), successStatus);
    return surface;
}

TextureObject Textures::makeGiven(const TextureSetup& setup, Address texels, bool isSurface) {
    TextureObject texture{.state = TextureObject::State::Live,
                          .isSurface = isSurface,
                          .madeAt = device_.modules.here(),
                          .setup = setup,
                          .block = device_.memory.blockAround(texels),
                          .first = texels};
    record(texture, "", successStatus);
    return texture;
}

std::uint64_t Textures::add(TextureObject texture) {
    ++lastHandle_;
    if (texture.state == TextureObject::State::Unbound) references_.insert(lastHandle_);
    byHandle_[lastHandle_] = std::move(texture);
    return lastHandle_;
}

void Textures::destroy(std::uint64_t handle) {
    constexpr std::size_t mostRemembered = 4096;
    TextureObject* const texture = find(handle);
    if (texture == nullptr || texture->state == TextureObject::State::Destroyed) return;
    texture->state = TextureObject::State::Destroyed;
    texture->endedAt = device_.recorder.callPlace();
    texture->decoded = {};
    destroyed_.push_back(handle);
    if (destroyed_.size() <= mostRemembered) return;
    byHandle_.erase(destroyed_.front());
    destroyed_.pop_front();
}

void Textures::reset() {
    std::vector<std::uint64_t> objects;
    for (auto& [handle, texture] : byHandle_) {
        if (texture.state != TextureObject::State::Live) continue;
        if (!references_.contains(handle)) objects.push_back(handle);
        else
            texture = {
                .isSurface = texture.isSurface, .madeAt = texture.madeAt, .endedAt = device_.recorder.callPlace()};
    }
    for (const std::uint64_t handle : objects) destroy(handle);
}

TextureObject* Textures::find(std::uint64_t handle) {
    const auto found = byHandle_.find(handle);
    return found != byHandle_.end() ? &found->second : nullptr;
}

const TextureObject& Textures::live(std::uint64_t handle) {
    const TextureObject* texture = find(handle);
    if (texture == nullptr || texture->state != TextureObject::State::Live) reject({BadArgument::Reason::NoSuchObject});
    return *texture;
}

} // namespace texelscope::emulator
