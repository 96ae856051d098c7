#pragma once

#include "scenario/values.hpp"

namespace texelscope {

/// Asks for huge pages for a large block that is not yet touched. It is only a hint.
void preferHugePages(void* block, std::size_t bytes);

/// A Shared in the making. Its items start unset, so its pages are first touched by the threads that fill them;
/// zeroing a large block beforehand would take longer than sampling into it.
template <class T> class DraftArray {
public:
    explicit DraftArray(std::size_t size)
        : items_(std::allocator<T>().allocate(size), [size](T* items) { std::allocator<T>().deallocate(items, size); }),
          size_(size) {
        preferHugePages(items_.get(), size * sizeof(T));
    }

    [[nodiscard]] std::span<T> view() { return {items_.get(), size_}; }

    /// Every item must have been written.
    [[nodiscard]] Shared<T> finish() && { return {std::move(items_), size_}; }

private:
    std::shared_ptr<T> items_;
    std::size_t size_;
};

} // namespace texelscope
