#include "ui/program/comparer.hpp"

#include "debug/buffer_names.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// The one with that name that has so many namesakes before it, or null.
template <class Item, class NameOf>
const Item* findByName(const std::vector<Item>& items, const std::string& name, std::size_t namesakes,
                       NameOf nameOfItem) {
    const auto found =
        std::ranges::find_if(items, [&](const Item& item) { return nameOfItem(item) == name && namesakes-- == 0; });
    return found != items.end() ? &*found : nullptr;
}

std::string nameOfBuffer(const BufferFacts& buffer) { return nameOf(buffer); }
std::string nameOfArray(const HostArray& array) { return array.name.empty() ? "an unnamed array" : array.name; }

template <class Item, class NameOf>
std::size_t namesakesBefore(const std::vector<Item>& items, const Item& item, NameOf nameOfItem) {
    return static_cast<std::size_t>(std::ranges::count(items.data(), &item, nameOfItem(item), nameOfItem));
}

} // namespace

PictureComparison Comparer::comparisonFor(const Key& key, const std::stop_token& stop) {
    const Choice& choice = key.choice;
    if (choice.kind == Choice::Kind::File) return compareWithFile(*key.picture, choice.file);
    if (choice.kind == Choice::Kind::HostArray) {
        const HostArray* const array = findByName(*key.arrays, choice.name, choice.namesakes, nameOfArray);
        if (array == nullptr) refuse("the host has no array {} of this size now", choice.name);
        return compareWithArray(*key.picture, *array);
    }
    if (!key.run) refuse("there is no earlier run");
    const RunDetail& detail = key.run->result.detail;
    const BufferFacts* const buffer = choice.kind == Choice::Kind::BeforeLaunch
                                          ? findBuffer(detail, key.buffer)
                                          : findByName(detail.buffers, choice.name, choice.namesakes, nameOfBuffer);
    if (buffer == nullptr) refuse("that run has no buffer {}", choice.name);
    Moment moment = key.moment;
    // Another buffer is taken as it was last.
    if (choice.kind == Choice::Kind::OtherBuffer) moment = {std::min(buffer->life.last, detail.launches), true};
    const Snapshot* const kept = keptSnapshot(detail, buffer->id, moment);
    if (kept == nullptr && !key.debugger) refuse("that needs a replay, which this system cannot keep from your files");
    const Snapshot snapshot = kept != nullptr ? *kept : key.debugger->memory(buffer->id, moment, stop);
    const ValuePicture other =
        pictureOf(snapshot, choice.kind == Choice::Kind::OtherBuffer && (buffer->pitch != 0 || key.layout.pitch != 0 ||
                                                                         buffer->element != key.layout.format)
                                ? layoutOf(*buffer, snapshot.bytes.view())
                                : key.layout);
    return compare(*key.picture, other.format.type, other.values, choice.title, other.isMissing);
}

const Comparer::HostArrayInquiry::Answer* Comparer::askForHostArrays(const ProgramScene& scene,
                                                                     const Subject& subject) {
    return hostArrays_.ask({scene.program.debugger(), subject.picture->cellCount() * subject.picture->format.channels},
                           [](const auto& key, const std::stop_token& stop) {
                               if (!key.first)
                                   refuse("that needs a replay, which this system cannot keep from your files");
                               return std::make_shared<const std::vector<HostArray>>(
                                   key.first->hostArrays(key.second, stop));
                           });
}

void Comparer::drawHostArrays(const ProgramScene& scene, const Subject& subject, Choice& choice) {
    ImGui::SeparatorText("The host's arrays of this size");
    if (!scene.offerReplays()) return;
    const auto* const answer = askForHostArrays(scene, subject);
    if (answer == nullptr || !answer->value) {
        text(answer == nullptr ? "Running the program to its end..." : capitalized(answer->error), palette().dim);
        return;
    }
    const std::vector<HostArray>& arrays = **answer->value;
    if (arrays.empty()) text("There are none", palette().dim);
    for (const HostArray& array : arrays) {
        const Choice own{.kind = Choice::Kind::HostArray,
                         .title = nameOfArray(array),
                         .name = nameOfArray(array),
                         .namesakes = namesakesBefore(arrays, array, nameOfArray)};
        ImGui::PushID(&array);
        if (menuItem(own.title, array.bytes == subject.picture->values ? "the same bytes" : nullptr, choice == own))
            choice = own;
        markItem("compare.host=" + own.name);
        ImGui::PopID();
    }
}

