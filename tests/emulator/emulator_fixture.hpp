#pragma once

#include "emulator/checks/access_checks.hpp"
#include "emulator/device/built_ins.hpp"
#include "emulator/device/device.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

/// Drives a device with lambdas for kernels, so that no program has to be compiled.
namespace texelscope::emulator::test {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Thrown where a program would have been ended.
struct ProgramEnded {
    Observation last;
    int signal = 0;
};

// What the compiler's hooks do around an access. A launch whose threads race does so on several cores, until that is
// seen, which the thread sanitizer must not take for the emulator's fault.

template <class Value> [[gnu::noinline]] Value load(const Value* place) {
    checkKernelAccess(*runningWorker,
                      {addressOf(place), sizeof(Value), Use::Read, addressOf(__builtin_return_address(0))});
    return std::atomic_ref(*const_cast<Value*>(place)).load(std::memory_order_relaxed);
}

template <class Value>
[[gnu::noinline]] void store(Value* place, std::type_identity_t<Value> value, unsigned traits = 0) {
    checkKernelAccess(*runningWorker,
                      {addressOf(place), sizeof(Value), Use::Write, addressOf(__builtin_return_address(0)), traits});
    if constexpr (std::atomic_ref<Value>::is_always_lock_free)
        std::atomic_ref(*place).store(value, std::memory_order_relaxed);
    else *place = value;
}

[[gnu::noinline]] inline int addAtomically(int* place, int value) {
    runningWorker->awaitTurn();
    checkKernelAccess(*runningWorker,
                      {addressOf(place), sizeof(int), Use::Atomic, addressOf(__builtin_return_address(0))});
    return std::exchange(*place, *place + value);
}

[[gnu::noinline]] inline unsigned barrier(bool vote = false) {
    return runningWorker->scheduler.barrier(vote, addressOf(__builtin_return_address(0)));
}

[[gnu::noinline]] inline texelscope_rt::Bits exchange(const WarpRequest& request) {
    return runningWorker->scheduler.exchange(request, addressOf(__builtin_return_address(0)));
}

inline unsigned threadInBlock() { return runningWorker->scheduler.current(); }
inline unsigned threadInGrid() { return texelscope_blockIdx.x * texelscope_blockDim.x + texelscope_threadIdx.x; }
template <class Value> Value* dynamicShared() { return at<Value>(runningWorker->shared.dynamic().range.first); }

class EmulatorTest : public testing::Test {
protected:
    /// More than one, so that the workers really run side by side.
    static constexpr std::size_t cores = 4;

    EmulatorTest() { restart({.cores = cores}); }

    void restart(DeviceOptions options) {
        options.output = output_.get();
        options.stop = [](Observation last, int signal) { throw ProgramEnded{std::move(last), signal}; };
        device_.reset();
        device_ = std::make_unique<Device>(std::move(options), progress_);
        device_->errors.reset();
    }

    Device& device() { return *device_; }

    cudaError_t call(const std::function<void()>& body, Timing timing = Timing::Queued) {
        return device().call({{device().modules.here()}, "call"}, timing, body);
    }
    cudaError_t synchronize() { return call({}, Timing::Waits); }

    template <class Value> Value* allocate(std::size_t count, MemoryKind kind = MemoryKind::Device) {
        Value* first = nullptr;
        call([&] { first = at<Value>(device().memory.allocate(kind, count * sizeof(Value))->range.first); });
        return first;
    }

    cudaError_t copy(void* to, const void* from, std::size_t bytes, CopyDirection direction = CopyDirection::Default,
                     cudaStream_t stream = nullptr) {
        return call([&] {
            submit(device(), copyOf(pointerOperand(device(), to), pointerOperand(device(), from), TransferShape::Flat,
                                    {bytes, 1, 1}, direction, stream));
        });
    }

    template <class Value> Value* upload(const std::vector<Value>& values) {
        Value* const first = allocate<Value>(values.size());
        copy(first, values.data(), values.size() * sizeof(Value));
        return first;
    }

    template <class Value> std::vector<Value> download(const Value* first, std::size_t count) {
        std::vector<Value> values(count);
        copy(values.data(), first, count * sizeof(Value));
        return values;
    }

    template <class Body>
    cudaError_t launch(dim3 grid, dim3 block, const Body& body, std::size_t sharedBytes = 0,
                       cudaStream_t stream = nullptr) {
        const KernelEntry entry = [](const void* arguments) { (*static_cast<const Body*>(arguments))(); };
        return call([&] {
            device().kernels.add({entry, "kernel"});
            device().launcher.submit({entry, grid, block, sharedBytes, stream, std::as_bytes(std::span(&body, 1))});
        });
    }

    const std::vector<Observation>& observations() { return device().recorder.trace.observations; }

    /// Throws unless just one thing was seen.
    const Observation& onlyObservation() {
        if (observations().size() != 1)
            throw std::runtime_error(std::to_string(observations().size()) + " observations");
        return observations()[0];
    }
    template <class Known> const Known& onlyFact() { return std::get<Known>(onlyObservation().fact); }
    template <class Known> const Known& lastFact() {
        return std::get<Known>(observations().at(observations().size() - 1).fact);
    }

    /// Throws if `work` does not end the program.
    static ProgramEnded endOf(const std::function<void()>& work) {
        try {
            work();
        } catch (const ProgramEnded& ended) {
            return ended;
        }
        throw std::runtime_error("the program went on");
    }

    std::string printed() {
        std::string text(static_cast<std::size_t>(std::ftell(output_.get())), ' ');
        std::fseek(output_.get(), 0, SEEK_SET);
        text.resize(std::fread(text.data(), 1, text.size(), output_.get()));
        return text;
    }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{std::tmpfile(), std::fclose};
    run_protocol::Progress progress_;
    std::unique_ptr<Device> device_;
};

} // namespace texelscope::emulator::test
