#include "scenario/draft_array.hpp"

#include <memory>
#include <sys/mman.h>

namespace texelscope {

void preferHugePages(void* block, std::size_t bytes) {
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    if (bytes >= 4 * hugePage && std::align(hugePage, hugePage, block, bytes) != nullptr)
        madvise(block, bytes / hugePage * hugePage, MADV_HUGEPAGE);
}

} // namespace texelscope
