#include "trace/rules/fact_rules.hpp"

namespace texelscope::rules {

namespace {

using StreamKind = seen::Work::Stream;

std::string whatIsUsed(const SeenMemory& memory) {
    if (memory.kind == SeenMemory::Kind::Array) return "an array";
    return memory.kind == SeenMemory::Kind::Variable ? std::string(nameOfVariable(memory)) : "memory";
}

std::string_view waitFor(const seen::Work& work) {
    return work.stream == StreamKind::Default ? "cudaDeviceSynchronize"
                                              : "cudaStreamSynchronize on the stream of that work";
}

std::string_view whyUnordered(const seen::MissingWait& fact) {
    if (fact.earlier.isStaged)
        return "A large copy from pageable memory returns before its end has arrived, and a stream made with "
               "cudaStreamNonBlocking does not wait for it";
    if (fact.earlier.stream == StreamKind::Default)
        return "A stream made with cudaStreamNonBlocking does not wait for the default stream";
    if (fact.laterStream == StreamKind::Default)
        return "The default stream does not wait for one made with cudaStreamNonBlocking";
    return "One stream does not wait for another";
}

Draft betweenStreams(const seen::MissingWait& fact, const Context& context) {
    const std::string& later = context.observation.call;
    if (fact.changesNothing)
        return note(FindingId::MissingWait,
                    "{} writes {} that {} may still be writing in another stream. Both write the same values in this "
                    "run, so their order did not matter",
                    later, whatIsUsed(fact.memory), fact.earlier.name);
    return warning(FindingId::MissingWait, "{} {} {} that {} may still be {} in another stream", later,
                   fact.laterWrites ? "writes" : "reads", whatIsUsed(fact.memory), fact.earlier.name,
                   fact.earlierWrites ? "writing" : "reading")
        .adding(whyUnordered(fact))
        .adding(fmt::format("Put both into one stream, or call {} before this line. To keep the host going, record an "
                            "event after the earlier work, and then give it to cudaStreamWaitEvent before this line",
                            waitFor(fact.earlier)));
}

Draft tooEarly(const seen::MissingWait& fact, const Context& context) {
    if (context.observation.call == "cudaEventElapsedTime")
        return warning(
            FindingId::MissingWait,
            "the second event comes after {}, which may still be running. On a GPU this call then fails with "
            "cudaErrorNotReady, and gives no time. Call cudaEventSynchronize on that event first",
            fact.earlier.name);
    switch (fact.reason) {
    case seen::MissingWait::Reason::OtherStream: return betweenStreams(fact, context);
    case seen::MissingWait::Reason::Host:
        return warning(FindingId::MissingWait,
                       "the host {} {} that {} may still be {}. That work was only queued: here it is done at once, "
                       "but a GPU does it while the host goes on. Wait for it with {} before this line",
                       fact.laterWrites ? "writes" : "reads", whatIsUsed(fact.memory), fact.earlier.name,
                       fact.earlierWrites ? "writing" : "reading", waitFor(fact.earlier));
    case seen::MissingWait::Reason::Destruction: break;
    }
    return warning(FindingId::MissingWait,
                   "{} does not wait for {}, which uses the object and may not have run yet. The kernel may then read "
                   "zeros, or the next object that is made. Wait for it with {} first",
                   context.observation.call, fact.earlier.name, waitFor(fact.earlier));
}

} // namespace

Ruling rule(const seen::MissingWait& fact, const Context& context) {
    const SourceLine line = context.observation.when.place.line();
    const SourceLine queued = fact.earlier.place.line();
    const bool isEarlierTurn = fact.earlier.place.lines.size() == 1 &&
                               context.observation.when.place.lines.size() == 1 && queued.file == line.file &&
                               queued.line >= line.line;
    return tooEarly(fact, context)
        .adding(isEarlierTurn ? "In a loop, that work is from an earlier turn, which may have used another stream" : "")
        .with({{fact.earlier.place, "that work is queued here", Remark::Role::EarlierWork}, originOf(fact.memory)});
}

} // namespace texelscope::rules
