#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// What fills the centre of the window.
enum class Layout : std::uint8_t { Source, Result, Both, Space };
/// A tab of the bottom pane, where `Faults` lists the findings, or `Fetch`, the pane that explains one fetch.
enum class Tab : std::uint8_t { Faults, Plot, Values, Statistics, Memory, Upload, Calls, Speed, Code, Kernel, Fetch };
enum class Comparison : std::uint8_t { None, Pinned, GpuAndModel, HardwareAndExact, AddressModes, Filters };
enum class ComparisonStyle : std::uint8_t { SideBySide, Flip, Difference };
enum class ColourMap : std::uint8_t { Viridis, Plasma, Grey, Diverging };
enum class SourcePlane : std::uint8_t { Xy, Xz, Yz };

// What files and the command line call each value, in order.
std::vector<std::string_view> namesOf(Layout kind);
std::vector<std::string_view> namesOf(Tab kind);
inline std::string_view nameOf(Tab tab) { return namesOf(tab)[static_cast<std::size_t>(tab)]; }

template <std::size_t Count> using Numbers = std::optional<std::array<double, Count>>;

/// How a scenario is looked at, as a file keeps it. The window chooses whatever is left out.
struct View {
    std::optional<Layout> layout;
    std::optional<Tab> tab;

    std::optional<bool> allSlices;
    std::optional<std::size_t> slice;
    std::optional<std::size_t> sourceSlice;
    std::optional<std::size_t> level;
    std::optional<SourcePlane> plane;
    std::optional<std::size_t> channel;
    Numbers<2> range;
    std::optional<ColourMap> colourMap;
    std::optional<bool> marksZero;
    std::optional<bool> marksNan;
    std::optional<bool> marksInfinity;
    std::optional<bool> marksAffected;

    Numbers<3> sourceCamera; ///< the x and y of the centre, and the width in view
    Numbers<3> resultCamera;
    std::optional<bool> linked;
    std::optional<bool> fitsTexture;
    std::optional<bool> normalizedRulers;
    Numbers<5> pose; ///< yaw, pitch, zoom, and the pan's x and y
    std::optional<bool> seesThrough;
    std::optional<bool> handles;

    std::optional<Comparison> compare;
    std::optional<ComparisonStyle> compareStyle;
    std::optional<bool> compareAllOver;
    std::optional<bool> compareFlipped;
    std::optional<Scenario> pinned; ///< the A of a comparison

    std::optional<std::size_t> sample;
    Numbers<maxArguments> probe;
    std::optional<std::size_t> component;
    std::optional<std::size_t> ownFetch;
    std::optional<std::size_t> plotAlong;
    Numbers<6> plotLine;
    Numbers<2> plotRange;
    std::optional<std::size_t> element;
    std::optional<std::size_t> barrier;
    std::optional<std::size_t> firstThread;

    bool operator==(const View&) const = default;
};

/// Each key, with its value as TOML; empty for one that is left out.
using WrittenKeys = std::vector<std::pair<std::string, std::string>>;
/// Each key starts with "view.", and data files are named relative to `folder`.
WrittenKeys writtenViewKeys(const View& view, const std::filesystem::path& folder);

/// That of a scenario file, whose text has been read as `scenario`.
View readView(std::string text, const std::filesystem::path& origin, const Scenario& scenario);

} // namespace texelscope
