#include "trace/rules/fact_rules.hpp"

namespace texelscope::rules {

namespace {

std::string crashText(const seen::ThreadCrash& fact) {
    using enum seen::ThreadCrash::Reason;
    switch (fact.reason) {
    case BadFree: return "a thread frees memory that no kernel allocated with malloc or new";
    case Trap: return "a thread calls __trap, so the kernel fails with cudaErrorLaunchFailure";
    case Assertion:
        return fmt::format("the assertion {} fails in a thread, so the kernel fails with cudaErrorAssert",
                           fact.condition);
    case BadAccess: break;
    }
    return "a thread crashes. Look for recursion that has no end, or a pointer to a local variable that is gone";
}

} // namespace

Ruling rule(const seen::MissingLanes& fact, const Context& /*context*/) {
    return error(
        FindingId::BarrierDivergent,
        "this warp function waits for the lanes of mask {:#x}, but only {:#x} come. On a GPU the warp then hangs or "
        "gets undefined values; here it goes on. Name only the lanes that make the call, or move it out of the branch",
        fact.mask, fact.present);
}

Ruling rule(const seen::SplitBarrier& fact, const Context& context) {
    // The compiler may copy a barrier, so two addresses need not be two barriers.
    if (fact.otherBarrier.line() == context.observation.when.place.line()) return std::nullopt;
    return warning(FindingId::BarrierDivergent,
                   "the threads of one block wait at different barriers. CUDA leaves that undefined, and it can hang. "
                   "Every thread must come to the same __syncthreads, so move it out of the branch")
        .with({{fact.otherBarrier, "others wait here"}});
}

Ruling rule(const seen::SkippedBarrier& fact, const Context& /*context*/) {
    return warning(
        FindingId::BarrierDivergent,
        "only {} of the block's {} threads come to this barrier, and others run past it to the kernel's end. CUDA "
        "leaves that undefined, and it can hang. Move the barrier out of the branch or the uneven loop",
        fact.waiting, fact.threads);
}

Ruling rule(const seen::ThreadCrash& fact, const Context& /*context*/) {
    return error(FindingId::ProgramCrashed, "{}", crashText(fact)).stoppingWork();
}

Ruling rule(const seen::DivisionByZero& /*fact*/, const Context& /*context*/) {
    return warning(FindingId::DivisionByZero,
                   "a thread divides a whole number by zero. A GPU reports nothing, and goes on "
                   "with a meaningless result. Test the divisor first")
        .asPossibleEffect();
}

Ruling rule(const seen::HostFunctionCalled& fact, const Context& /*context*/) {
    return error(FindingId::ProgramCrashed,
                 "a thread calls {0}, which is a host function. nvcc only warns of that in a __host__ __device__ "
                 "function, "
                 "and a GPU cannot run the call. Write __host__ __device__ before {0}, or keep the call out of device "
                 "code with #ifndef __CUDA_ARCH__",
                 fact.name)
        .stoppingWork();
}

Ruling rule(const seen::UnknownConversion& fact, const Context& /*context*/) {
    return warning(
        FindingId::PrintfFormat,
        "a kernel's printf does not know {}. A GPU prints that as it stands, or meaningless values for it and "
        "all that follows. Its sizes are h, l and ll, and a precision must be a number",
        fact.conversion);
}

Ruling rule(const seen::OutputLost& /*fact*/, const Context& /*context*/) {
    return warning(FindingId::PrintfLost, "what this kernel printed never appears, because the program ends without "
                                          "waiting for it. Call cudaDeviceSynchronize after the launch");
}

} // namespace texelscope::rules
