#pragma once

#include "capture/capture.hpp"
#include "capture/kernel_library.hpp"
#include "capture/logged_places.hpp"
#include "capture/logged_transfer.hpp"

namespace texelscope {

/// Adds what one process's log says to a capture. An event that is unusable throws, and spoils no other.
class ProcessLog {
public:
    using Event = nlohmann::json;

    ProcessLog(std::filesystem::path folder, Capture& capture) : folder_(std::move(folder)), capture_(capture) {}

    /// Every event is previewed before the first is read.
    void preview(const Event& event);
    void read(const Event& event);
    void finish();

private:
    /// One way in which kernels use a texture or a surface.
    struct Use {
        HandleAccess access; ///< with no parameter and no line
        std::vector<TracedSite> sites;
    };
    struct Entry {
        CapturedCall call;
        bool isListed = false; ///< in the report
        std::vector<Use> uses;
    };

    Entry& beginEntry(const Event& event, std::string_view name, const LoggedPlace& from);
    [[nodiscard]] std::string keptFile(const Event& event) const;
    void findAllocation(LoggedMemory& memory) const;
    void addFault(Entry& entry, Fact fact);
    void readCall(const Event& event);
    void readTexture(const Event& event, Entry& entry);
    void readTransfer(const Event& event, Entry& entry);
    void readContents(const Event& event);
    void readLaunch(const Event& event);
    void readAccesses(const Event& event);
    void noteAccess(const CapturedCall& launch, const HandleAccess& access, const Event& word);

    std::filesystem::path folder_;
    Capture& capture_;
    LoggedPlaces places_;
    KernelLibrary kernels_;
    std::map<std::size_t, std::size_t> counts_;
    std::vector<LoggedTransfer> transfers_;
    std::map<std::size_t, Entry> entries_;
    std::vector<Event> inGraphs_; ///< launches that run only if a graph does
    std::vector<std::string> withoutPtx_;
    bool kernelHasFailed_ = false;
};

} // namespace texelscope
