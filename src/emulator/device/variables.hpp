#pragma once

#include "emulator/os/addresses.hpp"
#include "trace/facts/memory.hpp"

#include <map>
#include <shared_mutex>

namespace texelscope::emulator {

class Device;

/// A `__device__`, `__constant__` or `__managed__` variable, a texture reference, or registered host memory.
struct Variable {
    std::string name; ///< empty for the last two
    Range range;
    MemoryKind kind = MemoryKind::Variable;
    Place declaredAt;
    bool isConstant = false;
    bool awaitsValue = false;     ///< a constant with no initializer, which no copy has reached
    bool addressWasAsked = false; ///< so the host rightly has a device pointer to it

    /// Whether the host's address for it would lead to a separate copy, with a GPU.
    [[nodiscard]] bool isHostCopy() const { return kind == MemoryKind::Variable && !addressWasAsked; }
    [[nodiscard]] SeenMemory seen() const {
        return {kind == MemoryKind::Pinned ? SeenMemory::Kind::Registered : SeenMemory::Kind::Variable, range.bytes,
                declaredAt, name};
    }
};

/// A kernel's static variables are added while other threads look.
class Variables {
public:
    explicit Variables(Device& device) : device_(device) {}

    void add(const Variable& variable);
    bool remove(Address first);
    /// Null where none holds the address.
    Variable* holding(Address address);
    /// Refuses an address at which no `__device__`, `__constant__` or `__managed__` variable starts.
    Variable& symbolAt(Address address);
    /// One that ends or starts within a few elements of the address, or null.
    Variable* near(Address address);

    /// Set where the rewriter met a device variable that it cannot name, so any global may be one.
    bool trustsGlobals = false;

private:
    Device& device_;
    std::shared_mutex lock_;
    std::map<Address, Variable> byAddress_;
};

} // namespace texelscope::emulator
