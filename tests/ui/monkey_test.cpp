#include "base/blocks.hpp"
#include "base/recent_cache.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "model/model.hpp"
#include "support/driver.hpp"
#include "support/random_edits.hpp"

#include <csignal>
#include <execinfo.h>
#include <glad/glad.h>
#include <malloc.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace texelscope::test {
namespace {

class Monkey {
public:
    Monkey(Driver& user, std::uint64_t seed) : user_(user), edits_(seed) {}

    /// Acts, and waits until the window has caught up.
    void step(std::size_t number) {
        act();
        // As under a dragged slider, some edits arrive while the last one's run is still under way.
        if (number % 8 >= 6) {
            user_.studio().frame();
            act();
        }
        do {
            user_.studio().frame();
        } while (user_.studio().busy());
    }

private:
    void act() {
        if (edits_.below(100) < 7) clickSomewhere();
        else edits_.act(user_.workspace());
    }

    void clickSomewhere() {
        std::vector<std::string> names;
        for (const auto& [name, landmark] : landmarks()) {
            if (name.starts_with("tab.") || name.starts_with("channel=") || name.starts_with("shape=") ||
                name.starts_with("result") || name.starts_with("source") || name.starts_with("plot") ||
                name.starts_with("Use ") || name == "All slices" || name == "Fix all")
                names.push_back(name);
        }
        std::erase(names, "tab.Kernel");
        user_.click(names[edits_.below(names.size())]);
    }

    Driver& user_;
    RandomEdits edits_;
};

/// A crash inside a driver prints nothing, and a long run is too slow to repeat under a debugger.
class CrashReport {
public:
    CrashReport() { handleWith(report); }
    CrashReport(const CrashReport&) = delete;
    CrashReport& operator=(const CrashReport&) = delete;
    ~CrashReport() { handleWith(SIG_DFL); }

    static void note(std::size_t step, const Scenario& scenario) {
        text = fmt::format("Crashed in step {}, at this scenario:\n{}", step, writeScenario(scenario, {}));
    }

private:
    static void handleWith(void (*handler)(int)) {
        for (const int number : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(number, handler);
    }

    static void report(int number) {
        std::array<void*, 64> frames{};
        std::ignore = ::write(STDERR_FILENO, text.data(), text.size());
        backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
        std::signal(number, SIG_DFL);
        std::raise(number);
    }

    static inline std::string text;
};

struct MemoryUse {
    std::size_t heap = 0; ///< allocated and not yet freed
    std::size_t device = 0;
    std::size_t textures = 0; ///< how many OpenGL has
};

std::size_t liveHeapBytes() {
#ifdef __SANITIZE_ADDRESS__
    return __sanitizer_get_current_allocated_bytes();
#else
    const struct mallinfo heap = mallinfo();
    return static_cast<std::size_t>(heap.uordblks) + static_cast<std::size_t>(heap.hblkhd);
#endif
}

/// Names are handed out in order, so none is far above that of a new texture.
std::size_t liveTextures() {
    GLuint fresh = 0;
    glGenTextures(1, &fresh);
    glDeleteTextures(1, &fresh);
    std::size_t count = 0;
    for (GLuint name = 1; name < fresh + 1000; ++name) count += glIsTexture(name);
    return count;
}

/// With the window brought back to one known state, in which every panel and cache holds the same again.
MemoryUse memoryAtRest(Driver& user) {
    for (const char* preset : {"mistake-copy-extent-mismatch", "volume", "welcome"}) {
        user.workspace().replace(ScenarioDocument(loadPreset(preset)));
        for (const Tab tab : {Tab::Statistics, Tab::Plot, Tab::Upload, Tab::Code, Tab::Faults}) {
            user.studio().shell().tabs().turnTo(tab);
            user.studio().settle(false);
        }
    }
    // As the idle window does.
    releaseCaches(nullptr);
    releaseSpareBlocks();
    return {liveHeapBytes(), gpuInfo().usable ? usedDeviceBytes() : 0, liveTextures()};
}

/// Plays the same steps twice. The first round fills every cache that they can fill, so what the second adds is lost.
/// `eachStep` is called in both.
std::array<MemoryUse, 2> playTwice(Driver& user, std::size_t steps, const std::function<void(std::size_t)>& eachStep) {
    std::array<MemoryUse, 2> readings;
    memoryAtRest(user);
    for (MemoryUse& reading : readings) {
        Monkey monkey(user, countFrom("TEXELSCOPE_MONKEY_SEED", 1));
        for (std::size_t step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
            monkey.step(step);
            eachStep(step);
        }
        reading = memoryAtRest(user);
        fmt::print("after {} steps: heap {} KiB, device {} KiB, {} textures\n", steps, reading.heap / 1024,
                   reading.device / 1024, reading.textures);
    }
    return readings;
}

/// Less than one result of the welcome scene, which is 4 MiB. Drivers and fonts move by a fraction of it.
constexpr std::size_t heapSlack = std::size_t{2} << 20;

} // namespace

TEST(Monkey, RandomEditsUndosAndLoadsBreakNothingAndLeakNothing) {
    Driver user("preset:welcome", {.size = {1280, 720}});
    const CrashReport report;
    const auto [first, second] = playTwice(user, countFrom("TEXELSCOPE_MONKEY_STEPS", 120), [&](std::size_t step) {
        CrashReport::note(step, user.workspace().scenario());
        ASSERT_EQ(ImGui::GetCurrentContext()->ErrorCountCurrentFrame, 0) << step;
        ASSERT_TRUE(user.workspace().runIsCurrent()) << step;
    });
    if (user.workspace().runs.place().backend == BackendChoice::Cpu)
        GTEST_SKIP() << "the window left the GPU, on which a kernel has faulted; see docs/hardware.md";
    // The driver hands out device memory in pieces of up to this size.
    constexpr std::size_t deviceSlack = std::size_t{16} << 20;
    EXPECT_LT(second.heap, first.heap + heapSlack);
    EXPECT_LE(second.device, first.device + deviceSlack);
    EXPECT_LE(second.textures, first.textures);
}

TEST(Monkey, ItsLeakCheckNoticesOneKeptResultAndOneKeptTexture) {
    Driver user("preset:welcome", {.backend = BackendChoice::Cpu, .size = {640, 400}});
    std::vector<Outcome> results;
    std::list<TexelImage> images;
    const auto [first, second] = playTwice(user, 1, [&](std::size_t) {
        results.push_back(runModel(loadPreset("welcome")));
        images.emplace_back().upload({}, Bytes(4));
    });
    EXPECT_GE(second.heap, first.heap + heapSlack);
    EXPECT_GT(second.textures, first.textures);
}

} // namespace texelscope::test
