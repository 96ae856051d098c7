#include <cstdint>
#include <cstdio>
#include <dlfcn.h>
#include <link.h>

namespace {

/// Prints the line, the address and the module of the call to this function.
void describeCaller(int line) {
    void* returnAddress = __builtin_return_address(0);
    Dl_info info{};
    link_map* module = nullptr;
    ::dladdr1(returnAddress, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(returnAddress) - module->l_addr - 1;
    std::printf("%d %zu %s\n", line, address, info.dli_fname);
}

} // namespace

void reportOwnCallSite() { describeCaller(__LINE__); }
