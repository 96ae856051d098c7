#include "workspace/scenario/raw_layout.hpp"

#include "base/text.hpp"
#include "scenario/data/shape.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <regex>

namespace texelscope {
namespace {

using Sides = std::array<int, 3>;

std::uint64_t texelBytesOf(const RawLayout& layout) {
    const DataLayout stated = layout.request();
    return saturatingProduct(
        {texelCount(stated.size.value_or(Extent())), stated.channels.value_or(1), bytesOf(layout.type)});
}

std::optional<Sides> sizeIn(const std::string& name) {
    std::smatch found;
    if (!std::regex_search(name, found, std::regex(R"((\d{1,7})x(\d{1,7})(?:x(\d{1,7}))?)")) &&
        !std::regex_search(name, found, std::regex(R"([_.-](\d{1,7})[_-](\d{1,7})(?:[_-](\d{1,7}))?[_.-])")))
        return std::nullopt;
    return Sides{std::stoi(found[1]), std::stoi(found[2]), found[3].matched ? std::stoi(found[3]) : 0};
}

std::optional<ScalarType> typeIn(const std::string& name) {
    constexpr auto spellings = std::to_array<std::pair<const char*, ScalarType>>({
        {"uint8|u8|uchar|ubyte|8bit", ScalarType::Uint8},
        {"uint16|u16|ushort|16bit", ScalarType::Uint16},
        {"uint32|u32", ScalarType::Uint32},
        {"int8|i8", ScalarType::Int8},
        {"int16|i16|short", ScalarType::Int16},
        {"int32|i32", ScalarType::Int32},
        {"float16|f16|half", ScalarType::Float16},
        {"float32|f32|float", ScalarType::Float32},
        {"float64|f64|double", ScalarType::Float64},
    });
    for (const auto& [words, type] : spellings) {
        if (std::regex_search(name, std::regex(fmt::format("(^|[^a-z])({})($|[^a-z0-9])", words)))) return type;
    }
    return std::nullopt;
}

std::optional<Sides> squareOrCube(std::uint64_t texels) {
    const auto edge = static_cast<std::uint64_t>(std::llround(std::cbrt(static_cast<double>(texels))));
    const auto side = static_cast<std::uint64_t>(std::llround(std::sqrt(static_cast<double>(texels))));
    if (texels == 0) return std::nullopt;
    if (side * side == texels) return Sides{static_cast<int>(side), static_cast<int>(side), 0};
    if (edge * edge * edge == texels)
        return Sides{static_cast<int>(edge), static_cast<int>(edge), static_cast<int>(edge)};
    return std::nullopt;
}

} // namespace

DataLayout RawLayout::request() const {
    const auto side = [&](std::size_t axis) {
        return static_cast<std::size_t>(std::max(size[axis], axis == 0 ? 1 : 0));
    };
    return {type, static_cast<std::size_t>(channels), Extent{side(0), side(1), side(2)}};
}

std::string RawLayout::fit() const {
    const std::uint64_t needed = texelBytesOf(*this);
    if (offset <= fileBytes && fileBytes - offset == needed)
        return fmt::format("The file has {} bytes, which fits.", fileBytes);
    return fmt::format("The file has {} bytes. These texels need {}{}.", fileBytes, needed,
                       needed < fileBytes ? fmt::format(", which leaves {} for a header", fileBytes - needed) : "");
}

RawLayout suggestRawLayout(const std::filesystem::path& file, std::uint64_t fileBytes) {
    const std::string name = lowerCase(file.filename().string());
    RawLayout layout{.fileBytes = fileBytes};
    const std::optional<ScalarType> named = typeIn(name);
    layout.type = named.value_or(layout.type);
    if (const auto size = sizeIn(name)) layout.size = *size;
    else if (const auto even = squareOrCube(fileBytes / bytesOf(layout.type))) layout.size = *even;
    const std::vector<ScalarType> types =
        named ? std::vector{*named} : std::vector{ScalarType::Float32, ScalarType::Uint16, ScalarType::Uint8};
    for (const int channels : {1, 2, 3, 4}) {
        for (const ScalarType type : types) {
            const RawLayout trial{type, channels, layout.size, 0, fileBytes};
            if (texelBytesOf(trial) == fileBytes) return trial;
        }
    }
    return layout;
}

} // namespace texelscope
