#pragma once

#include "base/blocks.hpp"
#include "base/shared_array.hpp"

namespace texelscope {

/// A Shared in the making. Its items start unset, so its pages are first touched by the threads that fill them;
/// zeroing a large block beforehand would take longer than sampling into it.
template <class T> class DraftArray {
public:
    explicit DraftArray(std::size_t size)
        : items_(std::static_pointer_cast<T>(allocateBlock(size * sizeof(T)))), size_(size) {}

    [[nodiscard]] std::span<T> view() { return {items_.get(), size_}; }

    /// Every item must have been written.
    [[nodiscard]] Shared<T> finish() && { return {std::move(items_), size_}; }

private:
    std::shared_ptr<T> items_;
    std::size_t size_;
};

} // namespace texelscope
