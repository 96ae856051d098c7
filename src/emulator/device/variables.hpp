#pragma once

#include "emulator/os/addresses.hpp"
#include "trace/facts/memory.hpp"

#include <map>
#include <shared_mutex>
#include <texelscope/abi.h>

namespace texelscope::emulator {

class Device;

/// A `__device__`, `__constant__` or `__managed__` variable, a texture reference, or registered host memory.
struct Variable {
    std::string name; ///< empty for the last two
    Range range;
    MemoryKind kind = MemoryKind::Variable;
    Place declaredAt;
    bool isConstant = false;
    bool isReadOnly = false;           ///< declared const, so that the host's copy has its value too
    bool startsUnset = false;          ///< a constant with no initializer
    bool awaitsValue = false;          ///< and no copy has reached it
    std::vector<std::byte> firstValue; ///< empty for zeros
    Address onDevice = 0;              ///< set where this is only the host's copy, whose address names the variable
    texelscope_rt::TypeFacts type{};   ///< of its elements
    std::size_t rowBytes = 0;          ///< of an array of arrays

    [[nodiscard]] bool isHostCopy() const { return onDevice != 0; }
    [[nodiscard]] SeenMemory seen() const {
        return {kind == MemoryKind::Pinned ? SeenMemory::Kind::Registered : SeenMemory::Kind::Variable, range.bytes,
                declaredAt, name};
    }
};

class Variables {
public:
    explicit Variables(Device& device) : device_(device) {}

    void add(const Variable& variable);
    void addHostCopy(Address onHost, Address onDevice);
    bool remove(Address first);
    /// Null where none holds the address.
    Variable* holding(Address address);
    /// The device's variable for an address of the host's. Refuses one at which no such variable starts.
    Variable& symbolAt(Address address);
    std::vector<const Variable*> in(const Range& range);
    /// The part of `range` around the address that no variable has. Empty if one holds it.
    Range gapAround(Range range, Address address);
    /// One that ends or starts within a few elements of the address, or null.
    Variable* near(Address address);

    /// Gives the device's variables their first values again, but for the managed ones, and forgets registered memory.
    void reset();

private:
    Device& device_;
    std::shared_mutex lock_;
    std::map<Address, Variable> byAddress_;
};

} // namespace texelscope::emulator
