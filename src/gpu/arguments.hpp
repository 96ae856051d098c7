#pragma once

#include "gpu/handles.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "sweep.hpp"

namespace texelscope {

/// For each of the function's arguments, its values as the bits that the kernel passes.
using ArgumentLists = std::vector<std::vector<std::uint32_t>>;
using DeviceArguments = kernels::ArgumentTables<maxArguments>;

ArgumentLists wordsOf(Function function, const Coordinates& coordinates);
ArgumentLists wordsOf(Function function, std::span<const Point> points);

DeviceArguments uploadArguments(const ArgumentLists& words, void* memory);

/// The coordinates on the device. A transform is no part of them, so changing one uploads nothing.
class UploadedCoordinates {
public:
    explicit UploadedCoordinates(ArgumentLists values);

    [[nodiscard]] const ArgumentLists& words() const { return words_; }
    [[nodiscard]] DeviceArguments tablesFor(const Coordinates& coordinates) const;

private:
    ArgumentLists words_;
    DeviceMemory memory_;
    DeviceArguments tables_{};
};

} // namespace texelscope
