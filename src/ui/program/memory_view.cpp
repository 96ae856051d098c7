#include "ui/program/memory_view.hpp"

#include "debug/buffer_names.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

/// The last that the launch writes, or else the last that exists then. That is most often the result.
const BufferFacts* likeliestBuffer(const RunDetail& detail, std::uint32_t launch) {
    const auto rank = [&](const BufferFacts& buffer) {
        return std::tuple(buffer.existsIn(launch), lastWriterOf(buffer, launch), buffer.kind != MemoryKind::Variable,
                          buffer.id);
    };
    return detail.buffers.empty() ? nullptr : &*std::ranges::max_element(detail.buffers, {}, rank);
}

std::string titleOf(const ProgramScene& scene, const BufferFacts& buffer) {
    return asLabel(fmt::format("{}, {}", nameOf(buffer), scene.nameOf(buffer.allocatedAt.line())));
}

void chooseBuffer(const ProgramScene& scene, const BufferFacts& shown) {
    const std::vector<BufferFacts>& buffers = scene.result.detail.buffers;
    const std::string name = asLabel(nameOf(shown));
    ImGui::SetNextItemWidth(std::clamp(buttonWidth(name) + em(1.6F), em(5), em(12)));
    if (!ImGui::BeginCombo("##buffer", name.c_str(), ImGuiComboFlags_HeightLarge)) {
        markItem("memory.buffer.open", name);
        tooltip(fmt::format("{}: {}", titleOf(scene, shown), bytesText(shown.bytes)));
        return;
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(buffers.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const BufferFacts& buffer = buffers[static_cast<std::size_t>(i)];
            ImGui::PushID(i);
            if (ImGui::Selectable(titleOf(scene, buffer).c_str(), buffer.id == shown.id)) scene.pickBuffer(buffer);
            markItem("memory.buffer=" + nameOf(buffer));
            ImGui::PopID();
        }
    }
    ImGui::EndCombo();
}

Moment chooseMoment(const ProgramScene& scene, const BufferFacts& buffer, std::uint32_t launch) {
    ProgramPick& pick = scene.pick;
    const std::uint32_t last = std::min(buffer.life.last, scene.result.detail.launches);
    const auto within = [&](std::uint32_t number) {
        return std::max(std::min(number, last), std::min(buffer.life.first, last));
    };
    launch = within(launch);
    popupButton(
        fmt::format("{} launch {}###moment", pick.isAfter ? "after" : "before", launch),
        [&] {
            std::size_t side = pick.isAfter ? 1 : 0;
            if (segmented("memory.when", std::to_array<std::string_view>({"before", "after"}), side))
                pick.isAfter = side == 1;
            ImGui::SameLine();
            ImGui::SetNextItemWidth(em(7));
            constexpr std::uint32_t step = 1;
            if (std::uint32_t typed = launch; ImGui::InputScalar("##launch", ImGuiDataType_U32, &typed, &step))
                pick.launch = within(typed);
            markItem("memory.launch");
            const std::vector<TracedLaunch>& listed = scene.result.trace.launches;
            const auto found = std::ranges::find(listed, launch, &TracedLaunch::number);
            text(fmt::format("{}It exists in launches {} to {}.",
                             found != listed.end() ? printable(found->kernel) + ". " : "", within(0), last),
                 palette().dim);
        },
        "memory.moment");
    return {launch, pick.isAfter};
}

void chooseFormat(TexelFormat& format) {
    ImGui::SetNextItemWidth(em(7));
    if (ImGui::BeginCombo("Type", std::string(keyOf(format.type)).c_str(), ImGuiComboFlags_HeightLarge)) {
        for (std::size_t i = 0; i < choicesOf<ScalarType>().size(); ++i) {
            const auto type = static_cast<ScalarType>(i);
            if (ImGui::Selectable(std::string(keyOf(type)).c_str(), type == format.type)) format.type = type;
            markItem(fmt::format("memory.type={}", keyOf(type)));
        }
        ImGui::EndCombo();
    } else {
        markItem("memory.type.open");
    }
    std::size_t channels = format.channels - 1;
    segmented("memory.channels", std::to_array<std::string_view>({"1", "2", "3", "4"}), channels, em(7));
    format.channels = channels + 1;
    ImGui::SameLine();
    text("Channels");
}

