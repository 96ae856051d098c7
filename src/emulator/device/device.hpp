#pragma once

#include "emulator/checks/host_checks.hpp"
#include "emulator/checks/layout_checks.hpp"
#include "emulator/checks/waits.hpp"
#include "emulator/device/advice.hpp"
#include "emulator/device/chosen_modes.hpp"
#include "emulator/device/errors.hpp"
#include "emulator/device/kernel_output.hpp"
#include "emulator/device/references.hpp"
#include "emulator/device/registrations.hpp"
#include "emulator/device/repeats.hpp"
#include "emulator/device/settings.hpp"
#include "emulator/device/streams.hpp"
#include "emulator/device/undo_log.hpp"
#include "emulator/device/variables.hpp"
#include "emulator/device/worker_pool.hpp"
#include "emulator/record/recorder.hpp"
#include "emulator/replay/host_arrays.hpp"
#include "emulator/replay/write_history.hpp"
#include "trace/run_protocol.hpp"

namespace texelscope::emulator {

struct DeviceOptions {
    RunRequest request;
    std::filesystem::path folder; ///< that it shares with whoever started it; may be empty
    std::size_t memoryLimit = tooLarge;
    std::size_t cores = 1;
    bool usesLockstep = true;
    std::FILE* output = stdout;
    /// Ends the program from any thread, with that signal unless it is 0. It must not return.
    std::function<void(Observation last, int signal)> stop;
};

/// How a call stands to the work that kernels were given.
enum class Timing : std::uint8_t {
    Query,  ///< it needs no working device
    Queued, ///< it fails once a kernel's fault is known
    Waits   ///< it waits for the kernels, and so learns of a fault and shows what they printed
};

/// The modelled card, with all of the emulator's state. Its memory has fixed addresses, so only one can exist at a
/// time.
class Device {
public:
    /// Throws std::system_error if those addresses cannot be had.
    Device(DeviceOptions given, run_protocol::Progress& shown);

    /// Runs one call of the API: records it, and turns a Refusal into its status and an observation.
    cudaError_t call(TracedCall traced, Timing timing, const std::function<void()>& body);
    cudaError_t lastError(TracedCall traced, bool clears);

    /// For the running call. It ends all that the program has made, and puts back what it has set.
    void reset();

    /// Ends the program here, in a kernel too, with this as the last thing seen.
    [[noreturn]] void stop(Fact fact, int signal = 0) const { stopAt(modules.here(), std::move(fact), signal); }
    [[noreturn]] void stopAt(Place place, Fact fact, int signal) const;
    [[noreturn]] void stopAsUncovered(seen::Uncovered feature) const;

    /// The block or the variable that holds an address, and its bytes.
    std::pair<SeenMemory, Range> memoryAround(Address address);

    /// Completes the recorder's trace and the detail. Nothing may run afterwards.
    void finishRecord();

    const DeviceOptions options;
    run_protocol::Progress& progress;
    const Reservation regions{allRegions};
    Modules modules;
    std::recursive_mutex lock; ///< held by a host thread while it is in the emulator

    Recorder recorder;
    SiteRecorder sites{*this};
    BufferList buffers{options.request.wantsDetail || options.request.replay};
    DetailRecorder detail{buffers, options.request};
    LedgerRecorder ledger{options.request.ledger};

    // For a replay.
    ProbeList probes;
    HostArrays hostArrays{modules, options.request.replay ? options.request.replay->hostScalars : 0};
    std::optional<WriteHistory> history;
    Listener* listener = nullptr;
    std::function<void()> onStop; ///< where set, it takes the place of ending the program, and must not return

    DeviceSettings settings;
    ErrorState errors;
    CudaMemory memory{*this};
    Registrations registrations{*this};
    ManagedAdvice advice;
    Heap heap{*this};
    Variables variables{*this};
    Arrays arrays{*this};
    Textures textures{*this};
    ChosenModes chosenModes;
    References references{*this};
    Bindings bindings{*this};
    Streams streams;
    KernelRegistry kernels;
    std::vector<SharedDeclaration> sharedDeclarations;
    KernelOutput output{options.output};
    Launcher launcher{*this};
    UndoLog undo;
    Repeats repeats{*this};
    Waits waits{*this};

    HostChecks hostChecks{*this};
    LayoutChecks layoutChecks{*this};

    WorkerPool workers{*this};

private:
    /// The observation of the refused launch that set the last error.
    std::optional<std::size_t> lastErrorsLaunch_;
};

} // namespace texelscope::emulator
