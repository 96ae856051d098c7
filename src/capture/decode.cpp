#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "capture/binaries.hpp"
#include "capture/call_site.hpp"
#include "capture/capture.hpp"
#include "capture/logged_scenario.hpp"
#include "scenario/shape.hpp"

#include <fstream>
#include <set>

namespace texelscope {

namespace {

using LogEvent = nlohmann::json;

/// The log holds whole numbers only. Any other could be too large for the integer that it is read into.
LogEvent parseEvent(const std::string& line) {
    return LogEvent::parse(line, [](int, LogEvent::parse_event_t, const LogEvent& value) {
        if (value.is_number_float()) refuse("{} is not a whole number", value.dump());
        return true;
    });
}

template <class T> void addOnce(std::vector<T>& list, const T& item) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

/// The first caller that is not part of a statically linked CUDA runtime.
std::string callSite(const LogEvent& callers) {
    for (const LogEvent& frame : callers) {
        const auto module = frame.at(0).get<std::string>();
        // The log has return addresses. One byte earlier is still within the call.
        const std::uint64_t address = frame.at(1).get<std::uint64_t>() - 1;
        const auto [function, file, line] = callSiteAt(module, address);
        if (function.starts_with("cuda") || function.starts_with("__cuda") || function.starts_with("libcudart"))
            continue;
        const std::string place =
            line != 0 ? fmt::format("{}:{}", file, line)
                      : fmt::format("{}+{:#x}", std::filesystem::path(module).filename().string(), address);
        return function.empty() ? place : fmt::format("{} at {}", function, place);
    }
    return "an unknown place";
}

class LogDecoder {
public:
    LogDecoder(std::filesystem::path folder, Capture& capture) : folder_(std::move(folder)), capture_(capture) {}

    void read(const LogEvent& event) {
        const auto kind = event.at("event").get<std::string>();
        if (kind == "attached") ++capture_.processes;
        else if (kind == "problem") addOnce(capture_.problems, event.at("text").get<std::string>());
        else if (kind == "call") readCall(event);
        else if (kind == "again") ++entryOf(event).call.count;
        else if (kind == "contents") readContents(event, entryOf(event));
        else if (kind == "image") addPtx(ptxInImage(readKept(event)));
        else if (kind == "launch") readLaunch(event);
    }

    void finish() {
        for (auto& [id, entry] : entries_) {
            if (entry.fetches.empty() || !entry.call.scenario) {
                capture_.calls.push_back(entry.call);
                continue;
            }
            for (const FetchSite& fetch : entry.fetches)
                setCapturedFetch(*capture_.calls.emplace_back(entry.call).scenario, &fetch);
        }
    }

private:
    struct Entry {
        CapturedCall call;
        std::vector<FetchSite> fetches;
    };

    Entry& entryOf(const LogEvent& event) { return entries_.at(event.at("id").get<std::size_t>()); }

    [[nodiscard]] std::string readKept(const LogEvent& event) const {
        return readFile(folder_ / std::filesystem::path(event.at("file").get<std::string>()).filename(),
                        limits::dataBytes);
    }

    void addPtx(const std::vector<std::string>& texts) {
        for (const std::string& text : texts) kernels_.merge(fetchesInPtx(text));
    }

    void readCall(const LogEvent& event) {
        const auto name = event.at("call").get<std::string>();
        const int status = event.at("status");
        CapturedCall call{name.substr(0, name.find('_')), statusName(name, status), status != 0,
                          callSite(event.at("callers"))};
        try {
            call.scenario = scenarioOfCall(event);
            call.remark = "its contents were not seen, so the scenario holds a ramp";
        } catch (const UserError& error) {
            call.remark = error.what();
        }
        entries_[event.at("id")] = {std::move(call)};
    }

    void readContents(const LogEvent& event, Entry& entry) const {
        if (!entry.call.scenario) return;
        if (event.contains("overCap") && entry.call.scenario->data.values.empty()) {
            entry.call.remark =
                fmt::format("its {} bytes were over the cap, so the scenario holds a ramp; raise --max-mib",
                            event.at("overCap").get<std::size_t>());
        }
        if (!event.contains("file")) return;
        const std::string content = readKept(event);
        Scenario& scenario = *entry.call.scenario;
        const std::size_t needed = hostLevels(scenario).back().endByte(dataFormat(scenario.data));
        if (content.size() < needed) return;
        const auto bytes = std::as_bytes(std::span(content)).first(needed);
        scenario.data.values = Buffer(Bytes(bytes.begin(), bytes.end()));
        entry.call.remark.clear();
    }

    void readLaunch(const LogEvent& event) {
        const auto name = event.at("kernel").get<std::string>();
        for (const LogEvent& frame : event.at("callers")) {
            if (!kernels_.contains(name) && scanned_.insert(frame.at(0).get<std::string>()).second)
                addPtx(ptxInProgram(frame.at(0).get<std::string>()));
        }
        if (!kernels_.contains(name)) return;
        for (const LogEvent& word : event.at("words")) {
            for (const FetchSite& site : kernels_.at(name)) {
                if (word.at("parameter") == site.parameter && word.at("offset") == site.offset)
                    noteFetch(demangled(name), site, word);
            }
        }
    }

    void noteFetch(const std::string& kernel, FetchSite site, const LogEvent& word) {
        const auto state = word.at("state").get<std::string>();
        const std::string what = fmt::format("the kernel {} fetches with {} through its argument {}", kernel,
                                             keyOf(site.function), site.parameter + 1);
        if (state == "null") {
            addOnce(capture_.nullHandles,
                    {FindingId::HandleNull,
                     what + ", which is 0. No texture object was created for it, or the creation "
                            "failed, and such a fetch returns 0 with no error. Check what "
                            "cudaCreateTextureObject returns, and pass the handle that it fills in"});
            return;
        }
        Entry& entry = entryOf(word);
        site.parameter = site.offset = 0;
        addOnce(entry.fetches, site);
        addOnce(entry.call.kernels, kernel);
        if (state == "destroyed")
            addOnce(entry.call.faults, {FindingId::HandleDestroyed,
                                        what + ", after that texture object was destroyed. The handle no longer names "
                                               "a texture, so the result is undefined. Call cudaDestroyTextureObject "
                                               "only after the last kernel that uses it"});
        if (state == "freed")
            addOnce(entry.call.faults, {FindingId::MemoryFreed,
                                        what + ", after the memory behind that texture was freed. A texture object "
                                               "holds no copy of the data, so the result is undefined. Free the memory "
                                               "only after the last kernel that reads it"});
    }

    std::filesystem::path folder_;
    Capture& capture_;
    std::map<std::size_t, Entry> entries_;
    KernelFetches kernels_;
    std::set<std::string> scanned_;
};

} // namespace

Capture decodeCapture(const std::filesystem::path& rawFolder) {
    std::set<std::filesystem::path> logs;
    for (const auto& entry : std::filesystem::directory_iterator(rawFolder)) {
        if (entry.path().extension() == ".jsonl") logs.insert(entry.path());
    }
    Capture capture;
    for (const std::filesystem::path& path : logs) {
        LogDecoder decoder(rawFolder, capture);
        std::ifstream log(path);
        std::size_t number = 0;
        for (std::string line; std::getline(log, line);) {
            ++number;
            try {
                decoder.read(parseEvent(line));
            } catch (const std::exception& error) {
                capture.problems.push_back(fmt::format("line {} of the log {} is unusable: {}", number,
                                                       path.filename().string(), printable(error.what())));
            }
        }
        decoder.finish();
    }
    return capture;
}

} // namespace texelscope
