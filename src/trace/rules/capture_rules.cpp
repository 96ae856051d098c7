#include "trace/rules/fact_rules.hpp"
#include "trace/trace.hpp"

namespace texelscope::rules {

namespace {

std::string describe(const seen::HandleUse& use) {
    return fmt::format("the kernel {} {} with {} through its argument {}", use.kernel,
                       use.writes ? "writes" : "fetches", functionName(use.function, use.writes), use.parameter + 1);
}

} // namespace

Ruling rule(const seen::StaleHandle& fact, const Context& /*context*/) {
    const bool isSurface = fact.use.surfaceBytes != 0;
    const std::string what = describe(fact.use);
    const std::string_view noun = isSurface ? "surface" : "texture";
    Finding finding{FindingId::HandleDestroyed, Severity::Error, Verdict::Undefined, FieldId::FetchFunction};
    using enum seen::StaleHandle::Reason;
    switch (fact.reason) {
    case Zero:
        finding.id = FindingId::HandleNull;
        finding.verdict = Verdict::Silent;
        finding.mayFollow = true;
        finding.message =
            fmt::format("{}, which is 0. No {} object was created for it, or the creation failed, and {}. Check what "
                        "cudaCreate{}Object returns, and pass the handle that it fills in",
                        what, noun, isSurface ? "the result is undefined" : "such a fetch returns 0 with no error",
                        capitalized(noun));
        break;
    case MemoryFreed:
        finding.id = FindingId::MemoryFreed;
        finding.message =
            fmt::format("{0}, after the memory behind that {1} was freed. A {1} object holds no copy of the data, so "
                        "the result is undefined. Free the memory only after the last kernel that reads it",
                        what, noun);
        break;
    case DeviceReset:
        finding.message = fmt::format("{}, after the device was reset. That destroys every {} object and frees all "
                                      "memory, so the result is undefined. Make them again after the reset",
                                      what, noun);
        break;
    case Destroyed:
        finding.message =
            fmt::format("{0}, after that {1} object was destroyed. The handle no longer names a {1}, so the result is "
                        "undefined. Call cudaDestroy{2}Object only after the last kernel that uses it",
                        what, noun, capitalized(noun));
    }
    return finding;
}

Ruling rule(const seen::SurfaceWidthDiffers& fact, const Context& /*context*/) {
    return Finding{FindingId::SurfaceValueUnconverted, Severity::Note, Verdict::Silent, FieldId::FetchFunction,
                   fmt::format("{}, {} at a time, and a texel has {}. A surface converts nothing, which is right only "
                               "if the kernel packs or splits texels on purpose",
                               describe(fact.use), bytesText(fact.use.surfaceBytes), fact.texelBytes)};
}

Ruling rule(const seen::EarlierKernelFailed& /*fact*/, const Context& context) {
    return error(FindingId::CudaError,
                 "{} returns {}, because an earlier kernel has failed. A capture cannot see inside a kernel; "
                 "texelscope check can, from the source",
                 context.observation.call, context.observation.status)
        .stoppingWork();
}

Ruling rule(const seen::UnexplainedFailure& fact, const Context& context) {
    const Observation& seen = context.observation;
    return error(FindingId::CudaError, "{}",
                 fact.obstacle
                     ? fmt::format("{} returned {}. The cause was not looked for: {}", seen.call, seen.status,
                                   *fact.obstacle)
                     : fmt::format(
                           "{} returned {}. Nothing in the recorded set-up explains that. Check that no host pointer "
                           "is passed where device memory is wanted, and that no earlier kernel has failed",
                           seen.call, seen.status))
        .stoppingWork();
}

Ruling rule(const seen::MissingPtx& fact, const Context& /*context*/) {
    const std::string first = printable(fact.kernels.at(0));
    const std::string kernels = fact.kernels.size() > 1
                                    ? fmt::format("{} and {}", first, counted(fact.kernels.size() - 1, "more kernel"))
                                    : first;
    return warning(FindingId::FetchAssumed,
                   "the program has no PTX for {}, so no fetch there was checked. Build it with -arch=sm_90 (your "
                   "card's number) in place of -arch=native, or add -gencode arch=compute_90,code=compute_90. Or give "
                   "its source to texelscope check",
                   kernels);
}

} // namespace texelscope::rules
