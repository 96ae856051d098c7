#pragma once

#include "base/inquiry.hpp"
#include "debug/comparison.hpp"
#include "ui/program/program_scene.hpp"
#include "ui/views/picture_viewer.hpp"

namespace texelscope {

/// What a buffer is compared with.
struct ReferenceChoice {
    enum class Kind : std::uint8_t { None, File, HostArray, OtherBuffer, BeforeLaunch, LastRun };

    Kind kind = Kind::None;
    std::string title;
    std::filesystem::path file;
    std::string name;          ///< of the host's array or the other buffer
    std::size_t namesakes = 0; ///< that come before it
    bool operator==(const ReferenceChoice&) const = default;
};

/// Compares the buffer that is shown with what the user chooses. The choice outlasts an edit and a new run.
class Comparer {
public:
    struct Subject {
        const BufferFacts& buffer;
        Moment moment;
        const BufferLayout& layout;
        ValuePicturePtr picture;
    };

    explicit Comparer(Activity& activity) : hostArrays_(activity), comparisons_(activity) {}

    // In this order.
    void drawButton(const ProgramScene& scene, const Subject& subject);
    /// The buffer's own comes first, unless the user looks at the difference alone.
    std::vector<PictureViewer::Shown> picturesOf(const ProgramScene& scene, const Subject& subject);
    /// Returns the cell that the user has asked to go to. `channel` is the one that is shown alone.
    std::optional<std::size_t> drawSummary(const Subject& subject, std::optional<std::size_t> channel);

private:
    using Choice = ReferenceChoice;
    using HostArrays = std::shared_ptr<const std::vector<HostArray>>;
    /// By the replay, and the count of their elements.
    using HostArrayInquiry = Inquiry<std::pair<std::shared_ptr<Debugger>, std::size_t>, HostArrays>;
    struct Key {
        Choice choice;
        ValuePicturePtr picture;
        BufferLayout layout;
        ProgramRunPtr run; ///< that has the reference; this and the next three are for a buffer
        std::shared_ptr<Debugger> debugger;
        BufferId buffer = 0;
        Moment moment;
        HostArrays arrays;
        bool operator==(const Key&) const = default;
    };

    static PictureComparison comparisonFor(const Key& key, const std::stop_token& stop);
    const HostArrayInquiry::Answer* askForHostArrays(const ProgramScene& scene, const Subject& subject);
    void drawChoices(const ProgramScene& scene, const Subject& subject);
    void drawHostArrays(const ProgramScene& scene, const Subject& subject, Choice& choice);
    Choice& choiceFor(const Subject& subject) { return (*choices_)[subject.buffer.id]; }

    /// A file dialog may outlive this.
    std::shared_ptr<std::map<BufferId, Choice>> choices_ = std::make_shared<std::map<BufferId, Choice>>();
    HostArrayInquiry hostArrays_;
    Inquiry<Key, PictureComparison> comparisons_;
    const Inquiry<Key, PictureComparison>::Answer* answer_ = nullptr; ///< in this frame
    std::size_t shown_ = 0;                                           ///< all three, or the difference alone
};

} // namespace texelscope
