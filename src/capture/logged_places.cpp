#include "capture/logged_places.hpp"

#include <fmt/format.h>

namespace texelscope {

namespace {

/// The log has return addresses. One byte earlier is still within the call.
std::uint64_t callAddress(const nlohmann::json& frame) { return frame.at(1).get<std::uint64_t>() - 1; }

} // namespace

void LoggedPlaces::expect(const nlohmann::json& callers) {
    for (const nlohmann::json& frame : callers) {
        Module& module = modules_[frame.at(0).get<std::string>()];
        if (module.sites.try_emplace(callAddress(frame)).second) module.addresses.push_back(callAddress(frame));
    }
}

const std::vector<CallSite>& LoggedPlaces::sitesAt(const std::string& module, std::uint64_t address) {
    Module& known = modules_[module];
    if (const std::vector<std::uint64_t> wanted = std::exchange(known.addresses, {}); !wanted.empty()) {
        std::vector<std::vector<CallSite>> found = callSitesAt(module, wanted);
        for (std::size_t i = 0; i < wanted.size(); ++i) known.sites[wanted[i]] = std::move(found[i]);
    }
    std::vector<CallSite>& sites = known.sites[address];
    if (sites.empty()) sites.emplace_back();
    return sites;
}

LoggedPlace LoggedPlaces::placeOf(const nlohmann::json& callers, std::string_view call) {
    LoggedPlace found;
    std::string ownModule;
    for (const nlohmann::json& frame : callers) {
        const auto module = frame.at(0).get<std::string>();
        if (isCudaModule(module)) continue;
        found.modules.push_back(module);
        if (!ownModule.empty() && module != ownModule) continue;
        for (const CallSite& site : sitesAt(module, callAddress(frame))) {
            if (ownModule.empty() && isCudaPlumbing(site, call)) continue;
            if (site.line != 0 && (ownModule.empty() || !found.place.empty()))
                found.place.lines.push_back({site.file, site.line});
            if (!ownModule.empty()) continue;
            ownModule = module;
            found.text = site.line != 0 ? fmt::format("{}:{}", site.file, site.line)
                                        : fmt::format("{}+{:#x}", std::filesystem::path(module).filename().string(),
                                                      callAddress(frame));
            if (!site.function.empty()) found.text = fmt::format("{} at {}", site.function, found.text);
        }
    }
    return found;
}

} // namespace texelscope
