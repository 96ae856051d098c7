#include "ui/program/program_scene.hpp"

#include "program/wording.hpp"

namespace texelscope {

void ProgramScene::goTo(const SourceLine& line) const {
    pick.line = line;
    pick.revealsLine = true;
}

void ProgramScene::pickSite(std::size_t site) const {
    if (pick.site != site) pick.nthFetch = 0;
    pick.site = site;
    pick.texture = result.trace.sites[site].texture;
    pick.tab = ProgramTab::Reads;
}

void ProgramScene::pickFinding(std::size_t finding) const {
    const Finding& found = result.findings[finding];
    const Trace& trace = result.trace;
    pick.finding = finding;
    goTo(found.place.line());
    if (found.texture) pick.texture = found.texture;
    const auto site =
        std::ranges::find(trace.sites, pick.line, [](const TracedSite& s) { return s.when.place.line(); });
    if (found.site || site != trace.sites.end()) pickSite(found.site.value_or(site - trace.sites.begin()));
    const auto launch =
        std::ranges::find(trace.launches, found.step, [](const TracedLaunch& l) { return l.when.step; });
    if (launch == trace.launches.end() || launch->number == 0) return;
    pick.launch = launch->number;
    if (found.threads) {
        Extent& position = pick.thread.emplace();
        for (std::size_t axis = 0; axis < position.size(); ++axis)
            position[axis] =
                std::size_t{found.threads->block[axis]} * launch->block[axis] + found.threads->thread[axis];
    }
    if (found.id == FindingId::SharedOutOfBounds || found.id == FindingId::SharedRace ||
        found.id == FindingId::SharedUnwritten)
        pick.tab = ProgramTab::Shared;
    for (const InspectedBlock& block : result.detail.blocks) {
        const auto isOrigin = [&](const Remark& remark) { return remark.place.line() == block.allocatedAt.line(); };
        if (found.site || std::ranges::none_of(found.related, isOrigin)) continue;
        pick.allocation = block.allocatedAt.line();
        pick.tab = ProgramTab::Memory;
    }
}

void ProgramScene::pickLine(const SourceLine& line) const {
    pick.line = line;
    const auto isHere = [&](const Finding& f) { return f.place.line() == line && !f.cause && !onlyDescribes(f); };
    if (const auto found = std::ranges::find_if(result.findings, isHere); found != result.findings.end())
        pick.finding = found - result.findings.begin();
    const std::vector<TracedSite>& sites = result.trace.sites;
    if (pick.site && sites[*pick.site].when.place.line() == line) return;
    const auto site = std::ranges::find(sites, line, [](const TracedSite& s) { return s.when.place.line(); });
    if (site != sites.end()) pickSite(static_cast<std::size_t>(site - sites.begin()));
}

void ProgramScene::pickAfresh(const CheckResult* before) const {
    const bool isSameText = before != nullptr && before->sources.texts() == result.sources.texts();
    const std::optional<std::size_t> site =
        isSameText && pick.site ? likeSite(before->trace, result.trace, *pick.site) : std::nullopt;
    const ProgramPick old = pick;
    pick.finding = pick.site = pick.texture = std::nullopt;
    if (!result.trace.textures.empty()) pick.texture = 0;
    if (site || !result.trace.sites.empty()) pickSite(site.value_or(0));
    else
        pick.tab = before != nullptr ? old.tab : result.detail.charts.empty() ? ProgramTab::Memory : ProgramTab::Shared;
    const bool hasFault = !result.findings.empty() && result.findings[0].isFault();
    if (!isSameText) {
        pick.line = {};
        if (hasFault) pickFinding(0);
        return;
    }
    // The user is trying descriptors, so what they look at stays.
    if (hasFault) pick.finding = 0;
    pick.tab = old.tab;
    for (std::size_t i = 0; old.texture && !site && i < result.trace.textures.size(); ++i) {
        if (result.trace.textures[i].when.place == before->trace.textures[*old.texture].when.place) pick.texture = i;
    }
}

std::string ProgramScene::nameOf(const SourceLine& line) const {
    if (line.line == 0) return "an unknown line";
    return result.sources.files().size() > 1
               ? fmt::format("{}:{}", printable(std::filesystem::path(line.file).filename().string()), line.line)
               : fmt::format("line {}", line.line);
}

bool ProgramScene::lineLink(const std::string& name, const SourceLine& line) const {
    ImGui::PushID(name.c_str());
    const bool clicked = ImGui::TextLink(asLabel(nameOf(line)).c_str());
    ImGui::PopID();
    markItem(name, nameOf(line));
    if (clicked) goTo(line);
    return clicked;
}

std::optional<std::size_t> likeSite(const Trace& trace, const Trace& other, std::size_t site) {
    const auto identity = [](const Trace& of, const TracedSite& s) {
        return std::tuple(s.when.place.line(), s.function, s.writes, s.kernel, of.textures[s.texture].when.place.lines,
                          of.textures[s.texture].allocatedAt.lines, of.textures[s.texture].setup.size);
    };
    const auto found = std::ranges::find(other.sites, identity(trace, trace.sites[site]),
                                         [&](const TracedSite& s) { return identity(other, s); });
    return found != other.sites.end() ? std::optional<std::size_t>(found - other.sites.begin()) : std::nullopt;
}

std::string shortCount(std::uint64_t count) {
    auto value = static_cast<double>(count);
    std::size_t unit = 0;
    for (; value >= 999.5 && unit < 4; ++unit) value /= 1000;
    if (unit == 0) return std::to_string(count);
    return fmt::format("{:.{}f}{}", value, value < 9.95 ? 1 : 0, " kMGT"[unit]);
}

} // namespace texelscope
