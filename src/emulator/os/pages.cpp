#include "emulator/os/pages.hpp"

#include "base/file_descriptor.hpp"
#include "base/numbers.hpp"

#include <array>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace texelscope::emulator {

Reservation::Reservation(Range wanted, Forks forks) {
    void* const first =
        ::mmap(at(wanted.first), wanted.bytes, PROT_READ | PROT_WRITE,
               (forks == Forks::Share ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (first == MAP_FAILED) throw std::system_error(errno, std::generic_category());
    if (wanted.first != 0 && addressOf(first) != wanted.first) {
        ::munmap(first, wanted.bytes);
        throw std::system_error(std::make_error_code(std::errc::address_in_use));
    }
    ::madvise(first, wanted.bytes, MADV_DONTDUMP);
    range_ = {addressOf(first), wanted.bytes};
}

Reservation::~Reservation() { ::munmap(at(range_.first), range_.bytes); }

void discardPages(Range range) {
    const Address first = roundUp(range.first, pageBytes);
    const Address end = range.end() / pageBytes * pageBytes;
    if (first < end) ::madvise(at(first), end - first, MADV_DONTNEED);
}

void preferHugePages(Range range) { ::madvise(at(range.first), range.bytes, MADV_HUGEPAGE); }

void forbidPage(Address first) { ::mprotect(at(first), pageBytes, PROT_NONE); }

void* mapFile(const std::filesystem::path& file, std::size_t bytes) {
    const FileDescriptor opened(::open(file.c_str(), O_RDWR | O_CREAT, 0600));
    if (!opened.isOpen() || ::ftruncate(opened.number(), static_cast<off_t>(bytes)) != 0) return nullptr;
    void* const mapped = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, opened.number(), 0);
    return mapped != MAP_FAILED ? mapped : nullptr;
}

bool isReadable(const Range& range) {
    std::array<std::byte, pageBytes> copy; // NOLINT(cppcoreguidelines-pro-type-member-init): it is never read
    const iovec to{copy.data(), std::min(range.bytes, copy.size())};
    const iovec from{at(range.first), to.iov_len};
    return std::cmp_equal(::process_vm_readv(::getpid(), &to, 1, &from, 1, 0), range.bytes);
}

} // namespace texelscope::emulator
