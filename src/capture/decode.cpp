#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "capture/process_log.hpp"

#include <fstream>
#include <set>

namespace texelscope {

namespace {

/// The log holds whole numbers only. Any other could be too large for the integer that it is read into.
ProcessLog::Event parseEvent(const std::string& line) {
    using Event = ProcessLog::Event;
    return Event::parse(line, [](int depth, Event::parse_event_t, const Event& value) {
        if (value.is_number_float()) refuse("{} is not a whole number", value.dump());
        if (std::cmp_greater(depth, limits::nesting)) refuse("it is nested more than {} deep", limits::nesting);
        return true;
    });
}

void decodeLog(const std::filesystem::path& path, Capture& capture) {
    ProcessLog process(path.parent_path(), capture);
    std::set<std::size_t> unusable;
    for (const auto pass : {&ProcessLog::preview, &ProcessLog::read}) {
        std::ifstream log(path);
        std::size_t number = 0;
        for (std::string line; std::getline(log, line);) {
            try {
                if (!unusable.contains(++number)) (process.*pass)(parseEvent(line));
            } catch (const std::exception& error) {
                unusable.insert(number);
                capture.problems.push_back(fmt::format("line {} of the log {} is unusable: {}", number,
                                                       path.filename().string(), printable(error.what())));
            }
        }
    }
    process.finish();
}

} // namespace

Capture decodeCapture(const std::filesystem::path& rawFolder) {
    std::set<std::filesystem::path> logs;
    for (const auto& entry : std::filesystem::directory_iterator(rawFolder)) {
        if (entry.path().extension() == ".jsonl") logs.insert(entry.path());
    }
    Capture capture{.trace = {.captured = true}};
    for (const std::filesystem::path& path : logs) decodeLog(path, capture);
    return capture;
}

} // namespace texelscope
