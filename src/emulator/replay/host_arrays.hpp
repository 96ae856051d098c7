#pragma once

#include "emulator/os/modules.hpp"
#include "trace/buffers.hpp"

#include <map>
#include <texelscope/abi.h>

namespace texelscope::emulator {

/// Keeps the last contents of the host's arrays that have a given count of numbers, to compare a buffer with. Any
/// thread may call it.
class HostArrays {
public:
    /// With no `scalars` it keeps nothing.
    HostArrays(const Modules& modules, std::size_t scalars) : modules_(modules), scalars_(scalars) {}

    [[nodiscard]] bool mayWant(std::size_t bytes) const { return scalars_ != 0 && bytes >= scalars_; }
    /// These two are for blocks of the heap that it may want.
    void add(const Range& range, Address caller, std::size_t allocation);
    void remove(Address first);
    void name(Address first, std::size_t countBefore, const char* name, texelscope_rt::TypeFacts type);
    /// One that `lasts` is looked at when the program ends, and any other now.
    void addVariable(const Range& range, const char* name, texelscope_rt::TypeFacts type, Address caller, bool lasts);

    std::vector<HostArray> finish();

private:
    struct Living {
        Range range;
        Address caller = 0;
        std::size_t allocation = 0;
        const char* name = "";
        texelscope_rt::TypeFacts type{};
    };

    void keep(const Living& array);

    const Modules& modules_;
    std::size_t scalars_;
    std::recursive_mutex lock_;
    std::map<Address, Living> living_;
    std::map<std::pair<std::string, Address>, HostArray> kept_; ///< a later one from the same place replaces an earlier
    std::size_t keptBytes_ = 0;
};

} // namespace texelscope::emulator
