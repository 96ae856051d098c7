#include "base/draft_array.hpp"
#include "gpu/arguments.hpp"
#include "gpu/interop.hpp"
#include "gpu/surfaces.hpp"
#include "gpu/upload.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fetches/launch.hpp"
#include "scenario/plan/hazard.hpp"
#include "scenario/surface/surface_hazard.hpp"

#include <algorithm>
#include <climits>
#include <mutex>

namespace texelscope {

namespace {

dim3 toDim3(const Extent& extent) {
    return {static_cast<unsigned>(extent[0]), static_cast<unsigned>(extent[1]), static_cast<unsigned>(extent[2])};
}

struct Tallies {
    std::array<kernels::ComponentTally, 4> components;
    unsigned strayWrites;
};

void clear(Tallies* device) { require(cudaMemsetAsync(device, 0, sizeof *device), "clearing the statistics"); }

Tallies read(const Tallies* device) {
    Tallies host{};
    require(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost), "running the kernel");
    return host;
}

/// Whether some samples prove that the whole is neither constant nor as good as zero, and hold no NaN to be counted.
bool isLively(const Statistics& some) {
    return some.overall().nonFinite == 0 && std::ranges::any_of(some.components, [](const ComponentStatistics& c) {
               return c.max - c.min > 2 * std::numeric_limits<float>::min();
           });
}

/// Small allocations that every run would otherwise make and free again, which would synchronize the device.
struct Scratch {
    static constexpr std::size_t points = 4096;
    DeviceMemory tallies = allocateZeroed(sizeof(Tallies));
    DeviceMemory writersTallies = allocateZeroed(sizeof(Tallies)); ///< apart, since another thread writes
    DeviceMemory arguments = allocateZeroed(points * maxArguments * sizeof(float));
    DeviceMemory samples = allocateZeroed(points * sizeof(Words));
    std::mutex mutex;

    [[nodiscard]] Tallies* deviceTallies() const { return static_cast<Tallies*>(tallies.get()); }
};

class CudaRun final : public GpuRun {
public:
    CudaRun(const Scenario& scenario, const Coordinates& coordinates, std::shared_ptr<const UploadedData> data,
            bool reused, std::shared_ptr<const UploadedCoordinates> tables, std::shared_ptr<Scratch> scratch,
            Tally when)
        : data_(std::move(data)), tables_(std::move(tables)), scratch_(std::move(scratch)),
          function_(scenario.fetch.function),
          launch_(withoutIdleBlocks(launchFor(scenario.kernel, coordinates.shape()), coordinates.shape())),
          outcome_{.backend = Backend::Cuda,
                   .calls = data_->calls(),
                   .shape = coordinates.shape(),
                   .kind = kindOf(scenario.fetch.type),
                   .components = componentsOf(scenario.fetch.type)} {
        for (Call& call : outcome_.calls) call.reused = reused;
        if (const auto& resource = data_->resource()) {
            const cudaTextureDesc description = textureDesc(scenario.texture);
            if (!readsSurface(scenario)) {
                record(outcome_.calls, creationCall(scenario),
                       [&] { return cudaCreateTextureObject(texture_.out(), &*resource, &description, nullptr); });
            }
            if (usesSurface(scenario)) surface_ = createAndWriteSurface(scenario, *resource, outcome_.calls);
        }
        if (readsSurface(scenario)) surfaceScenario_ = scenario;
        describeSweep(scenario, coordinates);
        if (scenario.kernel.source.empty()) tally(scenario, when);
    }

    [[nodiscard]] const Outcome& outcome() const override { return outcome_; }

    [[nodiscard]] Outcome withSamples() const override {
        const CudaTurn turn;

        const DeviceMemory samples = allocateZeroed(sampleBytes());
        require(launchInto({.memory = static_cast<unsigned*>(samples.get())}), "sampling");
        return readBack(outcome_, samples);
    }

    [[nodiscard]] std::vector<std::uint32_t> fetchAt(std::span<const Point> points) const override {
        if (surfaceScenario_)
            refuseHazard(surfaceHazard(*surfaceScenario_, surfaceReads(surfaceScenario_->fetch, points)));
        const CudaTurn turn;
        const std::scoped_lock lock(scratch_->mutex);
        std::vector<std::uint32_t> words(points.size() * outcome_.components);
        for (std::size_t first = 0; first < points.size() && !lacksSurface(); first += Scratch::points) {
            const std::size_t count = std::min(Scratch::points, points.size() - first);
            kernels::Sweep list = sweep_;
            list.guardLetsOneThrough = false;
            list.shape = toDim3({count, 1, 1});
            list.arguments =
                uploadArguments(wordsOf(function_, points.subspan(first, count)), scratch_->arguments.get());
            list.arguments.layout.listWidth = static_cast<unsigned>(count);
            require(kernels::launchSweep(list, {.memory = static_cast<unsigned*>(scratch_->samples.get())},
                                         toDim3({divideUp(count, 256), 1, 1}), 256),
                    "sampling");
            require(cudaMemcpy(&words[first * outcome_.components], scratch_->samples.get(),
                               count * outcome_.components * 4, cudaMemcpyDeviceToHost),
                    "reading samples");
        }
        return words;
    }

