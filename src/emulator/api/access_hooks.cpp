// The compiler's thread sanitizer and two of its checks for undefined behaviour call these, under names that it fixes.
// The program is linked with this in place of their own library.

#include "emulator/api/process.hpp"
#include "emulator/checks/access_checks.hpp"
#include "emulator/checks/shared_checks.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

template <std::size_t Bytes> bool flagsAre(Address address, std::uint8_t flags) {
    std::array<std::uint8_t, Bytes> wanted;
    wanted.fill(flags);
    return std::memcmp(shadow::of(address), wanted.data(), Bytes) == 0;
}

/// Apart, so that the quick checks need no stack frame.
[[gnu::noinline]] void checkSlowly(Worker& worker, Address address, std::size_t bytes, Use use, Address caller) {
    if (worker.shared.addresses().contains(address)) checkSharedAccess(worker, {address, bytes, use, caller});
    else checkKernelAccess(worker, {address, bytes, use, caller});
}

template <std::size_t Bytes, Use Kind>
[[gnu::always_inline]] inline void check(const volatile void* pointer, Address caller) {
    const Address address = addressOf(pointer);
    Worker* const worker = runningWorker;
    if (worker == nullptr) {
        device().hostChecks.check(address, Bytes, Kind == Use::Write, caller);
        return;
    }
    const bool isFollowed = Kind == Use::Write ? worker->followsWrites : worker->recordsDetail;
    if (cudaMemory.contains(address) && !worker->probing && !isFollowed) {
        if (flagsAre<Bytes>(address, shadow::ordinary)) return;
        if (Kind == Use::Write && flagsAre<Bytes>(address, shadow::allocated)) {
            std::memset(shadow::of(address), shadow::ordinary, Bytes);
            return;
        }
    } else if (worker->threadLocals.contains(address) || worker->scheduler.stacks().contains(address) ||
               (Kind == Use::Read && worker->lastVariable.holds(address, Bytes))) {
        return;
    }
    checkSlowly(*worker, address, Bytes, Kind, caller);
}

/// Older kernels count on a warp's lanes running in step, and say so with volatile. Elsewhere it marks a flag.
void checkVolatile(const Access& access) {
    Worker* const worker = runningWorker;
    if (worker != nullptr && !worker->scheduler.stacks().contains(access.address)) {
        const bool shared = worker->shared.addresses().contains(access.address);
        if (!shared) {
            worker->races.fenced = true;
            worker->awaitTurn();
        }
        worker->scheduler.converge(access.caller, shared);
    }
    checkAnyAccess(device(), access);
}

struct TypeDescription {
    std::uint16_t kind;
    std::uint16_t details;
    char name; ///< its first letter
};

struct AlignmentCheck {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;
    const TypeDescription* type;
    std::uint8_t alignmentBits;
};

} // namespace

#define CALLER addressOf(__builtin_return_address(0))

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
#pragma GCC visibility push(default)
extern "C" {

#define ACCESS_HOOKS(prefix, bytes)                                                                                    \
    void __tsan_##prefix##read##bytes(void* pointer) { check<bytes, Use::Read>(pointer, CALLER); }                     \
    void __tsan_##prefix##write##bytes(void* pointer) { check<bytes, Use::Write>(pointer, CALLER); }                   \
    void __tsan_##prefix##volatile_read##bytes(void* pointer) {                                                        \
        checkVolatile({addressOf(pointer), bytes, Use::Read, CALLER});                                                 \
    }                                                                                                                  \
    void __tsan_##prefix##volatile_write##bytes(void* pointer) {                                                       \
        checkVolatile({addressOf(pointer), bytes, Use::Write, CALLER});                                                \
    }
#define ACCESS_HOOKS_OF_SIZE(bytes) ACCESS_HOOKS(, bytes) ACCESS_HOOKS(unaligned_, bytes)
ACCESS_HOOKS_OF_SIZE(1)
ACCESS_HOOKS_OF_SIZE(2)
ACCESS_HOOKS_OF_SIZE(4)
ACCESS_HOOKS_OF_SIZE(8)
ACCESS_HOOKS_OF_SIZE(16)

void __tsan_read_range(void* pointer, std::size_t bytes) {
    checkAnyAccess(device(), {addressOf(pointer), bytes, Use::Read, CALLER});
}
void __tsan_write_range(void* pointer, std::size_t bytes) {
    checkAnyAccess(device(), {addressOf(pointer), bytes, Use::Write, CALLER});
}
void __tsan_vptr_read(void* pointer) { check<sizeof(void*), Use::Read>(pointer, CALLER); }
void __tsan_vptr_update(void* pointer, void* /*table*/) { check<sizeof(void*), Use::Write>(pointer, CALLER); }
void __tsan_init() { device().modules.add(CALLER); }
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}

// The host's own atomics, as in std::shared_ptr, are only carried out.
#define ATOMIC_UPDATE(bits, name, builtIn)                                                                             \
    std::uint##bits##_t __tsan_atomic##bits##_##name(volatile std::uint##bits##_t* place, std::uint##bits##_t value,   \
                                                     int /*order*/) {                                                  \
        return builtIn(place, value, __ATOMIC_SEQ_CST);                                                                \
    }
#define ATOMIC_COMPARE(bits, name)                                                                                     \
    int __tsan_atomic##bits##_##name(volatile std::uint##bits##_t* place, std::uint##bits##_t* expected,               \
                                     std::uint##bits##_t value, int /*order*/, int /*failureOrder*/) {                 \
        return __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) ? 1 : 0; \
    }
#define ATOMIC_HOOKS(bits)                                                                                             \
    std::uint##bits##_t __tsan_atomic##bits##_load(const volatile std::uint##bits##_t* place, int /*order*/) {         \
        return __atomic_load_n(place, __ATOMIC_SEQ_CST);                                                               \
    }                                                                                                                  \
    void __tsan_atomic##bits##_store(volatile std::uint##bits##_t* place, std::uint##bits##_t value, int /*order*/) {  \
        __atomic_store_n(place, value, __ATOMIC_SEQ_CST);                                                              \
    }                                                                                                                  \
    std::uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                                    \
        volatile std::uint##bits##_t* place, std::uint##bits##_t expected, std::uint##bits##_t value, int /*order*/,   \
        int /*failureOrder*/) {                                                                                        \
        __atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);               \
        return expected;                                                                                               \
    }                                                                                                                  \
    ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                                                 \
    ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                                 \
    ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                                 \
    ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                                 \
    ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                                   \
    ATOMIC_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                                 \
    ATOMIC_COMPARE(bits, compare_exchange_strong)                                                                      \
    ATOMIC_COMPARE(bits, compare_exchange_weak)
ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)
void __tsan_atomic_thread_fence(int /*order*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }
void __tsan_atomic_signal_fence(int /*order*/) {}

void __ubsan_handle_type_mismatch_v1(const AlignmentCheck* checked, Address address) {
    Worker* const worker = runningWorker;
    // Any other address is wrong for a better reason, which the access itself will give.
    if (worker == nullptr || !(cudaMemory.contains(address) || worker->shared.addresses().contains(address))) return;
    const std::size_t alignment = std::size_t{1} << checked->alignmentBits;
    const auto describe = [&] { return seen::MisalignedAccess{&checked->type->name, alignment, address % alignment}; };
    worker->fault(worker->observe(CALLER, describe), cudaErrorMisalignedAddress);
}

void __ubsan_handle_float_cast_overflow(const void* /*checked*/, Address /*value*/) {
    if (runningWorker != nullptr) runningWorker->observe(CALLER, [] { return seen::CastOverflow(); });
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
