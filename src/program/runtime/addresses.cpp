#include "program/runtime/addresses.hpp"

#include "base/numbers.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <link.h>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

namespace texelscope::runtime {

namespace {

/// The first object that the loader lists is the program.
dl_phdr_info programHeaders() {
    dl_phdr_info program{};
    ::dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
            *static_cast<dl_phdr_info*>(result) = *object;
            return 1;
        },
        &program);
    return program;
}

Image findImage() {
    const dl_phdr_info program = programHeaders();
    Image found;
    for (const auto& segment : std::span(program.dlpi_phdr, program.dlpi_phnum)) {
        const Range range{program.dlpi_addr + segment.p_vaddr, segment.p_memsz};
        if (segment.p_type == PT_TLS) found.threadLocalBytes = range.bytes;
        if (segment.p_type == PT_GNU_RELRO) found.fixedAfterLoading = range;
        if (segment.p_type != PT_LOAD) continue;
        Range& whole = (segment.p_flags & PF_W) != 0 ? found.variables : found.constants;
        if (whole.bytes == 0) whole.first = range.first;
        whole.bytes = range.end() - whole.first;
    }
    return found;
}

} // namespace

const Image& image() {
    static const Image found = findImage();
    return found;
}

Range threadLocals() { return {addressOf(programHeaders().dlpi_tls_data), image().threadLocalBytes}; }

Range reserve(Range wanted) {
    void* const first = ::mmap(at(wanted.first), wanted.bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (first == MAP_FAILED || (wanted.first != 0 && addressOf(first) != wanted.first)) {
        std::fprintf(stderr,
                     "texelscope: cannot reserve addresses for the device's memory: %s. Lift any `ulimit -v`, and do "
                     "not set vm.overcommit_memory to 2\n",
                     std::strerror(errno));
        ::_exit(2);
    }
    ::madvise(first, wanted.bytes, MADV_DONTDUMP);
    return {addressOf(first), wanted.bytes};
}

void discard(Range range) {
    constexpr std::size_t page = 4096;
    const Address first = roundUp(range.first, page);
    const Address end = range.end() / page * page;
    if (first < end) ::madvise(at(first), end - first, MADV_DONTNEED);
}

} // namespace texelscope::runtime
