#include "call_log.hpp"

#include "guarded.hpp"

#include <bit>
#include <map>

namespace texelscope::inject {
namespace {

constexpr std::size_t countsWrittenAtOnce = 256;

struct Counts {
    std::vector<std::size_t> byEvent;
};

struct PlaceShare {
    std::map<std::string, std::size_t> numbers;
    std::size_t last = 0;
};
struct Places {
    std::map<std::pair<CallStack, int>, PlaceShare> byStackAndStatus;
};

void writeCount(std::size_t number, std::size_t count) {
    journal({{"event", "again"}, {"id", number}, {"count", count}});
}

} // namespace

std::size_t newEventNumber() {
    const Guarded<Counts> counts;
    counts->byEvent.push_back(1);
    return counts->byEvent.size() - 1;
}

void countAgain(std::size_t number) {
    const std::size_t count = ++Guarded<Counts>()->byEvent[number];
    if (count <= countsWrittenAtOnce || std::has_single_bit(count)) writeCount(number, count);
}

void flushCounts() {
    const Guarded<Counts> counts;
    for (std::size_t number = 0; number < counts->byEvent.size(); ++number) {
        if (counts->byEvent[number] > countsWrittenAtOnce) writeCount(number, counts->byEvent[number]);
    }
}

std::size_t logCall(Json call) {
    const CallStack stack = callStack();
    Json told = call;
    // A texture that is made anew for each frame lies elsewhere each time, and is the same texture.
    told.erase("over");
    if (call.contains("listed")) told.erase("transfer");
    const std::string key = told.dump(-1, ' ', false, Json::error_handler_t::replace);
    // Held until the call is written, so that no other thread can refer to its number before that.
    const Guarded<Places> places;
    PlaceShare& share = places->byStackAndStatus[{stack, call.at("status")}];
    const auto equal = share.numbers.find(key);
    if (equal != share.numbers.end() || (share.numbers.size() >= shareOfLog && !call.contains("listed"))) {
        const std::size_t number = equal != share.numbers.end() ? equal->second : share.last;
        countAgain(number);
        return number;
    }
    share.last = share.numbers[key] = newEventNumber();
    call.update({{"event", "call"}, {"id", share.last}, {"callers", callersIn(stack)}});
    journal(call);
    return share.last;
}

} // namespace texelscope::inject