    void writeTo(InteropTarget& target) const override {
        const bool everySample = launches_ && launch_.covered(outcome_.shape) == outcome_.shape;
        auto* device = static_cast<Tallies*>(scratch_->writersTallies.get());
        if (defersTally_) clear(device);
        dynamic_cast<GlTarget&>(target).whileMapped(!everySample, [&](const kernels::Target& mapped) {
            return defersTally_ ? kernels::launchTally(sweep_, 1, mapped, device->components.data())
                                : launchInto(mapped);
        });
        if (defersTally_) written_ = statisticsOf(read(device));
    }

    [[nodiscard]] Statistics writtenStatistics() const override { return written_.value_or(outcome_.statistics); }

    [[nodiscard]] double kernelMilliseconds() const override {
        const CudaTurn turn;

        const DeviceMemory samples = allocateZeroed(sampleBytes());
        return medianMilliseconds([&] { return launchInto({.memory = static_cast<unsigned*>(samples.get())}); });
    }

    [[nodiscard]] Outcome withOwnKernel([[maybe_unused]] std::string_view image) const override {
#if CUDART_VERSION >= 12080
        if (lacksSurface()) refuseHazard("your kernel would read through a surface that was never created");
        Owned<cudaLibrary_t, cudaLibraryUnload> library;
        cudaKernel_t kernel = nullptr;
        require(
            cudaLibraryLoadData(library.out(), std::string(image).c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
            "loading your kernel");
        require(cudaLibraryGetKernel(&kernel, library.get(), "texelscope_sweep"), "loading your kernel");
        DeviceMemory samples = allocateZeroed(sampleBytes());
        kernels::Sweep s = sweep_;
        std::array<void*, 4> arguments{surfaceScenario_ ? &s.surface.surface : &s.texture, &s.arguments, &s.shape,
                                       static_cast<void*>(samples.out())};
        Outcome result = outcome_;
        record(result.calls, {"cudaLaunchKernel", "your kernel"}, [&] {
            return cudaLaunchKernel(kernel, toDim3(launch_.grid), toDim3(launch_.block), arguments.data(), 0, nullptr);
        });
        require(cudaDeviceSynchronize(), "your kernel ran");
        return readBack(result, samples);
#else
        throw GpuError("running your own kernel needs a build with CUDA 12.8 or later");
#endif
    }

private:
    /// A texture handle of 0 reads 0, but a surface handle of 0 may fault, so no kernel is launched with one.
    [[nodiscard]] bool lacksSurface() const { return surfaceScenario_ && surface_.get() == 0; }

    void describeSweep(const Scenario& scenario, const Coordinates& coordinates) {
        const Fetch& fetch = scenario.fetch;
        if (surfaceScenario_) sweep_.surface = surfaceCall(surface_.get(), function_, fetch.type, fetch.boundaryMode);
        sweep_.lostBits = static_cast<unsigned>(CHAR_BIT * (sizeof(std::uint32_t) - bytesOf(scalarOf(fetch.type))));
        sweep_.texture = texture_.get();
        sweep_.function = function_;
        if (outcome_.kind != ChannelKind::Float)
            sweep_.lane = outcome_.kind == ChannelKind::Signed ? kernels::Lane::Signed : kernels::Lane::Unsigned;
        sweep_.components = static_cast<unsigned>(outcome_.components);
        sweep_.gatherComponent = scenario.fetch.component;
        sweep_.square = scenario.kernel.square;
        sweep_.guardLetsOneThrough = guardLetsOneThrough(scenario.kernel);
        sweep_.arguments = tables_->tablesFor(coordinates);
        sweep_.shape = toDim3(outcome_.shape);
        sweep_.covered = toDim3(launch_.covered(outcome_.shape));
    }

    void tally(const Scenario& scenario, Tally when) {
        const Call asStated = launchCall(scenario.fetch, launchFor(scenario.kernel, outcome_.shape));
        Tallies* device = scratch_->deviceTallies();
        constexpr std::size_t leastSamples = 1 << 22;
        constexpr unsigned rowStep = 128;
        defersTally_ = when == Tally::WhileWriting && texelCount(outcome_.shape) >= leastSamples &&
                       outcome_.shape[1] > rowStep && launch_.covered(outcome_.shape) == outcome_.shape;
        clear(device);
        launches_ = !lacksSurface() && record(outcome_.calls, asStated, [&] {
            // A launch that the user shaped is tried as it is, since CUDA may refuse it or a thread may stray.
            cudaError_t status = cudaSuccess;
            if (scenario.kernel.block || scenario.kernel.grid || sweep_.guardLetsOneThrough) {
                status = kernels::launchSweep(sweep_, {.strayWrites = &device->strayWrites}, toDim3(launch_.grid),
                                              toDim3(launch_.block));
            }
            if (status == cudaSuccess) launchTally(defersTally_ ? rowStep : 1, device);
            return status;
        });
        const Tallies host = read(device);
        outcome_.strayWrites = host.strayWrites;
        outcome_.statistics = statisticsOf(host);
        defersTally_ = defersTally_ && launches_;
        if (!defersTally_ || isLively(outcome_.statistics)) return;
        defersTally_ = false;
        clear(device);
        launchTally(1, device);
        outcome_.statistics = statisticsOf(read(device));
    }

    void launchTally(unsigned rowStep, Tallies* device) const {
        require(kernels::launchTally(sweep_, rowStep, {}, device->components.data()), "launching the kernel");
    }

    [[nodiscard]] Statistics statisticsOf(const Tallies& tallies) const {
        Statistics all{texelCount(outcome_.shape)};
        const std::size_t written = launches_ ? texelCount(launch_.covered(outcome_.shape)) : 0;
        for (const kernels::ComponentTally& tally : std::span(tallies.components).first(outcome_.components)) {
            ComponentStatistics statistics{.zeros = tally.zeros, .nonFinite = tally.nonFinite};
            if (tally.nonFinite < written) {
                statistics.min = wordValue(outcome_.kind, kernels::wordOfKey(sweep_.lane, ~tally.invertedMinKey));
                statistics.max = wordValue(outcome_.kind, kernels::wordOfKey(sweep_.lane, tally.maxKey));
            }
            if (written < all.samples) statistics.merge({0, 0, all.samples - written, 0});
            all.components.push_back(statistics);
        }
        return all;
    }

    [[nodiscard]] cudaError_t launchInto(const kernels::Target& target) const {
        kernels::Sweep sweep = sweep_;
        sweep.guardLetsOneThrough = false;
        return launches_ ? kernels::launchSweep(sweep, target, toDim3(launch_.grid), toDim3(launch_.block))
                         : cudaSuccess;
    }

    [[nodiscard]] std::size_t sampleBytes() const { return texelCount(outcome_.shape) * outcome_.components * 4; }

    [[nodiscard]] Outcome readBack(Outcome outcome, const DeviceMemory& samples) const {
        DraftArray<std::uint32_t> words(sampleBytes() / 4);
        require(cudaMemcpy(words.view().data(), samples.get(), sampleBytes(), cudaMemcpyDeviceToHost),
                "reading the samples");
        outcome.words = std::move(words).finish();
        return outcome;
    }

    std::shared_ptr<const UploadedData> data_;
    std::shared_ptr<const UploadedCoordinates> tables_;
    std::shared_ptr<Scratch> scratch_;
    Function function_;
    Launch launch_;
    kernels::Sweep sweep_;
    Outcome outcome_;
    TextureObject texture_;
    SurfaceObject surface_;
    std::optional<Scenario> surfaceScenario_; ///< set where the fetches read a surface, to check further points against
    bool launches_ = true;
    bool defersTally_ = false;
    mutable std::optional<Statistics> written_;
};

class CudaBackend final : public GpuBackend {
public:
    std::shared_ptr<const GpuRun> prepare(const Scenario& scenario, Tally tally) override {
        const Coordinates coordinates(scenario);
        refuseHazard(gpuHazard(scenario));
        Plan plan = planFor(scenario, gpuInfo().profile);
        // Writes change the array, so they get an upload that no earlier run holds and no later one is given.
        const bool reused = !writesSurface(scenario) && data_ && data_->serves(scenario, plan);
        if (!reused) {
            data_.reset();
            data_ = std::make_shared<const UploadedData>(scenario, std::move(plan));
        }
        const auto data = writesSurface(scenario) ? std::exchange(data_, nullptr) : data_;
        ArgumentLists words = wordsOf(scenario.fetch.function, coordinates);
        const CudaTurn turn;
        if (!tables_ || tables_->words() != words)
            tables_ = std::make_shared<const UploadedCoordinates>(std::move(words));
        return std::make_shared<const CudaRun>(scenario, coordinates, data, reused, tables_, scratch_, tally);
    }

private:
    std::shared_ptr<const UploadedData> data_;
    std::shared_ptr<const UploadedCoordinates> tables_;
    std::shared_ptr<Scratch> scratch_ = std::make_shared<Scratch>();
};

} // namespace

std::unique_ptr<GpuBackend> makeGpuBackend() {
    if (!gpuInfo().usable) throw GpuError("CUDA cannot be used: " + gpuInfo().whyNot);
    const CudaTurn turn;
    return std::make_unique<CudaBackend>();
}

} // namespace texelscope
