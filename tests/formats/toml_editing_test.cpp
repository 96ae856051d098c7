#include "formats/scenarios/toml_editing.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(TomlEditing, ChangesOneKeyInEveryStyleOfWriting) {
    struct Case {
        const char* before;
        const char* key;
        const char* value;
        const char* after;
    };
    for (const Case& c : std::initializer_list<Case>{
             {"[a] # é\nb   = 1 # why\nc = 2\n", "a.b", "3", "[a] # é\nb   = 3 # why\nc = 2\n"},
             {"a = {t = 'é纹', b = [1,\n 2], c = 3}", "a.b", "4", "a = {t = 'é纹', b = 4, c = 3}"},
             {"a = {t = 'é纹', b = 1.5e3}", "a.b", "4", "a = {t = 'é纹', b = 4}"},
             {"t = \"\"\"x\ny\"\"\" # c\n", "t", "'z'", "t = 'z' # c\n"},
             {"[A]\nFilter_Mode = true", "a.filterMode", "2", "[A]\nFilter_Mode = 2"},
             {"[a]\r\nb = 1 # x\r\n\r\n[z]\r\n", "a.c", "[\n2]", "[a]\r\nb = 1 # x\r\nc = [\r\n2]\r\n\r\n[z]\r\n"},
             {"A.b = 1\nz.y = 2\n", "a.c", "3", "A.b = 1\nA.c = 3\nz.y = 2\n"},
             {"a.b = 1", "z.y", "2", "a.b = 1\nz.y = 2"},
             {"[a]\nb = 1\n# end\n", "z.y", "2", "[a]\nb = 1\n\n[z]\ny = 2\n# end\n"},
             {"[a.g]\nb = 1\n", "a.c", "2", "[a.g]\nb = 1\n\n[a]\nc = 2\n"},
             {"[a]\nb = 1\n", "a.g.c", "2", "[a]\nb = 1\ng.c = 2\n"},
             {"[a]\n[z]\n", "a.c", "2", "[a]\nc = 2\n[z]\n"},
             {"a = { b = 1 }", "a.c", "2", "a = { b = 1, c = 2 }"},
             {"a = {}", "a.c", "2", "a = {c = 2}"},
             {"a.g = {b = 1}\n", "a.c", "2", "a.g = {b = 1}\na.c = 2\n"},
             {"# top\n[a]\nb = 1\n", "title", "'t'", "# top\ntitle = 't'\n[a]\nb = 1\n"},
             {"```toml\na.b = 1\n```\n", "a.c", "2", "```toml\na.b = 1\na.c = 2\n```\n"},
             {"[[step]]\ntext = 'a'\n", "step.edit.a.b", "1", "[[step]]\ntext = 'a'\nedit.a.b = 1\n"},
             {"[a]\nb = [1,\n2]\nc = 2\n", "a.b", "", "[a]\nc = 2\n"},
             {"[a]\nb = 1 # why\n", "a.b", "", "[a]\n# why\n"},
             {"a = {b = 1, c = 2}", "a.b", "", "a = { c = 2}"},
             {"a = {b = 1, c = 2}", "a.c", "", "a = {b = 1}"},
             {"x = 1\nb = [1, # red\n '#', # blue\n]\n", "b", "[2]", "x = 1\n# red\n# blue\nb = [2]\n"},
             {"a = {b = 1}", "a.b", "", "a = {}"}})
        EXPECT_EQ(withTomlValue(c.before, c.key, c.value), c.after) << c.before;
}

} // namespace texelscope::test
