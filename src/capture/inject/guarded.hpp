#pragma once

#include <mutex>

namespace texelscope::inject {

/// The process's one `State`, locked while this lives. No CUDA call may be made meanwhile, since it could wait for a
/// thread that waits for the lock. The state is never destroyed, as a program may call CUDA from its own destructors.
template <class State> class Guarded {
public:
    State* operator->() const { return &shared().state; }

private:
    struct Shared {
        std::mutex mutex;
        State state;
    };
    static Shared& shared() {
        static auto* const instance = new Shared();
        return *instance;
    }

    std::scoped_lock<std::mutex> lock_{shared().mutex};
};

} // namespace texelscope::inject
