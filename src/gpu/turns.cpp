#include "gpu/turns.hpp"

#include <condition_variable>
#include <mutex>

namespace texelscope {

namespace {

struct Card {
    std::mutex mutex;
    std::condition_variable freed;
    std::size_t cudaTurns = 0;
    std::chrono::steady_clock::time_point cudaSince;
    bool drawing = false;
};

Card& card() {
    static Card instance;
    return instance;
}

} // namespace

CudaTurn::CudaTurn() {
    std::unique_lock lock(card().mutex);
    card().freed.wait(lock, [] { return !card().drawing; });
    if (card().cudaTurns++ == 0) card().cudaSince = std::chrono::steady_clock::now();
}

CudaTurn::~CudaTurn() {
    const std::scoped_lock lock(card().mutex);
    if (--card().cudaTurns == 0) card().freed.notify_all();
}

DrawingTurn::DrawingTurn(std::chrono::milliseconds patience) {
    std::unique_lock lock(card().mutex);
    card().freed.wait_until(lock, card().cudaSince + patience, [] { return card().cudaTurns == 0; });
    card().drawing = true;
}

DrawingTurn::~DrawingTurn() {
    const std::scoped_lock lock(card().mutex);
    card().drawing = false;
    card().freed.notify_all();
}

} // namespace texelscope
