#pragma once

#include "support/checking.hpp"
#include "support/desk.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/files/work_keeper.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope::test {

class LostEdits : public testing::Test {
protected:
    void SetUp() override {
        ::setenv("XDG_STATE_HOME", (folder.path() / "state").c_str(), 1);
        ::setenv("XDG_CONFIG_HOME", (folder.path() / "config").c_str(), 1);
    }

    Workspace& workspace() { return desk->workspace; }
    ProgramText& program() { return workspace().program()->text(); }
    static std::string read(const std::filesystem::path& file) { return readFile(file, mostSourceBytes); }

    std::string open(const std::string& name, std::string_view bytes) {
        std::string file = folder.add(name, bytes);
        openPaths(workspace(), {file});
        desk->settle();
        return file;
    }

    void edit(const std::string& file, std::string_view old, std::string_view replacement) {
        workspace().program()->replaceTexts({{file, withReplaced(program().texts().at(file), old, replacement)}});
    }

    void kill() {
        {
            WorkKeeper dying;
            dying.keep(workspace());
            ASSERT_TRUE(eventually([] {
                std::error_code missing;
                const std::filesystem::directory_iterator first(stateFolder(), missing);
                return first != end(first) && !describeWork(*first).empty();
            }));
        }
        desk.emplace();
    }

    void restore() {
        ASSERT_TRUE(keeper.offerAbandoned(workspace()));
        desk->answer("Restore");
        ASSERT_EQ(desk->prompt(), "");
    }

    void poll() {
        for (int i = 0; i < 2; ++i) pollProgramFiles(workspace());
    }

    const std::string chinese = "// 每个线程把自己的编号写入数组\r\nint main() { return 0; }\r\n";
    ProgramFolder folder;
    std::optional<Desk> desk{std::in_place};
    WorkKeeper keeper;
};

} // namespace texelscope::test