void Comparer::drawChoices(const ProgramScene& scene, const Subject& subject) {
    using enum Choice::Kind;
    Choice& choice = choiceFor(subject);
    const std::vector<BufferFacts>& buffers = scene.result.detail.buffers;
    const auto offer = [&](const std::string& label, const Choice& offered, bool isPossible = true) {
        if (menuItem(label, nullptr, choice == offered, isPossible)) choice = offered;
    };
    const auto ofBuffer = [&](Choice::Kind kind, std::string title, const BufferFacts& buffer) {
        return Choice{.kind = kind,
                      .title = std::move(title),
                      .name = nameOf(buffer),
                      .namesakes = namesakesBefore(buffers, buffer, nameOfBuffer)};
    };
    offer("Nothing", {});
    if (menuItem("A file...", nullptr, choice.kind == File))
        scene.workspace.dialogue.fileRequest = {
            .title = "Compare with a file",
            .folder = scene.program.options().folder,
            .chosen = [choices = choices_, id = subject.buffer.id](Workspace& /*workspace*/, const Paths& paths) {
                (*choices)[id] = {File, paths[0].filename().string(), paths[0]};
            }};
    offer("The run before this one", ofBuffer(LastRun, "last run", subject.buffer), scene.program.earlier() != nullptr);
    offer("Itself before this launch", {BeforeLaunch, "before"}, subject.moment.isAfter);
    drawHostArrays(scene, subject, choice);
    constexpr std::size_t mostListed = 20;
    for (std::size_t listed = 0; const BufferFacts& other : buffers) {
        if (other.id == subject.buffer.id || other.bytes != subject.buffer.bytes || listed == mostListed) continue;
        if (listed++ == 0) ImGui::SeparatorText("Other buffers of this size");
        ImGui::PushID(&other);
        offer(nameOf(other), ofBuffer(OtherBuffer, nameOf(other), other));
        ImGui::PopID();
    }
}

void Comparer::drawButton(const ProgramScene& scene, const Subject& subject) {
    popupButton("Compare", [&] { drawChoices(scene, subject); }, "memory.compare");
}

std::vector<PictureViewer::Shown> Comparer::picturesOf(const ProgramScene& scene, const Subject& subject) {
    using enum Choice::Kind;
    const Choice& choice = choiceFor(subject);
    Key key{choice,
            subject.picture,
            subject.layout,
            scene.program.latest(),
            scene.program.debugger(),
            subject.buffer.id,
            subject.moment};
    if (choice.kind == BeforeLaunch) key.moment.isAfter = false;
    if (choice.kind == LastRun)
        std::tie(key.run, key.debugger) = std::pair(scene.program.earlier(), scene.program.earlierDebugger());
    const auto* const arrays = choice.kind == HostArray ? askForHostArrays(scene, subject) : nullptr;
    if (arrays != nullptr)
        key.arrays = arrays->value.value_or(std::make_shared<const std::vector<texelscope::HostArray>>());
    answer_ = nullptr;
    if (choice.kind == None || (choice.kind == HostArray && arrays == nullptr)) comparisons_.forget();
    else answer_ = comparisons_.ask(key, comparisonFor);
    if (answer_ == nullptr || !answer_->value) return {{"", subject.picture}};
    const PictureViewer::Shown difference{"difference", answer_->value->difference, true};
    if (shown_ == 1) return {difference};
    return {{nameOf(subject.buffer), subject.picture}, {choice.title, answer_->value->reference}, difference};
}

std::optional<std::size_t> Comparer::drawSummary(const Subject& subject, std::optional<std::size_t> channel) {
    std::optional<std::size_t> wanted;
    const auto offerCell = [&](const char* label, std::optional<std::size_t> cell, const std::string& help) {
        if (!cell) return;
        sameLineIfFits(buttonWidth(label));
        if (button(label, true)) wanted = cell;
        tooltip(
            fmt::format("{} ({}), and to whatever wrote it", help, fmt::join(subject.picture->placeOf(*cell), ", ")));
    };
    offerCell("First NaN", subject.picture->firstNan, "Goes to");
    if (choiceFor(subject).kind == Choice::Kind::None || !isAnswered(answer_, "compare")) return wanted;
    const PictureComparison& result = *answer_->value;
    const DifferenceFigures& figures =
        channel && *channel < result.ofChannels.size() ? result.ofChannels[*channel] : result.all;
    offerCell("Worst pixel", figures.worst, "Goes to");
    sameLineIfFits(em(8));
    segmented("compare.shown", std::to_array<std::string_view>({"all", "difference"}), shown_);
    const std::string other = printable(choiceFor(subject).title);
    const bool hasChannels = result.ofChannels.size() > 1;
    const std::string where =
        &figures != &result.all && hasChannels ? fmt::format(" in channel {}", "xyzw"[*channel]) : "";
    const std::string summary =
        figures.worst
            ? fmt::format("{} of {} differ from {}{}. The worst is off by {}, at ({}){}; the rms is {}.",
                          figures.differing, result.compared, other, where, shortNumber(figures.worstDifference),
                          fmt::join(subject.picture->placeOf(*figures.worst), ", "),
                          hasChannels && where.empty() ? fmt::format(" in channel {}", "xyzw"[figures.worstChannel])
                                                       : "",
                          shortNumber(std::sqrt(figures.meanSquare)))
            : fmt::format("All {} are the same as in {}{}.", result.compared, other, where);
    caption(summary);
    markItem("compare.summary", summary);
    return wanted;
}

} // namespace texelscope
