#pragma once

#include "program/runtime/races.hpp"
#include "trace/detail.hpp"

namespace texelscope::runtime {

/// One worker's `__shared__` variables. Each lies alone in a wide slot, so an overrun reaches no other.
class SharedMemory {
public:
    explicit SharedMemory(Worker& worker);

    [[nodiscard]] const Range& addresses() const { return addresses_; }
    Address addVariable(const char* name, std::size_t bytes, std::size_t elementBytes);
    [[nodiscard]] Address dynamicFirst() const { return variables_[0].range.first; }

    void beginLaunch(std::size_t dynamicBytes);
    [[nodiscard]] bool usedDynamic() const { return variables_[0].used; }
    void check(const Access& access);
    [[nodiscard]] std::vector<SharedArray> arrays() const;

private:
    struct Variable {
        std::string name;
        Range range;
        std::size_t elementBytes = 0; ///< 0 for the dynamic memory, which has no one type
        Place declaredAt;
        int cellBits = 0; ///< a cell stands for as many bytes as the narrowest access so far
        std::vector<Cell> cells;
        bool used = false;
    };

    void splitCells(Variable& variable, int cellBits);
    void reportOutside(const Variable& variable, const Access& access);
    void readUnwritten(const Variable& variable, std::span<const Cell> cells, const Access& access);

    Worker& worker_;
    Range addresses_;
    std::vector<Variable> variables_; ///< the first is the dynamic memory
};

} // namespace texelscope::runtime
