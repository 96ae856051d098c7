#include "ui/program/debug/history_pane.hpp"

#include "debug/buffer_names.hpp"

#include <fmt/ranges.h>
#include <ranges>

namespace texelscope {

namespace {

using By = PastWrite::By;

bool isThreads(const PastWrite& write) { return write.by == By::Thread || write.by == By::Atomic; }

std::string valueText(const std::vector<std::uint8_t>& value, TexelFormat format) {
    const std::span bytes = std::as_bytes(std::span(value));
    if (bytes.size() % bytesOf(format.type) != 0) return fmt::format("bytes {:02x}", fmt::join(value, " "));
    std::vector<std::string> texts;
    texts.reserve(bytes.size());
    for (std::size_t i = 0; i < bytes.size() / bytesOf(format.type); ++i)
        texts.push_back(formatScalar(format.type, loadScalar(format.type, bytes.data(), i)));
    return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::string partText(const ProgramScene& scene, const BufferPart& part) {
    const BufferFacts* const buffer = findBuffer(scene.result.detail, part.buffer);
    if (buffer == nullptr) return "a buffer";
    const std::size_t size = std::max<std::size_t>(buffer->element ? buffer->element->bytes() : part.bytes, 1);
    if (buffer->pitch > buffer->rowBytes)
        return fmt::format("{}, row {}, element {}", printable(nameOf(*buffer)), part.offset / buffer->pitch,
                           part.offset % buffer->pitch / size);
    return fmt::format("{}[{}]", printable(nameOf(*buffer)), part.offset / size);
}

void openWriter(const ProgramScene& scene, const History& history, std::size_t index, bool leavesTrail) {
    const PastWrite& write = history.writes[index];
    const auto isSameThread = [&](const PastWrite& other) {
        return isThreads(other) && other.launch == write.launch && other.thread == write.thread;
    };
    const auto later = std::ranges::count_if(std::span(history.writes).subspan(index + 1), isSameThread);
    scene.debugThread({.launch = write.launch,
                       .position = write.thread,
                       .opening = opening::AtWrite{scene.pick.part->part, static_cast<std::size_t>(later)}},
                      leavesTrail);
}

/// A thread may have read a value that its own launch wrote, or that it has replaced since.
std::optional<std::size_t> sourceOfValue(const History& history, const PickedPart& picked) {
    const std::vector<PastWrite>& writes = history.writes;
    if (writes.empty()) return std::nullopt;
    for (std::size_t index = writes.size(); !picked.copiedValue.empty() && index-- > 0;) {
        if (writes[index].value == picked.copiedValue) return index;
    }
    if (!picked.readValue) return writes.size() - 1;
    const auto isEarlier = [&](const PastWrite& write) { return write.launch < picked.moment.launch; };
    const auto earlier = static_cast<std::size_t>(std::ranges::count_if(writes, isEarlier));
    const auto fits = [&](std::size_t index) {
        return picked.readValue->empty() || writes[index].value == *picked.readValue;
    };
    if (earlier != 0 && (fits(earlier - 1) || earlier == writes.size())) return earlier - 1;
    for (std::size_t index = earlier; index < writes.size(); ++index) {
        if (fits(index)) return index;
    }
    return std::nullopt;
}

void drawWrite(const ProgramScene& scene, const History& history, std::size_t index, bool isSource) {
    const PastWrite& write = history.writes[index];
    const PickedPart picked = *scene.pick.part;
    const std::string name = fmt::format("history.{}", history.writes.size() - 1 - index);
    const std::string value = (write.by == By::Atomic ? "an atomic with " : "") + valueText(write.value, picked.format);
    const std::string who = isThreads(write) ? fmt::format("launch {}, {}, thread ({})", write.launch,
                                                           printable(write.name), fmt::join(write.thread, ", "))
                            : write.by == By::Host
                                ? fmt::format("the host's own code, {} launch {}",
                                              write.launch == 0 ? "before" : "after", std::max(write.launch, 1U))
                                : printable(write.name);
    ImGui::PushID(name.c_str());
    monoText(value, isSource ? palette().warning : palette().text);
    markItem(name + ".value", value);
    if (!write.place.lines.empty()) {
        sameLineIfFits(em(6));
        // The call may lie in a wrapper of the program's own.
        if (scene.lineLink(name + ".line", write.place.line())) scene.pickLine(write.place.line());
    }
    ImGui::Indent(em(0.8F));
    const FontScope small(fonts().text, 0.9F);
    if (!isThreads(write)) text(who, palette().dim);
    else if (ImGui::TextLink(asLabel(who).c_str())) openWriter(scene, history, index, true);
    markItem(name, who);
    if (write.source) {
        const std::string source = "from " + partText(scene, *write.source);
        sameLineIfFits(ImGui::CalcTextSize(source.c_str()).x);
        if (ImGui::TextLink(asLabel(source).c_str())) scene.followCopy(*write.source, write.launch, write.value);
        markItem(name + ".source", source);
    }
    ImGui::Unindent(em(0.8F));
    ImGui::PopID();
}

} // namespace

void HistoryPane::update(const ProgramScene& scene) {
    std::optional<PickedPart>& picked = scene.pick.part;
    const std::shared_ptr<Debugger> debugger = picked ? scene.program.debugger() : nullptr;
    answer_ = nullptr;
    isWhole_ = false;
    if (!debugger) {
        ofLaunch_.forget();
        whole_.forget();
        return;
    }
    const Key key{debugger, picked->part, picked->moment};
    if (picked->isWrittenInLaunch)
        answer_ = ofLaunch_.ask(key, [](const Key& asked, const std::stop_token& stop) {
            return asked.debugger->writersIn(asked.moment.launch, asked.part, stop);
        });
    if (picked->isWrittenInLaunch && (answer_ == nullptr || !answer_->value)) {
        whole_.forget();
        return;
    }
    const auto* const whole = whole_.ask(key, [](const Key& asked, const std::stop_token& stop) {
        return asked.debugger->history(asked.part, asked.moment, stop);
    });
    isWhole_ = whole != nullptr;
    if (isWhole_) answer_ = whole;
    if (answer_ == nullptr || !answer_->value || !std::exchange(picked->opensWriter, false)) return;
    const std::optional<std::size_t> source = sourceOfValue(*answer_->value, *picked);
    if (source && isThreads(answer_->value->writes[*source])) openWriter(scene, *answer_->value, *source, false);
}

void HistoryPane::draw(const ProgramScene& scene) const {
    const PickedPart picked = *scene.pick.part;
    const std::string title = fmt::format("{}, up to {} launch {}", partText(scene, picked.part),
                                          picked.moment.isAfter ? "the end of" : "the start of", picked.moment.launch);
    caption(title);
    markItem("history.title", title);
    if (!scene.offerReplays() || !isAnswered(answer_, "history") || answer_->key.first.part != picked.part) return;
    const History& history = *answer_->value;
    markItem("history.count", std::to_string(history.count));
    const std::optional<std::size_t> source = sourceOfValue(history, picked);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    for (std::size_t index = history.writes.size(); index-- > 0;) drawWrite(scene, history, index, index == source);
    ImGui::PopStyleVar();
    const BufferFacts* const buffer = findBuffer(scene.result.detail, picked.part.buffer);
    if (!isWhole_) caption("Looking for earlier writes...");
    else if (history.count > history.writes.size())
        caption(fmt::format("And {} before those.", history.count - history.writes.size()));
    else if (history.count == 0)
        paragraph(buffer != nullptr && buffer->kind == MemoryKind::Variable
                      ? "Nothing wrote it. It has the value that it was declared with."
                      : "Nothing wrote it.",
                  palette().warning);
}

} // namespace texelscope
