#pragma once

#include "emulator/device/access.hpp"

#include <vector>

namespace texelscope::emulator {

class Worker;

/// All `extern __shared__` arrays start at one address. That is a mistake once one loses a value to another, and is
/// then read.
class DynamicArrays {
public:
    explicit DynamicArrays(Worker& worker) : worker_(worker) {}

    void beginBlock() { bytes_.clear(); }
    /// Before an access that the source makes through this array.
    void use(const texelscope_rt::Declared& array, const Access& access);

private:
    struct Writers {
        const texelscope_rt::Declared* last = nullptr;
        const texelscope_rt::Declared* displaced = nullptr;
        Address caller = 0; ///< of the last
    };

    Worker& worker_;
    std::vector<Writers> bytes_;
};

} // namespace texelscope::emulator
