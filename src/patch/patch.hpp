#pragma once

#include "program/sources.hpp"
#include "scenario/scenario.hpp"

#include <set>

namespace texelscope {

struct TextEdit {
    std::string file;
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text;
    auto operator<=>(const TextEdit&) const = default;
};

/// What a guard holds back.
enum class Narrowing : std::uint8_t { None, Threads, LoopTurns };

/// A change to the source. Its edits do not overlap.
struct Patch {
    std::string label; ///< an imperative, such as "Use tex1Dfetch"
    std::vector<TextEdit> edits;
    std::string followUp; ///< sentences on what else it needs, with which it is never applied unasked
    Narrowing narrowing = Narrowing::None;
    std::vector<std::string> unjudgedAxes; ///< those of the threads' indexes that a guard says nothing of
    std::set<std::string> likelyBounds;    ///< the parameters in a guard that the source suggests for it
    bool guessesType = false;              ///< it is right only if the data and the fetches have the type that it gives
    bool setsOnlyUnset = false;            ///< so it changes no value that had a meaning
    std::optional<Texture> settings;       ///< that a texture must then have
    bool operator==(const Patch&) const = default;
};

/// Sources as patches change them. Each line remembers where it came from, so a diff needs no search.
class Revision {
public:
    explicit Revision(const SourceTexts& original);

    /// The patch's offsets are those of the current texts.
    void apply(const Patch& patch);

    [[nodiscard]] SourceTexts texts() const;
    [[nodiscard]] std::vector<std::string> changedFiles() const;
    [[nodiscard]] bool isNew(const SourceLine& line) const;
    /// The original line that a current one is, or stands in place of.
    [[nodiscard]] SourceLine originalOf(const SourceLine& line) const;
    /// In the unified format.
    [[nodiscard]] std::string diff() const;
    /// Just the lines that go and come, as "- old" and "+ new", without their indent.
    [[nodiscard]] std::vector<std::string> changedRows() const;

private:
    struct Line {
        std::string text; ///< with its ending
        std::size_t origin = 0;
        bool isNew = false;
    };
    struct File {
        std::vector<std::string> original;
        std::vector<Line> lines;
    };

    static void edit(File& file, const TextEdit& change);
    static std::string hunks(const File& file, std::size_t context);
    [[nodiscard]] const Line* find(const SourceLine& line) const;

    std::map<std::string, File> files_;
};

} // namespace texelscope
