#pragma once

#include "formats/scenarios/scenario_writer.hpp"

#include <fmt/format.h>
#include <map>

namespace texelscope::test {

/// A seeded test's failures by kind, each with its shortest scenario as a file that can be run.
class SeedReport {
public:
    void add(const std::string& kind, std::uint64_t seed, std::string_view detail, const Scenario& scenario) {
        Kind& known = kinds_[kind];
        const std::string example = fmt::format("# seed {}: {}\n{}", seed, detail, shareableText(scenario));
        if (known.count++ == 0 || example.size() < known.example.size()) known.example = example;
    }

    [[nodiscard]] bool empty() const { return kinds_.empty(); }

    [[nodiscard]] std::string text() const {
        std::string all;
        for (const auto& [name, kind] : kinds_) all += fmt::format("\n## {} ({})\n{}", name, kind.count, kind.example);
        return all;
    }

private:
    struct Kind {
        std::size_t count = 0;
        std::string example;
    };
    std::map<std::string, Kind> kinds_;
};

} // namespace texelscope::test
