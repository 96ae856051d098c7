#include "emulator/os/fibers.hpp"

#include <numeric>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/common_interface_defs.h>
#elif defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>
#endif

namespace texelscope::emulator {

namespace {

namespace contexts = boost::context::detail;

/// A thread may have 512 KiB of local memory.
constexpr std::size_t stackBytes = 640 << 10;
/// Tops that lie alike in their pages would compete for the same lines of the cache.
constexpr std::size_t staggerBytes = 192;

} // namespace

Fibers::Fibers(unsigned most, void (*body)(void*), void* data)
    : stacks_({0, most * stackBytes}), body_(body), data_(data) {}

[[gnu::always_inline]] inline contexts::fcontext_t
Fibers::jump(contexts::fcontext_t context, [[maybe_unused]] const Identity& to, [[maybe_unused]] bool returns) {
#if defined(__SANITIZE_ADDRESS__)
    void* savedFrames = nullptr;
    __sanitizer_start_switch_fiber(returns ? &savedFrames : nullptr, to.bottom, to.bytes);
    const contexts::fcontext_t from = contexts::jump_fcontext(context, this).fctx;
    __sanitizer_finish_switch_fiber(savedFrames, nullptr, nullptr);
    return from;
#else
#if defined(__SANITIZE_THREAD__)
    if (&to != &homeIdentity_) homeIdentity_.sanitizersFiber = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.sanitizersFiber, 0);
#endif
    return contexts::jump_fcontext(context, this).fctx;
#endif
}

void Fibers::enter(contexts::transfer_t from) {
    Fibers& self = *static_cast<Fibers*>(from.data);
#if defined(__SANITIZE_ADDRESS__)
    __sanitizer_finish_switch_fiber(nullptr, &self.homeIdentity_.bottom, &self.homeIdentity_.bytes);
#endif
    self.home_ = from.fctx;
    self.body_(self.data_);
}

Fibers::Suspended Fibers::start() {
    if (freeStacks_.empty()) {
        const auto stack = static_cast<unsigned>(identities_.size());
        const Address bottom = stacks().first + stack * stackBytes;
        forbidPage(bottom);
        identities_.push_back({at(bottom), stackBytes - stack % 256 * staggerBytes});
        freeStacks_.push_back(stack);
    }
    const unsigned stack = freeStacks_.back();
    freeStacks_.pop_back();
#if defined(__SANITIZE_THREAD__)
    identities_[stack].sanitizersFiber = __tsan_create_fiber(0);
#endif
    const Identity& identity = identities_[stack];
    return resume(
        {contexts::make_fcontext(at(addressOf(identity.bottom) + identity.bytes), identity.bytes, enter), stack});
}

Fibers::Suspended Fibers::resume(Suspended fiber) {
    running_ = fiber.stack;
    fiber.context = jump(fiber.context, identities_[fiber.stack], true);
#if defined(__SANITIZE_THREAD__)
    const bool hasEnded = !freeStacks_.empty() && freeStacks_.back() == fiber.stack;
    if (hasEnded) __tsan_destroy_fiber(identities_[fiber.stack].sanitizersFiber);
#endif
    return fiber;
}

void Fibers::dropAll() {
    freeStacks_.resize(identities_.size());
    std::iota(freeStacks_.begin(), freeStacks_.end(), 0);
}

void Fibers::yield() { home_ = jump(home_, homeIdentity_, true); }

void Fibers::end() {
    freeStacks_.push_back(running_);
    jump(home_, homeIdentity_, false);
    __builtin_unreachable();
}

} // namespace texelscope::emulator
