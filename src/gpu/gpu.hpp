#pragma once

#include "base/error.hpp"
#include "lab.hpp"
#include "outcome/lab_result.hpp"
#include "scenario/plan/device_profile.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

// No CUDA header is needed to use this file, and a build without CUDA links it to no_cuda.cpp.

/// The GPU could not do the product's own part of the work, as opposed to rejecting the user's set-up.
class GpuError : public UserError {
public:
    using UserError::UserError;
};

/// What can be learnt without opening a context.
struct GpuPresence {
    std::string whyNone;    ///< empty where there is a device
    bool exclusive = false; ///< only one process at a time may have a context on it
    int driverVersion = 0;  ///< 12080 for a driver of CUDA 12.8
};

const GpuPresence& gpuPresence();

struct GpuInfo {
    bool usable = false;
    std::string whyNot;
    DeviceProfile profile;
    int architecture = 0; ///< 90 for sm_90
    int runtimeVersion = 0;
};

/// The first call opens a context in this process and proves it with a launch, which takes a moment.
const GpuInfo& gpuInfo();

/// An OpenGL texture that CUDA can write to. Needs its context to be current.
class InteropTarget {
public:
    virtual ~InteropTarget() = default;
};

/// Throws GpuError where OpenGL is not on the CUDA device. The texture's rows are 2^rowShift samples long.
std::unique_ptr<InteropTarget> registerGlTexture(unsigned texture, unsigned rowShift);

/// When a run's samples are reduced to statistics.
enum class Tally : std::uint8_t {
    AtOnce,
    /// Saves a large run a sweep. Until `writeTo`, its statistics are those of a spread of rows that shows no symptom.
    WhileWriting
};

/// A created texture object with its coordinates, ready to be swept any number of times from any thread.
class GpuRun {
public:
    virtual ~GpuRun() = default;

    /// The calls and the statistics, without the samples.
    [[nodiscard]] virtual const Outcome& outcome() const = 0;
    [[nodiscard]] virtual Outcome withSamples() const = 0;

    /// A few samples, fetched again. Throws GpuError for a surface read that might fault.
    [[nodiscard]] virtual std::vector<std::uint32_t> fetchAt(std::span<const Point> points) const = 0;
    virtual void writeTo(InteropTarget& target) const = 0;
    /// Those of all the samples, once they have been written.
    [[nodiscard]] virtual Statistics writtenStatistics() const { return outcome().statistics; }

    /// The median time of the sweep alone.
    [[nodiscard]] virtual double kernelMilliseconds() const = 0;

    /// Runs the `texelscope_sweep` kernel of compiled code in place of the built-in one.
    [[nodiscard]] virtual Outcome withOwnKernel(std::string_view image) const = 0;
};

/// Keeps the last upload on the device, so that an edit redoes only what it changed. For one thread at a time.
class GpuBackend {
public:
    virtual ~GpuBackend() = default;

    /// The user's values go to the real API unchecked, but a surface access that might fault throws GpuError.
    virtual std::shared_ptr<const GpuRun> prepare(const Scenario& scenario, Tally tally) = 0;
    std::shared_ptr<const GpuRun> prepare(const Scenario& scenario) { return prepare(scenario, Tally::AtOnce); }
};

/// Throws GpuError where there is no usable GPU.
std::unique_ptr<GpuBackend> makeGpuBackend();

/// Runs a lab's real kernels. Some variants fault and kill the CUDA context, so call it in a child process.
LabResult runLabOnGpu(const lab::Settings& settings);

/// A way from texels to filtered values.
enum class Route : std::uint8_t { Array, Pitched, Layers, Volume, Loads };

/// How a texture filters, as opposed to what its descriptor asks for.
struct Filtering {
    Extent size{};
    std::array<AddressMode, 3> modes{};
    std::array<float, 4> border{};
};

struct TimedRoute {
    double milliseconds = 0;
    std::vector<float> values; ///< every channel of every sample
};

/// Makes the scenario's fetches by another route. Throws GpuError where CUDA has no such resource for this data.
TimedRoute timeRoute(const Scenario& scenario, const Filtering& filtering, Route route);

std::size_t usedDeviceBytes();

} // namespace texelscope
