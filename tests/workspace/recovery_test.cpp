#include "support/testing.hpp"
#include "workspace/files/recovery.hpp"
#include "workspace/files/settings.hpp"

namespace texelscope::test {

TEST(Recovery, OffersOnlyWhatADeadWindowLeft) {
    const TemporaryFolder state;
    setenv("XDG_STATE_HOME", state.path().c_str(), 1);
    const UnsavedWork work{loadPreset("gather"), "/some/file.toml", builtInLessons()[0]};
    {
        Recovery alive;
        alive.keep(work);
        EXPECT_THAT(abandonedWork(), IsEmpty());
    }
    ASSERT_EQ(abandonedWork().size(), 1U);
    EXPECT_TRUE(recoverWork(abandonedWork()[0]) == work);
    EXPECT_EQ(describeWork(abandonedWork()[0]), "a lesson, and changes to file.toml");
}

TEST(Settings, AreRememberedAndSurviveDamage) {
    const TemporaryFolder config;
    setenv("XDG_CONFIG_HOME", config.path().c_str(), 1);
    Settings settings{.lightTheme = true, .editorWidth = 411};
    settings.remember("/a/纹理.toml");
    saveSettings(settings);
    EXPECT_EQ(loadSettings(), settings);
    writeFileAtomically(configFolder() / "settings.json", "{\"lightTheme\": ");
    EXPECT_EQ(loadSettings(), Settings());
}

} // namespace texelscope::test
