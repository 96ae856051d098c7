#pragma once

#include "program/runtime/arrays.hpp"
#include "program/runtime/pointers.hpp"

namespace texelscope::runtime {

/// One side of a copy, from the copy's first byte on.
struct Side {
    Pointee pointee;
    std::string_view role;
    std::size_t pitch = 0;
    std::size_t slicePitch = 0;
    const Array* array = nullptr;

    [[nodiscard]] Address row(std::size_t y, std::size_t z) const {
        return pointee.address + z * slicePitch + y * pitch;
    }
    /// From its first byte to its last.
    [[nodiscard]] std::size_t reach(const Extent& box) const;
};

// A box is bytes in a row, rows and slices. These refuse what does not fit CUDA's memory, as CUDA does. What does not
// fit the host's is reported and left out.

void copyBox(const Side& to, const Side& from, const Extent& box, CopyShape shape);
void fillBox(const Side& to, std::uint8_t byte, const Extent& box, CopyShape shape);

/// Reports what CUDA allows but is seldom meant: a wrong pitch, and a width in elements. `other` is null for a fill.
void checkLayout(const Side& side, const Side* other, const Extent& box, CopyShape shape);

/// Reports a pitched block whose rows were allocated by their number of elements. Returns whether this is one.
bool checkAllocatedWidth(Address address, std::size_t copiedWidth);

} // namespace texelscope::runtime
