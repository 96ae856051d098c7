#pragma once

#include "capture/call_site.hpp"
#include "trace/trace.hpp"

#include <map>
#include <nlohmann/json.hpp>

namespace texelscope {

/// Where a call came from.
struct LoggedPlace {
    std::string text = "an unknown place"; ///< with its function
    Place place;                           ///< has lines only with -g
    std::vector<std::string> modules;      ///< the files of its callers, the innermost first
};

/// Turns a log's return addresses into places. All are named first, so that each file is read once.
class LoggedPlaces {
public:
    void expect(const nlohmann::json& callers);
    LoggedPlace placeOf(const nlohmann::json& callers, std::string_view call);

private:
    struct Module {
        std::vector<std::uint64_t> addresses;
        std::map<std::uint64_t, std::vector<CallSite>> sites;
    };
    const std::vector<CallSite>& sitesAt(const std::string& module, std::uint64_t address);

    std::map<std::string, Module> modules_;
};

} // namespace texelscope
