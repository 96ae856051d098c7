#pragma once

#include "emulator/device/byte_set.hpp"

#include <functional>

/// Which bytes of CUDA's memory have been given a value. A page that is all filled, or not at all, costs one byte.
/// It stays as it is while a launch runs, whose own writes the workers' `Touches` know.
namespace texelscope::emulator::filled {

/// `allBits` and `noBits` themselves where it can.
const PageBits& bitsOf(Address page);

inline bool has(Address address) { return hasBit(bitsOf(pageOf(address)), address); }
bool hasAll(const Range& range);
/// Visits the stretches that are not filled, in order. One may start where the last has ended.
void forEachGap(const Range& range, const std::function<void(const Range&)>& visit);

void add(const Range& range);
void add(const ByteSet& bytes);
void remove(const Range& range);
void copy(Address to, const Range& from);

} // namespace texelscope::emulator::filled