void editLayout(BufferLayout& layout, const BufferFacts& buffer, const Snapshot& snapshot) {
    BufferLayout edited = layout;
    chooseFormat(edited.format);
    const auto editSide = [](const char* label, std::size_t& side) {
        ImGui::SetNextItemWidth(em(7));
        ImGui::InputScalar(label, ImGuiDataType_U64, &side);
        markItem(fmt::format("memory.{}", label));
    };
    // A row keeps its bytes as its type changes.
    edited.size[0] = std::max<std::size_t>(layout.size[0] * layout.format.bytes() / edited.format.bytes(), 1);
    editSide("Width", edited.size[0]);
    if (layout.size[2] == 1 && edited.size[0] != layout.size[0]) edited.size[1] = 0;
    editSide("Height", edited.size[1]);
    tooltip("The rows past it are further slices. 0 gives one slice");
    if (edited != layout) layout = fittedLayout(edited, buffer.bytes);
    for (std::size_t level = 0; buffer.levels.size() > 1 && level < buffer.levels.size(); ++level) {
        const BufferLayout own = layoutOf(buffer, {}, level);
        if (menuItem(fmt::format("Level {}", level), nullptr, layout == own)) layout = own;
    }
    if (button("As the program has it")) layout = layoutOf(buffer, snapshot.bytes.view());
}

std::string shapeText(const BufferLayout& layout) {
    const Extent& size = layout.size;
    return fmt::format("{} of {}",
                       describe(Extent{size[0], size[1] * size[2] > 1 ? size[1] : 0, size[2] > 1 ? size[2] : 0}),
                       describe(layout.format));
}

} // namespace

MemoryView::SnapshotPtr MemoryView::takeSnapshot(const ProgramScene& scene, const BufferFacts& buffer, Moment moment) {
    const ProgramRunPtr& run = scene.program.latest();
    if (const Snapshot* const kept = keptSnapshot(run->result.detail, buffer.id, moment)) {
        snapshots_.forget();
        return {run, kept};
    }
    if (!scene.offerReplays()) return nullptr;
    const auto* const answer = snapshots_.ask(
        {run, scene.program.debugger(), buffer.id, moment}, [](const SnapshotKey& key, const std::stop_token& stop) {
            return std::make_shared<const Snapshot>(key.debugger->memory(key.buffer, key.moment, stop));
        });
    return isAnswered(answer, "memory") ? *answer->value : nullptr;
}

BufferLayout& MemoryView::layoutFor(const ProgramScene& scene, const BufferFacts& buffer, const Snapshot& snapshot) {
    const Subject subject{buffer.id, buffer.bytes, buffer.element};
    auto& [chosenFor, layout] = layouts_[buffer.id];
    if (std::exchange(chosenFor, subject) != subject) layout = layoutOf(buffer, snapshot.bytes.view());
    if (std::exchange(shown_, subject) != subject) {
        viewer_.startOver();
        byteMap_.fit();
        revealed_.reset();
    }
    // A texel that was followed here may lie in another mip level.
    const std::optional<PickedPart>& picked = scene.pick.part;
    const bool isNewlyPicked = picked && picked->part.buffer == buffer.id && picked->part != revealed_;
    for (std::size_t level = 0; isNewlyPicked && level < buffer.levels.size() && !layout.cellAt(picked->part.offset);
         ++level)
        layout = layoutOf(buffer, {}, level);
    return layout;
}

