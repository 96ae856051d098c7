#pragma once

#include "emulator/os/pages.hpp"

#include <boost/context/detail/fcontext.hpp>
#include <vector>

namespace texelscope::emulator {

/// Stacks between which one thread switches. Each switch is from the thread's own stack to a fiber, or back.
class Fibers {
public:
    struct Suspended {
        boost::context::detail::fcontext_t context = nullptr;
        unsigned stack = 0;
    };

    /// Every fiber runs `body` with `data`, and must finish with `end`.
    Fibers(unsigned most, void (*body)(void*), void* data);

    [[nodiscard]] const Range& stacks() const { return stacks_.range(); }

    // These two return when the fiber yields or ends.
    Suspended start();
    Suspended resume(Suspended fiber);

    /// Ends all that wait, with no unwinding.
    void dropAll();

    // The running fiber calls these.
    void yield();
    /// It unwinds nothing.
    [[noreturn]] void end();

private:
    /// What a sanitizer must be told of a stack at each switch.
    struct Identity {
        const void* bottom = nullptr;
        std::size_t bytes = 0;
        void* sanitizersFiber = nullptr;
    };

    static void enter(boost::context::detail::transfer_t from);
    boost::context::detail::fcontext_t jump(boost::context::detail::fcontext_t context, const Identity& to,
                                            bool returns);

    Reservation stacks_;
    void (*body_)(void*);
    void* data_;
    std::vector<Identity> identities_;
    std::vector<unsigned> freeStacks_;
    unsigned running_ = 0;
    Identity homeIdentity_;
    boost::context::detail::fcontext_t home_ = nullptr;
};

} // namespace texelscope::emulator
