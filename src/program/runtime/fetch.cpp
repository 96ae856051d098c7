#include "program/runtime/kernel_checks.hpp"
#include "program/runtime/sites.hpp"
#include "scenario/surface/surface_functions.hpp"

namespace texelscope::runtime {

/// One worker's sites during one launch.
struct FetchCache {
    std::array<BoundSite, 128> recent{};
    std::map<std::pair<Address, std::uint64_t>, BoundSite> all;
};

namespace {

using texelscope_rt::FetchForm;

[[gnu::noinline]] void findSite(Worker& worker, BoundSite& slot, Address caller, std::uint64_t handle, FetchForm form) {
    const auto [entry, isNew] = worker.fetches->all.try_emplace({caller, handle});
    if (isNew) entry->second = bindSite(worker, caller, handle, form);
    slot = entry->second;
}

ProgramFinding withoutTexture(std::uint64_t handle, const TextureObject* texture, bool wantsSurface) {
    const std::string_view kind = wantsSurface ? "surface" : "texture";
    if (texture == nullptr) {
        return {.message =
                    fmt::format("the {} object {}, so {}, and no call fails. Check that its creation succeeded, and "
                                "that this is the variable that it set",
                                kind, handle == 0 ? "is 0" : "was never given a value",
                                handle == 0 && !wantsSurface ? "every fetch returns 0" : "the result is undefined"),
                .mayFollow = true};
    }
    if (texture->state != TextureObject::State::Unbound)
        return {.message = fmt::format(
                    "a {} function is given a {} object. The two have one type, so the compiler cannot tell", kind,
                    wantsSurface ? "texture" : "surface"),
                .related = {{texture->madeAt, "it is made here"}}};
    const bool wasBound = !texture->endedAt.empty();
    return {.message = fmt::format("the {} reference is {} bound, so it reads 0", kind, wasBound ? "no longer" : "not"),
            .related = {wasBound ? Remark{texture->endedAt, "it is unbound here"}
                                 : Remark{texture->madeAt, "it is declared here"}},
            .mayFollow = true};
}

void checkHandle(Worker& worker, const BoundSite& site, bool wantsSurface) {
    const TextureObject* texture = textureFor(site.handle);
    const Remark launch{worker.grid->place, "the kernel is launched here"};
    if (texture == nullptr || texture->state == TextureObject::State::Unbound || texture->isSurface != wantsSurface) {
        worker.report(FindingId::HandleNull, site.caller, [&] {
            ProgramFinding finding = withoutTexture(site.handle, texture, wantsSurface);
            finding.related.push_back(launch);
            finding.stopsWork = !finding.mayFollow;
            return finding;
        });
    } else if (texture->state == TextureObject::State::Destroyed) {
        worker.report(FindingId::HandleDestroyed, site.caller, [&] {
            return ProgramFinding{
                .message = "this object was destroyed before the launch. On a GPU its handle may still work, give "
                           "zeros, or name another "
                           "texture. Destroy it only after the last kernel that uses it",
                .related = {{texture->endedAt, "it is destroyed here"}, {texture->madeAt, "it is made here"}, launch}};
        });
    } else if (texture->onHost) {
        worker.report(FindingId::HostPointerOnDevice, site.caller, [&] {
            return ProgramFinding{.message = "the texture lies over the host's memory, so the kernel fails with "
                                             "cudaErrorIllegalAddress. Copy the data into memory from cudaMalloc",
                                  .related = {{texture->madeAt, "the texture is made here"}},
                                  .stopsWork = true};
        });
        worker.fault(cudaErrorIllegalAddress);
    } else if (texture->block && texture->block->freedAt) {
        worker.report(FindingId::MemoryFreed, site.caller, [&] {
            return ProgramFinding{
                .message = "the memory behind this object has been freed. A texture holds no copy of its data, so on a "
                           "GPU it reads whatever is "
                           "there now; here it reads 0. Free the memory only after the last kernel that uses it",
                .related = {{*texture->block->freedAt, "it is freed here"},
                            {texture->madeAt, "the object is made here"},
                            launch}};
        });
    }
}

std::string texelName(const Sampler& sampler, const Tap& tap) {
    const GeometryInfo& geometry = info(sampler.geometry());
    std::string name = geometry.hasRows ? fmt::format("texel ({}, {})", tap.texel[0], tap.texel[1])
                                        : fmt::format("texel {}", tap.texel[0]);
    if (geometry.hasSlices)
        name += fmt::format(" of {} {}", geometry.cube ? "face" : geometry.layered ? "layer" : "slice", tap.texel[2]);
    return sampler.levels().size() > 1 ? fmt::format("{} of level {}", name, tap.level) : name;
}

void checkTexels(Worker& worker, const BoundSite& site, const ArgumentWords& words) {
    const Binding& binding = *site.binding;
    if (!binding.texture->block) return;
    const Footprint footprint =
        binding.sampler->footprint(pointOf(binding.sampler->scenario().fetch.function, KeptFetch{.words = words}));
    for (const Tap& tap : footprint.allTaps()) {
        if (!tap.used || tap.isBorder() ||
            (tap.weight == 0 && !info(binding.sampler->scenario().fetch.function).gathers))
            continue;
        const Range texel = binding.bytesOf(tap);
        const Access access{texel.first, texel.bytes, Use::Fetch, site.caller};
        if (cudaMemory.contains(texel.first) &&
            std::ranges::all_of(std::span(shadow::of(texel.first), texel.bytes),
                                [](std::uint8_t flags) { return flags == shadow::allocated; }))
            reportUnfilled(worker, access, [&] { return texelName(*binding.sampler, tap); });
        checkCudaAccess(worker, access);
    }
}

[[noreturn]] void faultOnSurface(Worker& worker, const BoundSite& site, SurfaceFault fault, const SurfacePlace& place) {
    const bool misaligned = fault == SurfaceFault::Misaligned;
    worker.report(misaligned ? FindingId::SurfaceMisaligned : FindingId::SurfaceTrap, site.caller, [&] {
        return ProgramFinding{
            .message = fmt::format("the access at ({}) {}, so the kernel fails with {}. A surface takes x in bytes",
                                   fmt::join(place, ", "),
                                   misaligned ? "is not aligned to its type" : "lies outside the array in trap mode",
                                   statusAfter(fault)),
            .stopsWork = true};
    });
    worker.fault(misaligned ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress);
}

Words accessSurface(Worker& worker, const BoundSite& site, const FetchForm& form, const ArgumentWords& words) {
    const auto arguments = argumentsOf(static_cast<Function>(form.function));
    SurfacePlace place{};
    for (std::size_t k = 0; k < arguments.size(); ++k)
        place[placeAxis(arguments[k])] = static_cast<std::int32_t>(words[k]);
    const BoundaryMode mode = std::min(static_cast<BoundaryMode>(form.boundaryMode), BoundaryMode::Trap);
    const bool isDouble = form.type.kind == texelscope_rt::NumberKind::Float && form.type.scalarBytes == sizeof(double);
    if (form.writes && isDouble && site.binding->storage.blockBytes < sizeof(double)) {
        worker.report(FindingId::SurfaceValueUnconverted, site.caller, [&] {
            return ProgramFinding{.message =
                                      fmt::format("the value is a double, but the array holds {}. A surface converts "
                                                  "nothing, so it would write 8 bytes. "
                                                  "Cast the value; a constant such as 0.5 with no f makes it a double",
                                                  describe(site.binding->storage.texel)),
                                  .stopsWork = true};
        });
    }
    const SurfaceLanding landing = landingOf(*site.binding->surface, place, form.type.bytes, mode);
    if (landing.fault != SurfaceFault::None) faultOnSurface(worker, site, landing.fault, place);
    Words value{};
    if (!landing.offset) return value;
    const Access access{site.binding->texture->first + *landing.offset, form.type.bytes,
                        form.writes ? Use::Write : Use::Read, site.caller};
    checkCudaAccess(worker, access);
    if (form.writes) std::memcpy(at(access.address), &words[firstWrittenWord], access.bytes);
    else std::memcpy(value.data(), at(access.address), access.bytes);
    return value;
}

Words checkedFetch(Worker& worker, const BoundSite& site, FetchForm form, const ArgumentWords& words) {
    const Binding& binding = *site.binding;
    if (binding.texture == nullptr || binding.texture->state != TextureObject::State::Live)
        checkHandle(worker, site, info(static_cast<Function>(form.function)).readsSurface());
    if (binding.texture == nullptr) return {};
    if (binding.surface) return accessSurface(worker, site, form, words);
    if (!binding.isSound || worker.probing) checkTexels(worker, site, words);
    return binding.quick->fetch(words);
}

[[gnu::noinline]] Words fetchCarefully(Worker& worker, const BoundSite& site, FetchForm form,
                                       const ArgumentWords& words) {
    if (site.isMasked) {
        const std::uint32_t one = form.type.kind == texelscope_rt::NumberKind::Float ? asWord(1.0F) : 1;
        return {one, one, one, one};
    }
    const Words fetched = checkedFetch(worker, site, form, words);
    if (site.pass == nullptr) return fetched;
    Words value = fetched;
    if (form.writes) std::ranges::copy(std::span(words).subspan(firstWrittenWord), value.begin());
    site.pass->add({static_cast<std::uint32_t>(worker.blockNumber()), worker.scheduler.current(),
                    static_cast<std::uint32_t>(worker.fetchesInBlock)},
                   words, value);
    return fetched;
}

} // namespace

} // namespace texelscope::runtime

