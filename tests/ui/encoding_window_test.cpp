#include "support/checking.hpp"
#include "support/driver.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope::test {

TEST(EncodingWindow, ShowsTheEncodingAndLetsItBeChanged) {
    SKIP_WITHOUT_RUNTIME();
    SKIP_WITHOUT_SCRATCH_LAYER();
    const ProgramFolder folder;
    const std::string source = "#include <cstdio>\r\nint main() { puts(\"线程\"); }\r\n";
    const std::string file = folder.add("a.cu", encodeText(source, Encoding::Cp936));
    Driver user(file);
    user.click("Run this program");
    EXPECT_EQ(Driver::textOf("program.encoding"), "CP1252");
    user.click("program.encoding");
    user.click("Read again as");
    user.click("CP936 (Simplified Chinese, GBK)");
    EXPECT_EQ(Driver::textOf("program.encoding"), "CP936");
    EXPECT_EQ(Driver::textOf("output"), "线程\n");
    EXPECT_TRUE(user.workspace().program()->isCurrent());
    EXPECT_FALSE(user.workspace().program()->text().hasWorkToLose());

    user.click("program.encoding");
    user.click("Save as");
    user.click("UTF-16LE");
    EXPECT_EQ(readFile(file, mostSourceBytes), encodeText(source, Encoding::Utf16Little));
}

TEST(EncodingWindow, APasteKeepsEveryCharacterAndTheOtherLinesKeepTheirEndings) {
    const ProgramFolder folder;
    const std::string source = "int main() {\n}\r\n// ";
    const std::string file = folder.add("a.cu", source);
    Driver user(file);
    ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
    platform.Platform_GetClipboardTextFn = [](ImGuiContext*) { return "𠮷\n// 野😀"; };
    user.clickAt(Driver::placeIn("program.source", 0.9F, 0.9F));
    user.press(ImGuiMod_Ctrl | ImGuiKey_V);
    user.type("!");
    EXPECT_EQ(user.workspace().program()->text().texts().at(file), source + "𠮷\r\n// 野😀!");
}

} // namespace texelscope::test
