#include "base/installation.hpp"
#include "base/limits.hpp"
#include "support/checking.hpp"

#include <sys/stat.h>

namespace texelscope::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view printsValue = "\nint main() { __builtin_printf(\"%d\", VALUE); }\n";

} // namespace

/// A folder of sources, with a cache of its own.
class CompilerCache : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_RUNTIME(); }

    /// What a shell's commands print in the folder, with the compiler as $0.
    [[nodiscard]] std::string shell(const std::string& commands) const {
        return execute({"/bin/sh", "-c", "cd \"$1\" && " + commands, installedFile("texelscope-nvcc")->string(),
                        folder.path().string()},
                       {"XDG_CACHE_HOME=" + cache.path().string()})
            .output;
    }
    [[nodiscard]] std::string run(const std::string& arguments = "a.cpp") const {
        return shell("$0 " + arguments + " && ./a.out");
    }
    void addMain(const std::string& start) const { folder.add("a.cpp", start + std::string(printsValue)); }

    [[nodiscard]] fs::path shelf(std::string_view name) const { return cache.path() / "texelscope" / name; }
    /// A file that is written again has another number.
    [[nodiscard]] std::map<fs::path, ino_t> filesOn(std::string_view name) const {
        std::map<fs::path, ino_t> files;
        for (const auto& entry : fs::directory_iterator(shelf(name))) {
            if (struct stat found{}; ::stat(entry.path().c_str(), &found) == 0) files[entry] = found.st_ino;
        }
        return files;
    }

    ProgramFolder folder;
    TemporaryFolder cache;
};

TEST_F(CompilerCache, CompilesOnlyWhatChanged) {
    addMain("int value();\n#define VALUE value()");
    folder.add("b.cu", "#include \"b.h\"\nint value() { return number; }");
    folder.add("b.h", "const int number = 1;");
    EXPECT_EQ(run("a.cpp b.cu"), "1");
    const auto first = filesOn("objects");
    EXPECT_EQ(first.size(), 6U);
    EXPECT_EQ(shell("touch a.cpp b.cu b.h && $0 a.cpp b.cu -o other && ./other"), "1");
    EXPECT_EQ(filesOn("objects"), first);

    const auto written = fs::last_write_time(folder.path() / "b.h");
    fs::last_write_time(folder.add("b.h", "const int number = 2;"), written);
    EXPECT_EQ(run("a.cpp b.cu"), "2");
    const auto second = filesOn("objects");
    EXPECT_EQ(second.size(), 8U);
    folder.add("b.h", "const int number = 1;");
    EXPECT_EQ(run("a.cpp b.cu"), "1");
    EXPECT_EQ(filesOn("objects"), second);
}

TEST_F(CompilerCache, KeepsTheWarnings) {
    addMain("int f() {}\n#define VALUE 1");
    const std::string first = run();
    EXPECT_THAT(first, HasSubstr("a.cpp:1: warning"));
    EXPECT_EQ(run(), first);
}

TEST_F(CompilerCache, TellsFlagsAndFoldersApart) {
    addMain("");
    EXPECT_EQ(run("a.cpp -DVALUE=1"), "1");
    EXPECT_EQ(run("a.cpp -DVALUE=__cplusplus"), "201703");
    EXPECT_EQ(run("a.cpp -DVALUE=__cplusplus -std=c++20"), "202002");
    const std::size_t files = filesOn("objects").size();
    EXPECT_EQ(shell("mkdir other && cp a.cpp other && cd other && $0 a.cpp -DVALUE=1 && ./a.out"), "1");
    EXPECT_GT(filesOn("objects").size(), files);
}

TEST_F(CompilerCache, NoticesAHeaderThatWasNotThereBefore) {
    addMain("#if __has_include(\"extra.h\")\n#define VALUE 3\n#else\n#include <value.h>\n#endif");
    folder.add("second/value.h", "#define VALUE 1");
    const std::string arguments = "a.cpp -Ifirst -Isecond";
    EXPECT_EQ(run(arguments), "1");
    folder.add("first/value.h", "#define VALUE 2");
    EXPECT_EQ(run(arguments), "2");
    folder.add("extra.h", "");
    EXPECT_EQ(run(arguments), "3");
}

TEST_F(CompilerCache, NoticesAHeaderThatHidesAPrecompiledOne) {
    addMain("#include <cstddef>\n#ifndef VALUE\n#define VALUE 1\n#endif");
    EXPECT_EQ(run("a.cpp -I."), "1");
    folder.add("cstddef", "#define VALUE 2");
    EXPECT_EQ(run("a.cpp -I."), "2");
}

TEST_F(CompilerCache, NoticesAHeaderInOtherCapitals) {
    addMain("#include \"VALUE.H\"");
    folder.add("far/value.h", "#define VALUE 1");
    EXPECT_EQ(run("a.cpp -Ifar"), "1");
    folder.add("Value.h", "#define VALUE 2");
    EXPECT_EQ(run("a.cpp -Ifar"), "2");
}

