#pragma once

// The copies are done at once, so waiting for them is only a barrier.

#include "../cooperative_groups.h"

#ifdef __CUDACC__
namespace cooperative_groups {

template <class Group, class Element>
TEXELSCOPE_DEVICE void memcpy_async(const Group& group, Element* to, const Element* from, size_t bytes) {
    typedef typename std::conditional<std::is_void<Element>::value, char, Element>::type Unit;
    const size_t units = bytes / sizeof(Unit);
    for (size_t i = group.thread_rank(); i < units; i += group.size()) ((Unit*)to)[i] = ((const Unit*)from)[i];
    for (size_t i = units * sizeof(Unit) + group.thread_rank(); i < bytes; i += group.size())
        ((char*)to)[i] = ((const char*)from)[i];
}
template <class Group, class Element>
TEXELSCOPE_DEVICE void memcpy_async(const Group& group, Element* to, size_t room, const Element* from, size_t count) {
    memcpy_async(group, to, from, (count < room ? count : room) * sizeof(Element));
}
template <class Group> TEXELSCOPE_DEVICE void wait(const Group& group) { group.sync(); }
template <unsigned Pending, class Group> TEXELSCOPE_DEVICE void wait_prior(const Group& group) { group.sync(); }

} // namespace cooperative_groups
#endif