using namespace texelscope;
using namespace texelscope::runtime;
using texelscope_rt::Bits;

texelscope_rt::BitsPair texelscopeFetch(Bits handle, FetchForm form, Bits first, Bits second, Bits third, Bits fourth,
                                        Bits fifth) {
    const Address caller = addressOf(__builtin_return_address(0));
    Worker& worker = runningWorker != nullptr ? *runningWorker : workerFor("a texture or surface function");
    if (!worker.fetches) [[unlikely]]
        worker.fetches = std::make_shared<FetchCache>();
    BoundSite& site = worker.fetches->recent[(caller / 4 + handle * 7) % worker.fetches->recent.size()];
    if (site.caller != caller || site.handle != handle) [[unlikely]]
        findSite(worker, site, caller, handle, form);

    // One pair at a time: a copy of the whole would load 16 bytes that were just stored as 8, which stalls.
    ArgumentWords words;
    std::memcpy(&words[0], &first, sizeof first);
    std::memcpy(&words[2], &second, sizeof second);
    std::memcpy(&words[4], &third, sizeof third);
    std::memcpy(&words[6], &fourth, sizeof fourth);
    std::memcpy(&words[8], &fifth, sizeof fifth);
    if (site.log != nullptr) site.log->add(words, {worker.grid->number, worker.blockNumber(), worker.fetchesInBlock++});
    Words result;
    if (site.unchecked == nullptr || worker.probing || !site.unchecked->tryFetch(words, result)) [[unlikely]]
        return std::bit_cast<texelscope_rt::BitsPair>(fetchCarefully(worker, site, form, words));
    return std::bit_cast<texelscope_rt::BitsPair>(result);
}
