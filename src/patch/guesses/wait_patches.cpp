// A wait for queued work.

#include "patch/expressions.hpp"
#include "patch/guesses/subject.hpp"

#include <fmt/format.h>

namespace texelscope::patching {

namespace {

/// As the call or the launch names it. Empty for the default stream.
std::optional<Piece> streamOf(const Piece& statement) {
    constexpr std::size_t streamPosition = 3;
    std::optional<Piece> stream;
    if (const std::optional<LaunchSyntax> launch = launchIn(statement);
        launch && launch->configuration.size() > streamPosition)
        stream = launch->configuration[streamPosition];
    for (const CallSyntax& call : callsIn(statement, "cuda")) {
        if (call.name[0].ends_with("Async") && !call.arguments.empty()) stream = call.arguments.back();
    }
    return stream && !(*stream)[0].starts_with("cudaMemcpy") && (*stream)[0] != "0" ? stream : std::nullopt;
}

/// The outermost statement around this one that does not hold the earlier work too, so that a loop waits only once.
Piece outermostWithout(Piece statement, std::span<const Piece> earlier) {
    const std::optional<CallSyntax> function = statement.code->functionAround(statement.first);
    while (function) {
        const Piece block = statement.code->blockAround(statement.first);
        if (block.end == function->whole.end ||
            std::ranges::any_of(earlier, [&](const Piece& work) { return block.contains(work); }))
            break;
        statement = statement.code->statementAround(block.first);
    }
    return statement;
}

} // namespace

void addWaitPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    const Remark* const work = remarkOf(finding, Remark::Role::EarlierWork);
    if (finding.id != FindingId::MissingWait || work == nullptr) return;
    std::vector<Piece> earlier;
    earlier.reserve(work->place.lines.size());
    for (const SourceLine& line : work->place.lines) earlier.push_back(subject.statementsAt(line));
    const std::optional<Piece> stream = streamOf(earlier[0]);

    // Where the two meet, the wait costs least. A destructor has no such line.
    std::vector<SourceLine> lines = finding.place.lines;
    std::ranges::stable_partition(lines, [&](const SourceLine& line) {
        const Piece statement = subject.statementsAt(line);
        const std::optional<CallSyntax> function = statement.code->functionAround(statement.first);
        return function && statement[0] != "}" &&
               std::ranges::any_of(earlier, [&](const Piece& other) { return function->whole.contains(other); });
    });
    for (const SourceLine& line : lines) {
        const Piece own = subject.statementsAt(line);
        const std::optional<CallSyntax> function = own.size() > 0 ? own.code->functionAround(own.first) : std::nullopt;
        if (!function) continue;
        std::vector<std::string> waits{"cudaDeviceSynchronize();"};
        if (stream && function->whole.contains(*stream))
            waits.insert(waits.begin(), fmt::format("cudaStreamSynchronize({});", stream->text()));
        // A line may hold the earlier work and the later.
        const Piece last = own.code->statementAround(own.end - 1);
        for (const Piece& statement : {outermostWithout(own, earlier), own, last}) {
            for (const std::string& wait : waits)
                patches.push_back({"Wait for the queued work", {statement.precededBy(wait)}});
        }
    }
}

} // namespace texelscope::patching
