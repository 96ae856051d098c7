#pragma once

#include "emulator/checks/races.hpp"
#include "trace/detail.hpp"

namespace texelscope::emulator {

class Device;

struct SharedDeclaration {
    SeenMemory seen;
    std::size_t elementBytes = 0;
};

struct SharedVariable {
    Range range;
    Cells cells;
    bool used = false;
    std::size_t elementBytes = 0; ///< 0 for the dynamic memory, which has no one type
    SeenMemory seen;
    SeenVariable lastUnset; ///< that a thread copied here
};

/// One worker's `__shared__` variables. Each lies alone in a wide slot, so an overrun reaches no other.
class SharedMemory {
public:
    static constexpr std::size_t slotBytes = std::size_t{16} << 20;
    static constexpr std::size_t mostVariables = 4096;

    explicit SharedMemory(Device& device);

    [[nodiscard]] const Range& addresses() const { return slots_.range(); }
    [[nodiscard]] const SharedVariable& dynamic() const { return variables_[0]; }
    void beginLaunch(std::size_t dynamicBytes);

    /// Of the variable that is nearest to one of `addresses`.
    [[nodiscard]] std::size_t indexAround(Address address) const {
        return std::min((address - addresses().first) / slotBytes, variables_.size() - 1);
    }
    [[nodiscard]] std::size_t count() const { return variables_.size(); }
    SharedVariable& operator[](std::size_t index) { return variables_[index]; }

    [[nodiscard]] std::vector<SharedArray> arrays() const;

private:
    void add(const SharedDeclaration& declaration);

    Device& device_;
    Reservation slots_;
    std::vector<SharedVariable> variables_; ///< the first is the dynamic memory
};

} // namespace texelscope::emulator
