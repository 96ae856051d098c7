#include "support/testing.hpp"

#include <csignal>
#include <sys/resource.h>

namespace texelscope::test {

TEST(Files, FoldersAndDevicesAreNamedAsSuch) {
    EXPECT_THAT(errorOf([] { loadScenario(sourceRoot()); }), HasSubstr("is a folder"));
    EXPECT_THAT(errorOf([] { loadScenario("/dev/zero"); }), HasSubstr("is a device"));
    EXPECT_THAT(errorOf([] { writeFileAtomically("/dev/null", "x"); }), HasSubstr("is a device"));
    EXPECT_THAT(errorOf([] { writeFileAtomically("/no/such/folder/a", "x"); }), HasSubstr("No such file or directory"));
}

TEST(Files, ASaveThatRunsOutOfRoomLeavesTheOldFile) {
    const TemporaryFolder folder;
    const auto path = folder.path() / "a.toml";
    writeFileAtomically(path, "old");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tight{100, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const std::string error = errorOf([&] { writeFileAtomically(path, std::string(1000, 'n')); });
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(error, HasSubstr("cannot write"));
    EXPECT_EQ(readFile(path, 1000), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

} // namespace texelscope::test