void MemoryView::drawValues(const ProgramScene& scene, const BufferFacts& buffer, const SnapshotPtr& snapshot,
                            const BufferLayout& layout, Moment moment) {
    const auto* const answer = pictures_.ask({snapshot, layout}, [](const auto& key, const std::stop_token& /*stop*/) {
        return std::make_shared<const ValuePicture>(pictureOf(*key.first, key.second));
    });
    if (answer == nullptr || !isAnswered(answer, "memory")) return;
    const ValuePicturePtr picture = *answer->value;
    const Comparer::Subject compared{buffer, moment, layout, picture};
    comparer_.drawButton(scene, compared);
    const std::vector<PictureViewer::Shown> pictures = comparer_.picturesOf(scene, compared);
    viewer_.drawToolbar(pictures, scene.workspace, nameOf(buffer));
    std::optional<std::size_t> chosen = comparer_.drawSummary(compared, viewer_.soloChannel());

    const std::optional<PickedPart>& picked = scene.pick.part;
    const std::optional<std::size_t> marked =
        picked && picked->part.buffer == buffer.id ? layout.cellAt(picked->part.offset) : std::nullopt;
    if (marked && std::exchange(revealed_, picked->part) != picked->part) viewer_.reveal(*picture, *marked);
    const auto describeCell = [&](std::size_t cell) {
        const std::size_t byte = layout.byteOf(cell);
        const std::size_t elementBytes = buffer.element.value_or(layout.format).bytes();
        return buffer.kind == MemoryKind::Array || layout.pitch != 0
                   ? nameOfByteKind(snapshot->marks[byte])
                   : fmt::format("element {}, {}", byte / elementBytes, nameOfByteKind(snapshot->marks[byte]));
    };
    if (chosen) viewer_.reveal(*picture, *chosen);
    if (const auto clicked = viewer_.draw(pictures, scene.renderer, marked, describeCell)) chosen = clicked;
    if (!chosen) return;
    revealed_ = {buffer.id, layout.byteOf(*chosen), layout.format.bytes()};
    const auto marks = snapshot->marks.view().subspan(revealed_->offset, revealed_->bytes);
    const auto isWritten = [](std::byte mark) { return (mark & std::byte{byte_marks::written}) != std::byte{0}; };
    scene.followPart({.part = *revealed_,
                      .moment = moment,
                      .format = layout.format,
                      .isWrittenInLaunch = std::ranges::any_of(marks, isWritten)});
}

void MemoryView::draw(const ProgramScene& scene) {
    const RunDetail& detail = scene.result.detail;
    const std::uint32_t launch = scene.pick.launch.value_or(detail.launches);
    const BufferFacts* buffer = scene.pick.buffer ? findBuffer(detail, *scene.pick.buffer) : nullptr;
    if (buffer == nullptr) buffer = likeliestBuffer(detail, launch);
    if (buffer == nullptr || detail.launches == 0) {
        paragraph(scene.program.isRecording() ? "A trace does not keep the device's memory. Open the source to see it."
                  : detail.launches == 0      ? "Memory is shown before and after each launch, and no kernel ran."
                                              : "The program has no device memory.",
                  palette().dim);
        return;
    }
    scene.pick.buffer = buffer->id;
    scene.pick.launch = launch;
    chooseBuffer(scene, *buffer);
    const Moment moment = chooseMoment(scene, *buffer, launch);
    if (!buffer->existsIn(moment.launch)) {
        paragraph("It was allocated after the last launch.", palette().dim);
        return;
    }
    const SnapshotPtr snapshot = takeSnapshot(scene, *buffer, moment);
    if (!snapshot) return;
    BufferLayout& layout = layoutFor(scene, *buffer, *snapshot);
    popupButton(shapeText(layout) + "###shape", [&] { editLayout(layout, *buffer, *snapshot); }, "memory.shape");
    sameLineIfFits(buttonWidth("Byte map"));
    toggleButton("Byte map", showsBytes_, "Shows which bytes are padding, and which were filled, read or written");
    if (!showsBytes_) {
        drawValues(scene, *buffer, snapshot, layout, moment);
        return;
    }
    const std::string summary =
        fmt::format("{}{}.", bytesText(buffer->bytes),
                    buffer->pitch > buffer->rowBytes
                        ? fmt::format(", in rows of {} that lie {} apart", buffer->rowBytes, buffer->pitch)
                        : "");
    caption(summary);
    markItem("memory.summary", summary);
    if (wantsFit()) byteMap_.fit();
    byteMap_.draw(snapshot, layout.rowDistance(), scene.renderer);
}

} // namespace texelscope
