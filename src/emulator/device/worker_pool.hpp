#pragma once

#include "emulator/device/worker.hpp"
#include "emulator/os/semaphore.hpp"

#include <list>
#include <thread>

namespace texelscope::emulator {

/// A worker for each of the host's threads that launches, and threads of its own for the other cores. Shared variables
/// are tied to their thread, and ending the program must reach each thread, so this is not a library's pool.
class WorkerPool {
public:
    explicit WorkerPool(Device& device);

    /// The calling thread's.
    Worker& own();
    [[nodiscard]] std::vector<Worker*> running();

    /// The calling thread's worker has joined it already.
    void runOnCores(RunningLaunch& launch, std::uint64_t most);
    /// The next launch starts new ones.
    void endHelpers() { helpers_.clear(); }

private:
    class Helper {
    public:
        explicit Helper(WorkerPool& pool);
        Helper(const Helper&) = delete;
        Helper& operator=(const Helper&) = delete;
        ~Helper();

        [[nodiscard]] Worker& worker() const { return *worker_; }
        void start(std::uint64_t atOnce);
        void finish() { done_.awaitEagerly(); }

    private:
        Worker* worker_ = nullptr;
        std::uint64_t atOnce_ = 0; ///< 0 ends the thread
        Semaphore start_;
        Semaphore done_;
        std::thread thread_;
    };

    Device& device_;
    std::uint64_t serial_; ///< tells a thread that its worker was another pool's
    std::mutex lock_;
    std::list<Worker> workers_;
    std::deque<Helper> helpers_;
};

} // namespace texelscope::emulator