TEST_F(CompilerCache, NoticesThatALinkBecameACopy) {
    addMain("#include \"one.h\"\n#include \"two.h\"\n#define VALUE __COUNTER__");
    folder.add("one.h", "#pragma once\nstatic_assert(__COUNTER__ >= 0);");
    EXPECT_EQ(shell("ln one.h two.h && $0 a.cpp && ./a.out"), "1");
    EXPECT_EQ(shell("rm two.h && cp one.h two.h && $0 a.cpp && ./a.out"), "2");
}

TEST_F(CompilerCache, KeepsNothingThatDependsOnMoreThanItsFiles) {
    folder.add("data", "x");
    for (const std::string start : {"auto when = __DATE__;", "auto when = __TIME__;", "auto when = __TIMESTAMP__;",
                                    R"(asm(".data\n.incbin \"data\"\n.text");)", "#include \"/dev/stdin\""}) {
        addMain(start);
        EXPECT_EQ(shell("echo | $0 a.cpp -DVALUE=1 && ./a.out"), "1") << start;
        EXPECT_THAT(filesOn("objects"), testing::IsEmpty()) << start;
    }
}

TEST_F(CompilerCache, FollowsEditsAndEncodings) {
    CheckOptions options{.build = {.files = {folder.add("a.cu", "int main() { puts(\"\xE9\"); }")}}};
    options.build.encodings.choose("windows-1252");
    EXPECT_EQ(checkProgram(options).run->output, "\u00E9\n");
    options.build.encodings.choose("windows-1251");
    EXPECT_EQ(checkProgram(options).run->output, "\u0439\n");
    options.build.edited[options.build.files[0]] = "int main() { puts(\"edited\"); }";
    EXPECT_EQ(checkProgram(options).run->output, "edited\n");
}

TEST_F(CompilerCache, IsRebuiltWhenDamaged) {
    addMain("#include <vector>\n#define VALUE 1");
    EXPECT_EQ(run(), "1");
    // First all files, and then only the results.
    for (const bool sparesLists : {false, true}) {
        std::map<fs::path, std::string> damaged;
        for (const char* name : {"objects", "precompiled"}) {
            for (const auto& [path, number] : filesOn(name)) {
                std::string bytes = readFile(path, 256 * limits::mebibyte);
                if (sparesLists && bytes.find("listedFolders") != std::string::npos) continue;
                if (sparesLists) bytes.replace(bytes.size() / 2, 64, 64, 'x');
                else bytes.resize(bytes.size() / 2);
                writeFileAtomically(path, damaged[path] = bytes);
            }
        }
        EXPECT_EQ(damaged.size(), sparesLists ? 2U : 4U);
        EXPECT_EQ(run(), "1");
        for (const auto& [path, bytes] : damaged) EXPECT_TRUE(holdsOtherContent(path, bytes));
    }
    EXPECT_EQ(shell("XDG_CACHE_HOME=/dev/null $0 a.cpp && ./a.out"), "1");
}

TEST_F(CompilerCache, ServesSeveralCompilersAtOnce) {
    addMain("#include \"value.h\"");
    folder.add("value.h", "#define VALUE 1");
    EXPECT_EQ(shell("for n in 1 2 3 4; do ($0 a.cpp -o $n && ./$n) & done; wait"), "1111");
    EXPECT_EQ(filesOn("objects").size(), 2U);
}

TEST_F(CompilerCache, IsClosedToOthers) {
    addMain("#define VALUE 1");
    fs::create_directories(shelf("objects"));
    fs::permissions(shelf("objects"), fs::perms::all);
    EXPECT_EQ(shell("umask 0 && $0 a.cpp && ./a.out"), "1");
    EXPECT_EQ(fs::status(shelf("objects")).permissions(), fs::perms::owner_all);
    for (const auto& [path, number] : filesOn("objects"))
        EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(CompilerCache, DropsTheOldestWhenFull) {
    fs::create_directories(shelf("precompiled"));
    const fs::path old = shelf("precompiled") / "old";
    writeFileAtomically(old, "");
    fs::resize_file(old, 255 * limits::mebibyte);
    addMain("#include <iostream>\n#define VALUE 1");
    EXPECT_EQ(run(), "1");
    EXPECT_FALSE(fs::exists(old));
    EXPECT_EQ(filesOn("precompiled").size(), 2U);
}

TEST_F(CompilerCache, PrecompilesTheStandardHeadersThatOwnOnesStartWith) {
    addMain("#include \"own.h\"");
    folder.add("own.h", "#ifndef OWN_H\n#define OWN_H\n#include \"inner.h\"\n#define VALUE 1\n#endif");
    folder.add("inner.h", "#pragma once\n#include <cstddef>");
    folder.add("cstddef", "a file in the current folder, which is no header");
    EXPECT_EQ(run(), "1");
    EXPECT_EQ(filesOn("precompiled").size(), 2U);

    folder.add("own.h", "#ifndef _GLIBCXX_DEBUG\n#define _GLIBCXX_DEBUG\n#include <vector>\n#endif\n"
                        "#define VALUE int(sizeof(std::vector<int>) > 3 * sizeof(int*))");
    EXPECT_EQ(run(), "1");
    EXPECT_EQ(filesOn("precompiled").size(), 2U);
}

} // namespace texelscope::test
