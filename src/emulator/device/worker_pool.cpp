#include "emulator/device/worker_pool.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

WorkerPool::Helper::Helper(WorkerPool& pool) {
    thread_ = std::thread([this, &pool] {
        worker_ = &pool.own();
        while (true) {
            done_.post();
            start_.awaitEagerly();
            if (atOnce_ == 0) return;
            worker_->runBlocks(atOnce_);
        }
    });
    finish();
}

WorkerPool::Helper::~Helper() {
    start(0);
    thread_.join();
}

void WorkerPool::Helper::start(std::uint64_t atOnce) {
    atOnce_ = atOnce;
    start_.post();
}

WorkerPool::WorkerPool(Device& device) : device_(device) {
    static std::atomic<std::uint64_t> pools = 0;
    serial_ = ++pools;
}

Worker& WorkerPool::own() {
    thread_local std::uint64_t ownersSerial = 0;
    thread_local Worker* worker = nullptr;
    if (std::exchange(ownersSerial, serial_) != serial_) {
        const std::scoped_lock lock(lock_);
        worker = &workers_.emplace_back(device_);
    }
    return *worker;
}

std::vector<Worker*> WorkerPool::running() {
    const std::scoped_lock lock(lock_);
    std::vector<Worker*> found;
    for (Worker& worker : workers_) {
        if (worker.isRunning()) found.push_back(&worker);
    }
    return found;
}

void WorkerPool::runOnCores(RunningLaunch& launch, std::uint64_t most) {
    // Enough threads at a time to hide the cost of taking them, and enough turns to even out the load.
    const std::uint64_t threadsAtOnce = launch.isInLockstep ? 1 << 16 : 1 << 12;
    constexpr std::uint64_t turnsForEach = 8;
    const std::uint64_t cores = std::min(most, launch.blocks());
    const std::uint64_t atOnce =
        std::clamp<std::uint64_t>(launch.blocks() / (cores * turnsForEach), 1, threadsAtOnce / launch.threadsInBlock());
    while (helpers_.size() + 1 < cores) helpers_.emplace_back(*this);
    for (std::size_t i = 0; i + 1 < cores; ++i) helpers_[i].worker().join(launch);
    for (std::size_t i = 0; i + 1 < cores; ++i) helpers_[i].start(atOnce);
    own().runBlocks(atOnce);
    for (std::size_t i = 0; i + 1 < cores; ++i) helpers_[i].finish();
}

} // namespace texelscope::emulator
