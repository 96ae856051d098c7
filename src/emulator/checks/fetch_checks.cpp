#include "emulator/checks/fetch_checks.hpp"

#include "emulator/checks/access_checks.hpp"
#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

seen::BadHandle::Reason whyUnusable(const TextureObject* texture, std::uint64_t handle, bool wantsSurface) {
    using enum seen::BadHandle::Reason;
    if (texture == nullptr) return handle == 0 ? Zero : Unset;
    if (texture->state == TextureObject::State::Unbound) return texture->endedAt.empty() ? NeverBound : Unbound;
    if (texture->isSurface != wantsSurface) return OtherKind;
    if (texture->state == TextureObject::State::Destroyed) return Destroyed;
    return texture->onHost ? OverHost : MemoryFreed;
}

} // namespace

void checkHandle(Worker& worker, const BoundSite& site, bool wantsSurface) {
    using enum seen::BadHandle::Reason;
    const TextureObject* texture = worker.device.textures.find(site.handle);
    const seen::BadHandle::Reason reason = whyUnusable(texture, site.handle, wantsSurface);
    const auto describe = [&] {
        if (texture == nullptr) return seen::BadHandle{reason, wantsSurface};
        return seen::BadHandle{reason, wantsSurface, texture->madeAt,
                               reason == MemoryFreed ? *texture->block->freedAt : texture->endedAt};
    };
    Observation& observation = worker.observe(site.caller, describe, static_cast<int>(reason));
    if (reason == OverHost) worker.fault(observation, cudaErrorIllegalAddress);
}

void checkTexels(Worker& worker, const BoundSite& site, const ArgumentWords& words) {
    const Binding& binding = *site.binding;
    if (!binding.texture->block) return;
    const Sampler& sampler = *binding.sampler;
    const Function function = sampler.scenario().fetch.function;
    const Footprint footprint = sampler.footprint(pointOf(function, KeptFetch{.words = words}));
    for (const Tap& tap : footprint.allTaps()) {
        if (!tap.used || tap.isBorder() || (tap.weight == 0 && !info(function).gathers)) continue;
        const Range texel = binding.bytesOf(tap);
        const Access access{texel.first, texel.bytes, Use::Fetch, site.caller};
        if (binding.texture->block->hasDataInAll(texel) && !worker.touches.isAnyFilled(texel))
            observeUnfilled(
                worker, access,
                seen::Texel{sampler.geometry(),
                            {tap.texel[0], tap.texel[1], tap.texel[2]},
                            sampler.levels().size() > 1 ? std::optional<std::size_t>(tap.level) : std::nullopt});
        checkCudaAccess(worker, access);
    }
}

bool writesDoubleIntoSurface(const Binding& binding, const texelscope_rt::FetchForm& form) {
    const bool isDouble = form.type.kind == texelscope_rt::NumberKind::Float && form.type.scalarBytes == sizeof(double);
    return form.writes && isDouble && binding.storage.blockBytes < sizeof(double);
}

void checkSurfaceAccess(Worker& worker, const BoundSite& site, const texelscope_rt::FetchForm& form,
                        const SurfacePlace& place, SurfaceFault fault) {
    if (writesDoubleIntoSurface(*site.binding, form))
        worker.observe(site.caller, [&] { return seen::DoubleIntoSurface{site.binding->storage.texel}; });
    if (fault == SurfaceFault::None) return;
    const auto describe = [&] { return seen::SurfaceAccessFault{fault, place}; };
    worker.fault(worker.observe(site.caller, describe, static_cast<int>(fault)), statusNamed(statusAfter(fault)));
}

} // namespace texelscope::emulator
