#include "ui/program/program_scene.hpp"

#include "base/line_diff.hpp"
#include "debug/buffer_names.hpp"
#include "program/wording.hpp"

namespace texelscope {

namespace {

/// After an edit, the same pixel and the same thread show what it has changed.
void keepDebugging(DebugPick& pick, const CheckResult* before, const CheckResult& now) {
    pick.variable.reset();
    if (pick.tab == ProgramTab::Variable) pick.tab = ProgramTab::Memory;
    if (!now.run) return;
    const auto isStillThere = [&](BufferId id) {
        const BufferFacts* const old = before != nullptr ? findBuffer(before->detail, id) : nullptr;
        const BufferFacts* const buffer = findBuffer(now.detail, id);
        return buffer != nullptr && (old == nullptr || (old->name == buffer->name && old->bytes == buffer->bytes));
    };
    if (pick.buffer && !isStillThere(*pick.buffer)) pick.buffer.reset();
    if (pick.launch > now.detail.launches) pick.launch.reset();
    if (pick.part && (!isStillThere(pick.part->part.buffer) || pick.part->moment.launch > now.detail.launches))
        pick.part.reset();
    if (pick.part) pick.part->opensWriter = pick.part->isWrittenInLaunch = false;
    if (pick.debugged && pick.debugged->launch > now.detail.launches) pick.debugged.reset();
    if (pick.debugged) pick.debugged->opening = opening::AtStep{pick.step};
}

void followEdits(SourceLine& line, const Sources& before, const Sources& now) {
    const SourceTexts& old = before.texts();
    const SourceTexts& edited = now.texts();
    if (!old.contains(line.file) || !edited.contains(line.file)) return;
    const std::size_t index = line.line - 1;
    for (const LineChange& change : changesBetween(split(old.at(line.file), '\n'), split(edited.at(line.file), '\n'))) {
        // A line that was changed itself is taken to be as far from the change's end as it was.
        if (change.oldFirst <= index)
            line.line = static_cast<std::uint32_t>(std::max(index + change.newFirst + change.newCount,
                                                            change.newFirst + change.oldFirst + change.oldCount) -
                                                   (change.oldFirst + change.oldCount) + 1);
    }
}

void leaveTrail(ProgramPick& pick) {
    constexpr std::size_t longest = 100;
    if (!pick.debugged) return;
    if (pick.trail.size() == longest) pick.trail.erase(pick.trail.begin());
    pick.trail.push_back(pick);
}

} // namespace

void ProgramScene::pickBuffer(const BufferFacts& buffer) const {
    const std::uint32_t writer = lastWriterOf(buffer, result.detail.launches);
    pick.buffer = buffer.id;
    pick.launch = writer != 0 ? writer : std::min(buffer.life.last, result.detail.launches);
    pick.isAfter = true;
}

void ProgramScene::pickLaunch(std::uint32_t launch) const {
    const BufferFacts* const shown = pick.buffer ? findBuffer(result.detail, *pick.buffer) : nullptr;
    if (shown != nullptr && lastWriterOf(*shown, launch) != launch) pick.buffer.reset();
    pick.launch = launch;
    pick.isAfter = true;
}

void ProgramScene::debugThread(ThreadChoice choice, bool leavesTrail) const {
    if (leavesTrail) leaveTrail(pick);
    if (pick.variable && pick.variable->launch->facts.launch.number != choice.launch) pick.variable.reset();
    if (!pick.variable && pick.tab == ProgramTab::Variable) pick.tab = ProgramTab::Memory;
    choice.serial = ++pick.threadChoices;
    pick.debugged = std::move(choice);
}

void ProgramScene::followPart(PickedPart picked) const {
    leaveTrail(pick);
    pick.buffer = picked.part.buffer;
    pick.launch = picked.moment.launch;
    pick.isAfter = picked.moment.isAfter;
    pick.part = std::move(picked);
    pick.tab = ProgramTab::Memory;
}

void ProgramScene::followRead(const BufferPart& part, std::uint32_t launch, std::vector<std::uint8_t> value) const {
    const BufferFacts* const buffer = findBuffer(result.detail, part.buffer);
    if (buffer == nullptr) return;
    followPart({.part = part,
                .moment = {launch, lastWriterOf(*buffer, launch) == launch},
                .format = buffer->element.value_or(TexelFormat()),
                .readValue = std::move(value)});
}

void ProgramScene::followCopy(const BufferPart& part, std::uint32_t launchesBefore,
                              std::vector<std::uint8_t> value) const {
    const BufferFacts* const buffer = findBuffer(result.detail, part.buffer);
    if (buffer == nullptr) return;
    // The launch before the copy is the likeliest source, unless the value came from another copy since.
    const bool isNextNearer = buffer->existsIn(launchesBefore + 1) && launchesBefore < result.detail.launches &&
                              (buffer->isCopiedTo || !buffer->existsIn(launchesBefore));
    followPart({.part = part,
                .moment = isNextNearer ? Moment{launchesBefore + 1, false} : Moment{launchesBefore, true},
                .format = buffer->element.value_or(TexelFormat()),
                .copiedValue = std::move(value)});
}

void ProgramScene::goBack() const {
    static_cast<DebugPick&>(pick) = std::move(pick.trail.back());
    pick.trail.pop_back();
    if (pick.part) pick.part->opensWriter = false;
    pick.debugged->opening = opening::AtStep{pick.step};
    pick.debugged->serial = ++pick.threadChoices;
}

void ProgramScene::closeThread() const {
    pick.debugged.reset();
    pick.variable.reset();
    pick.variableBefore.reset();
    pick.part.reset();
    pick.trail.clear();
    if (pick.tab == ProgramTab::Variable) pick.tab = ProgramTab::Memory;
}

bool ProgramScene::offerReplays() const {
    if (program.debugger()) return true;
    if (!result.run) {
        paragraph(program.isRecording() ? "That takes a replay. Open the source, which can be run again."
                                        : "That takes a replay, and the program did not run.",
                  palette().dim);
        return false;
    }
    paragraph("That takes a replay, which this system cannot keep from changing your files.", palette().dim);
    if (button("Allow replays...")) askToAllowWrites(workspace);
    return false;
}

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
    for (const BufferFacts& buffer : result.detail.buffers) {
        const auto isOrigin = [&](const Remark& remark) { return remark.place.lines == buffer.allocatedAt.lines; };
        if (found.site || !buffer.existsIn(launch->number) || std::ranges::none_of(found.related, isOrigin)) continue;
        pick.buffer = buffer.id;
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
    if (pick.tab == ProgramTab::Variable) pick.variableBefore = pick.variable;
    if (pick.variableBefore && before != nullptr)
        followEdits(pick.variableBefore->pick.line, before->sources, result.sources);
    keepDebugging(pick, before, result);
    for (DebugPick& earlier : pick.trail) keepDebugging(earlier, before, result);
    std::erase_if(pick.trail, [](const DebugPick& earlier) { return !earlier.debugged; });
    const bool isDebugging = pick.debugged || pick.part;
    pick.finding = pick.site = pick.texture = std::nullopt;
    if (!result.trace.textures.empty()) pick.texture = 0;
    if (site || !result.trace.sites.empty()) pickSite(site.value_or(0));
    else pick.tab = before != nullptr && old.tab != ProgramTab::Variable ? old.tab : ProgramTab::Memory;
    const bool hasFault = !result.findings.empty() && result.findings[0].isFault();
    if (!isSameText && !isDebugging) {
        pick.line = {};
        if (hasFault) pickFinding(0);
        else if (before != nullptr && old.tab == ProgramTab::Memory) pick.tab = old.tab;
        return;
    }
    // The user is trying descriptors or following a pixel, so what they look at stays.
    if (hasFault) pick.finding = 0;
    pick.tab = old.tab == ProgramTab::Variable ? ProgramTab::Memory : old.tab;
    for (std::size_t i = 0; isSameText && old.texture && !site && i < result.trace.textures.size(); ++i) {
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
