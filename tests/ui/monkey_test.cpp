#include "base/blocks.hpp"
#include "formats/scenario_writer.hpp"
#include "support/driver.hpp"
#include "ui/editor/field_rules.hpp"
#include "ui/editor/field_widgets.hpp"

#include <csignal>
#include <execinfo.h>
#include <fstream>
#include <malloc.h>
#include <random>
#include <unistd.h>

namespace texelscope::test {
namespace {

class Monkey {
public:
    explicit Monkey(Driver& user) : user_(user), random_(countFrom("TEXELSCOPE_MONKEY_SEED", 1)) {
        // A faulting lab restarts its child process, which takes a second each time on a GPU.
        std::erase_if(presets_, [](const std::string& name) {
            return name.starts_with("lab2") || (gpuInfo().usable && name >= "lab3" && name < "lab6");
        });
    }

    void act(bool mayClick = true) {
        Workbench& bench = user_.bench();
        const std::size_t roll = below(100);
        if (roll < 5) bench.replace(Document(loadPreset(presets_[below(presets_.size())])));
        else if (roll < 12) bench.document.undo();
        else if (roll < 15) bench.document.redo();
        else if (roll < 22 && mayClick) clickSomewhere();
        else editAField();
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    void editAField() {
        Workbench& bench = user_.bench();
        const Field* field = nullptr;
        while (field == nullptr || field->kind >= FieldKind::Text || field->key == "lab")
            field = &allFields()[below(allFields().size())];
        FieldValue value = field->get(bench.scenario());
        if (value.numbers.empty()) value = automaticValue(*field, bench.scenario());
        double& number = value.numbers[below(value.numbers.size())];
        number = static_cast<double>(
            below(field->kind == FieldKind::Flag ? 2 : (field->choices.empty() ? 20 : field->choices.size())));
        if (field->kind == FieldKind::Integer) number = std::clamp(number, field->min, field->max);
        if (field->kind == FieldKind::Real) number = number / 4 - 1;
        editWith(bench, [&] { return withField(bench.scenario(), *field, value, bench.scenario().data); });
    }

    void clickSomewhere() {
        std::vector<std::string> names;
        for (const auto& [name, landmark] : landmarks()) {
            if (name.starts_with("tab.") || name.starts_with("channel=") || name.starts_with("shape=") ||
                name.starts_with("result") || name.starts_with("source") || name.starts_with("plot") ||
                name.starts_with("Use ") || name == "All slices" || name == "Fix all")
                names.push_back(name);
        }
        std::erase_if(names, [](const std::string& name) { return name == "tab.Kernel"; });
        user_.click(names[below(names.size())]);
    }

    Driver& user_;
    std::mt19937_64 random_;
    std::vector<std::string> presets_ = presetNames();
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

/// The resident host memory and the device memory in use, with the window brought back to one known state.
std::array<std::size_t, 2> memoryAtRest(Driver& user) {
    user.bench().replace(Document(loadPreset("welcome")));
    for (const char* tab : {"Statistics", "Plot", "Findings"}) {
        user.bench().tabs.wanted = tab;
        user.studio().settle();
    }
    releaseSpareBlocks(); // as the idle window does
    malloc_trim(0);
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return {pages * 4096, gpuInfo().usable ? usedDeviceBytes() : 0};
}

} // namespace

TEST(Window, WhateverEditsMakeOpensAgainTheSame) {
    Driver user("preset:welcome");
    Monkey monkey(user);
    for (std::size_t step = 0; step < countFrom("TEXELSCOPE_MONKEY_STEPS", 300); ++step) {
        monkey.act(false);
        const std::string text = writeScenario(user.bench().scenario(), {});
        std::string again;
        ASSERT_EQ(errorOf([&] { again = writeScenario(parse(text), {}); }), "") << text;
        ASSERT_EQ(again, text);
    }
}

TEST(Monkey, RandomEditsUndosAndLoadsBreakNothing) {
    Driver user("preset:welcome", {.size = {1280, 720}});
    Monkey monkey(user);
    const CrashReport report;
    const std::size_t steps = countFrom("TEXELSCOPE_MONKEY_STEPS", 120);
    constexpr std::size_t stepsBetweenReadings = 2500;
    std::vector<std::array<std::size_t, 2>> readings;
    for (std::size_t step = 0; step < steps; ++step) {
        monkey.act();
        CrashReport::note(step, user.bench().scenario());
        // As under a dragged slider, some edits arrive while the last one's run is still under way.
        if (step % 8 >= 6) {
            user.studio().frame();
            monkey.act();
        }
        do {
            user.studio().frame();
        } while (user.studio().busy());
        const Scenario& scenario = user.bench().scenario();
        ASSERT_EQ(ImGui::GetCurrentContext()->ErrorCountCurrentFrame, 0) << step;
        ASSERT_TRUE(user.bench().results.latestIsPreview() || user.bench().results.latest()->scenario() == scenario)
            << step;
        ASSERT_EQ(errorOf([&] { parse(writeScenario(scenario, {})); }), "") << step;
        if ((step + 1) % stepsBetweenReadings != 0) continue;
        const auto [host, device] = readings.emplace_back(memoryAtRest(user));
        const struct mallinfo heap = mallinfo();
        fmt::print("step {}: host {} KiB, of which live heap {}; device {} KiB\n", step + 1, host / 1024,
                   (heap.uordblks + heap.hblkhd) / 1024, device / 1024);
    }
    if (user.bench().options.backend == BackendChoice::Cpu)
        GTEST_SKIP() << "the window left the GPU, on which a kernel has faulted; see docs/hardware.md";
    constexpr std::size_t slack = 16 << 20;
    // Before the first reading, the drivers are still filling their caches.
    for (const auto& [host, device] : readings) {
        EXPECT_LT(host, readings[0][0] + slack);
        EXPECT_LT(device, readings[0][1] + slack);
    }
}

} // namespace texelscope::test
