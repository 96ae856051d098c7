#include "program/paused_thread.hpp"

#include "base/file_descriptor.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <ctime>
#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fstream>
#include <future>
#include <span>
#include <sstream>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <vector>

namespace texelscope {

namespace {

constexpr std::size_t pageBytes = 4096;

FileDescriptor openInProc(int thread, std::string_view name) {
    return FileDescriptor(::open(fmt::format("/proc/{}/{}", thread, name).c_str(), O_RDONLY | O_CLOEXEC));
}

template <class Value> bool readAt(const FileDescriptor& file, std::size_t offset, std::span<Value> into) {
    return std::cmp_equal(::pread(file.number(), into.data(), into.size_bytes(), static_cast<off_t>(offset)),
                          into.size_bytes());
}

std::size_t hashOn(std::size_t before, std::span<const std::byte> bytes) {
    return before * 31 + std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

user_regs_struct registersOf(int thread) {
    user_regs_struct registers{};
    ::ptrace(PTRACE_GETREGS, thread, nullptr, &registers);
    return registers;
}

struct Mapping {
    std::size_t firstPage = 0;
    std::size_t endPage = 0;
    std::size_t writtenPages = 0;
};

std::vector<Mapping> mappingsOf(int thread) {
    std::vector<Mapping> mappings;
    std::ifstream listing(fmt::format("/proc/{}/smaps", thread));
    for (std::string line; std::getline(listing, line);) {
        std::istringstream fields(line);
        std::string key;
        std::size_t kibibytes = 0;
        fields >> key >> kibibytes;
        if (!key.ends_with(':')) {
            const auto pageAt = [&](std::size_t from) {
                return std::stoull(key.substr(from), nullptr, 16) / pageBytes;
            };
            mappings.push_back({pageAt(0), pageAt(key.find('-') + 1)});
        } else if (key == "Anonymous:" || key == "Swap:") {
            mappings.back().writtenPages += kibibytes * 1024 / pageBytes;
        }
    }
    return mappings;
}

/// The emulator's mappings span terabytes, and are used from the start of aligned stretches. So the search goes a
/// little further into every gibibyte in turn, and ends once it has as many pages as the mapping holds.
std::optional<std::vector<std::size_t>> writtenPagesIn(const Mapping& mapping, const FileDescriptor& pageMap) {
    constexpr std::size_t pagesInStretch = (std::size_t{1} << 30) / pageBytes;
    constexpr std::size_t pagesAtOnce = 4096;
    const auto isWritten = [](std::uint64_t entry) {
        const auto has = [&](int bit) { return (entry >> bit & 1) != 0; };
        const bool isSwapped = has(62);
        const bool isFromFile = has(61);
        const bool isUnshared = has(56);
        return !isFromFile && (isSwapped || isUnshared);
    };
    std::vector<std::size_t> pages;
    std::vector<std::uint64_t> entries(pagesAtOnce);
    for (std::size_t depth = 0; depth < pagesInStretch && pages.size() < mapping.writtenPages; depth += pagesAtOnce) {
        for (std::size_t first = mapping.firstPage + depth; first < mapping.endPage; first += pagesInStretch) {
            const auto part = std::span(entries).first(std::min(pagesAtOnce, mapping.endPage - first));
            if (!readAt(pageMap, first * sizeof(std::uint64_t), part)) return std::nullopt;
            for (std::size_t i = 0; i < part.size(); ++i) {
                if (isWritten(part[i])) pages.push_back(first + i);
            }
        }
    }
    return pages.size() >= mapping.writtenPages ? std::optional(std::move(pages)) : std::nullopt;
}

} // namespace

void PausedThread::visit(int thread, const std::function<void(const PausedThread&)>& look) {
    const auto trace = [&] {
        if (::ptrace(PTRACE_SEIZE, thread, nullptr, nullptr) != 0) return;
        ::ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr);
        siginfo_t stop{};
        while (::waitid(P_PID, static_cast<id_t>(thread), &stop, WSTOPPED | __WALL) != 0) {
            if (errno != EINTR) return;
        }
        look(PausedThread(thread));
        // A signal may have stopped it first, and must still arrive.
        const long signal = stop.si_status >> 8 == PTRACE_EVENT_STOP ? 0 : stop.si_status;
        ::ptrace(PTRACE_DETACH, thread, nullptr, signal);
    };
    // The end of the tracing thread lets go of one that has died meanwhile, and leaves its exit code to its parent.
    std::async(std::launch::async, trace).get();
}

std::size_t PausedThread::hashOfRegisters() const {
    const user_regs_struct registers = registersOf(thread_);
    std::vector<std::byte> vectorRegisters(4 * pageBytes);
    iovec room{vectorRegisters.data(), vectorRegisters.size()};
    ::ptrace(PTRACE_GETREGSET, thread_, long{NT_X86_XSTATE}, &room);
    // The stack may end sooner.
    std::vector<std::byte> stack(2 * pageBytes);
    readAt(openInProc(thread_, "mem"), registers.rsp, std::span(stack));
    return hashOn(hashOn(hashOn(0, std::as_bytes(std::span(&registers, 1))), vectorRegisters), stack);
}

std::optional<std::size_t> PausedThread::hashOfMemory() const {
    const FileDescriptor pageMap = openInProc(thread_, "pagemap");
    const FileDescriptor memory = openInProc(thread_, "mem");
    std::optional<std::size_t> hash;
    std::vector<std::byte> bytes(pageBytes);
    for (const Mapping& mapping : mappingsOf(thread_)) {
        const std::optional<std::vector<std::size_t>> pages = writtenPagesIn(mapping, pageMap);
        if (!pages) return std::nullopt;
        for (const std::size_t page : *pages) {
            if (!readAt(memory, page * pageBytes, std::span(bytes))) return std::nullopt;
            hash = hashOn(hash.value_or(0), bytes);
        }
    }
    return hash;
}

bool PausedThread::holdsTimeOfDay() const {
    using Registers = std::array<std::time_t, sizeof(user_regs_struct) / sizeof(std::time_t)>;
    const std::time_t now = std::time(nullptr);
    return std::ranges::any_of(std::bit_cast<Registers>(registersOf(thread_)),
                               [&](std::time_t word) { return word == now || word == now - 1; });
}

} // namespace texelscope
