#include "emulator/device/fetch.hpp"

#include "emulator/checks/access_checks.hpp"
#include "emulator/checks/fetch_checks.hpp"
#include "emulator/device/device.hpp"
#include "scenario/surface/surface_functions.hpp"

namespace texelscope::emulator {

namespace {

using texelscope_rt::FetchForm;

BoundSite bindSite(Worker& worker, Address caller, std::uint64_t handle, const FetchForm& form) {
    Device& device = worker.device;
    const Binding& binding = device.bindings.bind(*worker.launch, handle, form);
    BoundSite site{caller, handle, &binding};
    // The rules can still tell what else would be wrong with a texture that CUDA refused.
    const TextureObject* texture = device.textures.find(handle);
    const bool hasNone = texture == nullptr || texture->state == TextureObject::State::Unbound;
    const TextureObject* told =
        hasNone && !info(functionOf(form)).readsSurface() ? &device.textures.lastRefused() : binding.texture;
    if (told != nullptr && told->traced) site.logs = device.sites.logsFor(worker, caller, handle, *told->traced, form);
    if (told != nullptr) site.texture = told->traced;
    if (device.listener != nullptr && device.listener->wantsFetches(site, form)) site.listener = device.listener;
    if (binding.needsNoCheck() && !site.logs.isMasked && site.logs.pass == nullptr && site.listener == nullptr)
        site.unchecked = &*binding.quick;
    return site;
}

Words accessSurface(Worker& worker, const BoundSite& site, const FetchForm& form, const ArgumentWords& words) {
    const SurfacePlace place = site.binding->surfacePlaceOf(words);
    const SurfaceLanding landing = site.binding->landingAt(place, form);
    checkSurfaceAccess(worker, site, form, place, landing.fault);
    Words value{};
    if (!landing.offset) return value;
    Access access{site.binding->texture->first + *landing.offset, form.type.bytes, form.writes ? Use::Write : Use::Read,
                  site.caller};
    if (std::exchange(worker.justReadTexel, form.writes ? 0 : access.address) == access.address && form.writes)
        access.traits = texelscope_rt::Update;
    checkCudaAccess(worker, access);
    if (form.writes) std::memcpy(at(access.address), &words[firstWrittenWord], access.bytes);
    else std::memcpy(value.data(), at(access.address), access.bytes);
    return value;
}

Words checkedFetch(Worker& worker, const BoundSite& site, const FetchForm& form, const ArgumentWords& words) {
    const Binding& binding = *site.binding;
    if (binding.texture == nullptr || binding.texture->state != TextureObject::State::Live)
        checkHandle(worker, site, info(functionOf(form)).readsSurface());
    if (binding.texture == nullptr) return {};
    if (binding.surface) return accessSurface(worker, site, form, words);
    if (binding.isFollowed) checkTexels(worker, site, words);
    return binding.quick->fetch(words);
}

} // namespace

void Fetcher::beginLaunch() {
    if (all_.empty()) return;
    all_.clear();
    recent_ = {};
}

void Fetcher::findSite(BoundSite& slot, Address caller, std::uint64_t handle, FetchForm form) {
    const auto [entry, isNew] = all_.try_emplace({caller, handle});
    if (isNew) entry->second = bindSite(worker_, caller, handle, form);
    slot = entry->second;
}

Words Fetcher::maskedValue(FetchForm form) {
    const std::uint32_t one = form.type.kind == texelscope_rt::NumberKind::Float ? asWord(1.0F) : 1;
    return {one, one, one, one};
}

void Fetcher::addToPass(PassLog& pass, FetchForm form, unsigned thread, const ArgumentWords& words, Words value) const {
    if (form.writes) std::ranges::copy(std::span(words).subspan(firstWrittenWord), value.begin());
    pass.add({static_cast<std::uint32_t>(order_.block), thread, static_cast<std::uint32_t>(order_.inBlock)}, words,
             value);
}

Words Fetcher::fetchCarefully(const BoundSite& site, FetchForm form, const ArgumentWords& words) {
    if (site.logs.isMasked) return maskedValue(form);
    const Words value = checkedFetch(worker_, site, form, words);
    if (site.logs.pass != nullptr) addToPass(*site.logs.pass, form, worker_.scheduler.current(), words, value);
    if (site.listener != nullptr)
        site.listener->onFetch(worker_, {site, form, worker_.scheduler.current(), words, value});
    return value;
}

} // namespace texelscope::emulator
