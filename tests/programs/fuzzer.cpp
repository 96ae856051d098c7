// The readers under libFuzzer, for `./dev fuzz`. It runs in a folder named after the target, and seeds corpus/ there.
#include "base/error.hpp"
#include "support/fuzz_targets.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>

namespace {

const texelscope::test::FuzzTarget* chosen = nullptr;

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks for these names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    std::string names;
    for (const auto& target : texelscope::test::fuzzTargets()) {
        names += " " + target.name;
        if (target.name == std::filesystem::current_path().filename()) chosen = &target;
    }
    if (chosen == nullptr) {
        fmt::print(stderr, "there is no such target; they are:{}\n", names);
        std::exit(2);
    }
    std::filesystem::create_directory("corpus");
    std::size_t number = 0;
    for (const std::string& seed : chosen->seeds()) std::ofstream(fmt::format("corpus/seed-{}", ++number)) << seed;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    try {
        chosen->read(std::string(bytes, bytes + size));
    } catch (const texelscope::UserError&) {
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
