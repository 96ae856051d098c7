#include "ui/views/fetch/block_steps.hpp"

#include "ui/views/fetch/step_lines.hpp"

#include <fmt/ranges.h>

namespace texelscope {
namespace {

void drawEndPoints(const Sampler& sampler, const Block& block, std::size_t channel, const std::string& name) {
    const auto [part, kept] = block.placeOf(channel);
    const auto valueOf = [&](int stored) {
        return exactValue(sampler.codec(channel), static_cast<std::uint32_t>(stored));
    };
    for (std::size_t subset = 0; subset < part->subsets; ++subset) {
        const auto& [first, second] = part->ends[subset];
        stepLine(fmt::format("{}.ends{}", name, subset),
                 fmt::format("ends {}{:.5g} and {:.5g}", part->subsets > 1 ? fmt::format("{}: ", "abc"[subset]) : "",
                             valueOf(first[kept]), valueOf(second[kept])));
    }
    if (part->subsets == 0) stepLine(name + ".ends0", "no ends: each index is alpha, in 15ths", palette().dim);
    if (part->hasFixedValues)
        stepLine(name + ".fixed",
                 part->channels > 1 ? "index 3 is transparent black" : "indices 6, 7 are the range's limits",
                 palette().dim);
}

void drawIndices(const BlockTrace& trace, const BlockPart& part, const std::string& name) {
    for (std::size_t y = 0; y < compressedSide; ++y) {
        std::string row = y == 0 ? "indices" : "       ";
        for (std::size_t i = y * compressedSide; i < (y + 1) * compressedSide; ++i) {
            std::string index = fmt::format("{:2}", part.indices[i]);
            if (part.subsets > 1) index = fmt::format("{}{}", "abc"[part.subsetOf[i]], part.indices[i]);
            row += trace.read[i] ? fmt::format("[{}]", index) : fmt::format(" {} ", index);
        }
        stepLine(fmt::format("{}.indices{}", name, y), row);
    }
}

} // namespace

void drawBlocks(const Sampler& sampler, std::span<const BlockTrace> traces, std::size_t channel) {
    const Compression compression = storageOf(sampler.scenario()).compression;
    if (channel >= info(compression).channels) return;
    for (std::size_t i = 0; i < traces.size(); ++i) {
        const BlockTrace& trace = traces[i];
        const std::string name = fmt::format("block{}", i);
        stepHeading(fmt::format("{} block [{}]{}", keyOf(compression),
                                fmt::join(std::span(trace.place).first(sampler.levels()[0].size[2] > 1 ? 3 : 2), ","),
                                sampler.levels().size() > 1 ? fmt::format(" L{}", trace.level) : ""));
        std::string bytes;
        for (const std::byte byte : trace.bytes) bytes += fmt::format("{:02x}", std::to_integer<int>(byte));
        stepLine(name + ".bytes", bytes, palette().dim);
        const BlockPart* part = trace.block.placeOf(channel).part;
        if (part == nullptr) {
            stepLine(name + ".mode", "a reserved mode, which reads 0");
            continue;
        }
        if (trace.block.mode)
            stepLine(name + ".mode",
                     fmt::format("mode {}{}", *trace.block.mode,
                                 part->subsets > 1 ? fmt::format(", partition {}", trace.block.partition) : ""));
        drawEndPoints(sampler, trace.block, channel, name);
        drawIndices(trace, *part, name);
    }
}

} // namespace texelscope
