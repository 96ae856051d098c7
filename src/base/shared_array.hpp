#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace texelscope {

/// An immutable array that is cheap to copy and compares by content.
template <class T> class Shared {
public:
    Shared() = default;
    Shared(std::shared_ptr<const T> first, std::size_t size) : items_(std::move(first)), size_(size) {}
    explicit Shared(std::vector<T> items) : size_(items.size()) {
        const auto owner = std::make_shared<const std::vector<T>>(std::move(items));
        items_ = {owner, owner->data()};
    }

    [[nodiscard]] std::span<const T> view() const {
        return items_ ? std::span<const T>(items_.get(), size_) : std::span<const T>();
    }
    [[nodiscard]] const T* data() const { return view().data(); }
    [[nodiscard]] std::size_t size() const { return view().size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::vector<T> copy() const { return {view().begin(), view().end()}; }
    const T& operator[](std::size_t index) const { return view()[index]; }

    friend bool operator==(const Shared& a, const Shared& b) {
        return a.size() == b.size() &&
               (a.empty() || a.items_ == b.items_ || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
    }

private:
    std::shared_ptr<const T> items_;
    std::size_t size_ = 0;
};

using Bytes = std::vector<std::byte>;
using Buffer = Shared<std::byte>;

} // namespace texelscope
