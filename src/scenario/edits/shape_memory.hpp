#pragma once

#include "scenario/edits/field_edits.hpp"

#include <map>

namespace texelscope {

/// A change of shape can lose something, such as the fraction of z that a layer lacks. This keeps what a value was in
/// each shape that was left, so that going back restores it, until the value is changed in some other way.
template <class Value> class ShapeMemory {
public:
    [[nodiscard]] bool restores(const Value& now, Shape to) const { return now == arrived_ && left_.contains(to); }

    /// What `now` becomes in another shape. `carry` works that out where it is not remembered.
    template <class Carry> Value switched(const Value& now, Shape from, Shape to, Carry carry) {
        Value next = restores(now, to) ? left_.at(to) : carry();
        if (now != arrived_) left_.clear();
        left_[from] = now;
        arrived_ = next;
        return next;
    }

private:
    std::map<Shape, Value> left_;
    std::optional<Value> arrived_;
};

} // namespace texelscope
