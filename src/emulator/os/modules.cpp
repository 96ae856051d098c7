#include "emulator/os/modules.hpp"

#include <algorithm>
#include <execinfo.h>
#include <functional>
#include <link.h>

namespace texelscope::emulator {

namespace {

/// Until `visit` returns true. The first is the program.
void forEachLoadedFile(std::function<bool(const dl_phdr_info&)> visit) {
    const auto step = [](dl_phdr_info* file, std::size_t /*size*/, void* data) {
        return (*static_cast<decltype(visit)*>(data))(*file) ? 1 : 0;
    };
    ::dl_iterate_phdr(step, &visit);
}

Module moduleOf(const dl_phdr_info& file) {
    Module module{file.dlpi_name, file.dlpi_addr};
    for (const auto& segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
        const Range range{file.dlpi_addr + segment.p_vaddr, segment.p_memsz};
        if (segment.p_type == PT_GNU_RELRO) module.fixedAfterLoading = range;
        if (segment.p_type != PT_LOAD) continue;
        Range& whole = (segment.p_flags & PF_W) != 0 ? module.variables : module.constants;
        if (whole.bytes == 0) whole.first = range.first;
        whole.bytes = range.end() - whole.first;
    }
    return module;
}

} // namespace

Modules::Modules() {
    forEachLoadedFile([&](const dl_phdr_info& program) {
        modules_[count_++] = moduleOf(program);
        return true;
    });
    // The first walk of the stack loads a library, which a signal's handler must not do.
    static_cast<void>(here());
}

void Modules::add(Address code) {
    if (holdsCode(code)) return;
    forEachLoadedFile([&](const dl_phdr_info& file) {
        Module module = moduleOf(file);
        if (!module.constants.contains(code)) return false;
        const std::scoped_lock lock(lock_);
        if (count_ == mostModules || holdsCode(code)) return true;
        modules_[count_] = std::move(module);
        ++count_;
        return true;
    });
}

bool Modules::holdsCode(Address address) const {
    return std::ranges::any_of(all(), [&](const Module& module) { return module.constants.contains(address); });
}

bool Modules::holdsConstant(Address address) const {
    return std::ranges::any_of(all(), [&](const Module& module) {
        return module.constants.contains(address) || module.fixedAfterLoading.contains(address);
    });
}

bool Modules::holdsVariable(Address address) const {
    return std::ranges::any_of(all(), [&](const Module& module) { return module.variables.contains(address); });
}

Place Modules::placeOf(Address code) const {
    for (std::uint32_t index = 0; const Module& module : all()) {
        if (module.constants.contains(code)) return {{{index, code - module.base}}};
        ++index;
    }
    return {};
}

Place Modules::here() const {
    constexpr std::size_t mostFrames = 6;
    std::array<void*, 24> frames{};
    const auto count = static_cast<std::size_t>(::backtrace(frames.data(), frames.size()));
    Place place;
    for (const void* frame : std::span(frames).first(count)) {
        if (place.addresses.size() < mostFrames && holdsCode(addressOf(frame)))
            place.addresses.push_back(placeOf(addressOf(frame)).addresses[0]);
    }
    return place;
}

} // namespace texelscope::emulator
