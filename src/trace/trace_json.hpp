#pragma once

// How each part of a trace is spelled in JSON. Only the files that save it include this.

#include "base/error.hpp"
#include "base/text.hpp"
#include "trace/trace.hpp"

#include <fstream>
#include <magic_enum/magic_enum.hpp>
#include <nlohmann/json.hpp>

namespace texelscope::trace_json {

using Json = nlohmann::ordered_json;

template <class Value, class Named>
concept Is = std::same_as<std::remove_const_t<Value>, Named>;

/// A key that earlier releases did not write is optional.
enum class Key : std::uint8_t { Required, Optional };

// Each of these lists a struct's keys once, for both reading and writing.
// clang-format off
void members(Is<SourceLine> auto& v, auto key) { key("file", v.file); key("line", v.line); }
void members(Is<Place> auto& v, auto key) { key("addresses", v.addresses); key("lines", v.lines); }
void members(Is<Remark> auto& v, auto key) { key("place", v.place); key("message", v.message); }
void members(Is<Occasion> auto& v, auto key) { key("place", v.place); key("step", v.step); key("times", v.times); }
void members(Is<ChannelFormat> auto& v, auto key) { key("bits", v.bits); key("kind", v.kind); }
void members(Is<CopySide> auto& v, auto key) { key("kind", v.kind); key("address", v.address); key("pitch", v.pitch); }
void members(Is<HostSource> auto& v, auto key) { key("place", v.place); key("type", v.type); key("bytes", v.bytes); }
void members(Is<Culprits> auto& v, auto key) {
    key("kernel", v.kernel); key("block", v.block); key("thread", v.thread); key("count", v.count);
    key("launch", v.launch, Key::Optional);
}
void members(Is<Finding> auto& v, auto key) {
    key("id", v.id); key("severity", v.severity); key("place", v.place); key("message", v.message);
    key("fix", v.advice); key("related", v.related); key("threads", v.threads); key("mayFollow", v.mayFollow);
    key("stopsWork", v.stopsWork); key("step", v.step); key("times", v.times); key("member", v.member);
    key("memory", v.memory, Key::Optional);
}
void members(Is<TracedCall> auto& v, auto key) {
    members(v.when, key); key("name", v.name); key("arguments", v.arguments); key("status", v.status);
}
void members(Is<TracedAllocation> auto& v, auto key) {
    members(v.when, key); key("kind", v.kind); key("address", v.address); key("bytes", v.bytes); key("pitch", v.pitch);
}
void members(Is<TracedCopy> auto& v, auto key) {
    members(v.when, key); key("from", v.from); key("to", v.to); key("box", v.box);
    key("stream", v.stream, Key::Optional);
}
void members(Is<TracedLaunch> auto& v, auto key) {
    members(v.when, key); key("kernel", v.kernel); key("grid", v.grid); key("block", v.block);
    key("sharedBytes", v.sharedBytes); key("number", v.number); key("stream", v.stream, Key::Optional);
}
void members(Is<Resource> auto& v, auto key) {
    key("type", v.type); key("layered", v.layered); key("cubemap", v.cubemap); key("textureGather", v.textureGather);
    key("surfaceLoadStore", v.surfaceLoadStore); key("levels", v.levels); key("pitchInBytes", v.pitchInBytes);
    key("sizeInBytes", v.sizeInBytes); key("offsetInBytes", v.offsetInBytes);
}
void members(Is<Texture> auto& v, auto key) {
    key("addressMode", v.addressMode); key("chosenAddressModes", v.stated.addressModes);
    key("filterMode", v.filterMode); key("readMode", v.readMode); key("normalizedCoords", v.normalizedCoords);
    key("sRGB", v.sRGB); key("borderColor", v.borderColor); key("mipmapFilterMode", v.mipmapFilterMode);
    key("mipmapLevelBias", v.mipmapLevelBias); key("minMipmapLevelClamp", v.minMipmapLevelClamp);
    key("maxMipmapLevelClamp", v.maxMipmapLevelClamp); key("maxAnisotropy", v.maxAnisotropy);
    key("disableTrilinearOptimization", v.disableTrilinearOptimization); key("seamlessCubemap", v.seamlessCubemap);
}
void members(Is<TextureSetup> auto& v, auto key) {
    key("size", v.size); key("channel", v.channel); key("resource", v.resource); key("texture", v.texture);
}
void members(Is<TracedTexture> auto& v, auto key) {
    members(v.when, key); key("call", v.call); key("status", v.status); key("allocatedAt", v.allocatedAt);
    members(v.setup, key);
}
void members(Is<TracedSite> auto& v, auto key) {
    members(v.when, key); key("texture", v.texture); key("kernel", v.kernel); key("function", v.function);
    key("type", v.type); key("component", v.component); key("boundaryMode", v.boundaryMode); key("writes", v.writes);
    key("count", v.count); key("contents", v.contents); key("source", v.source);
    key("reinterpreted", v.isReinterpreted, Key::Optional);
}
void members(Is<Trace> auto& v, auto key) {
    key("captured", v.captured); key("folder", v.folder); key("libraries", v.libraries, Key::Optional);
    key("calls", v.calls); key("allocations", v.allocations); key("copies", v.copies); key("launches", v.launches);
    key("textures", v.textures); key("sites", v.sites); key("findings", v.findings);
}
// clang-format on

template <class Enum> std::string spelled(Enum value) {
    if constexpr (Is<Enum, MemoryKind> || Is<Enum, Severity>) return lowerCase(magic_enum::enum_name(value));
    else return std::string(keyOf(value));
}

template <class Value>
concept Optional = requires(Value value) { value.has_value(); };
template <class Value>
concept Plain = std::is_arithmetic_v<Value> || Is<Value, std::string>;

template <class Value> Json toJson(const Value& value) {
    Json json;
    if constexpr (Plain<Value>) {
        json = value;
    } else if constexpr (Is<Value, Real>) {
        // As text, since JSON has no number for infinity.
        json = fmt::format("{}", value.value);
    } else if constexpr (Is<Value, CodeAddress>) {
        json = value.module == 0 ? Json(value.offset) : Json::array({value.module, value.offset});
    } else if constexpr (std::is_enum_v<Value>) {
        json = spelled(value);
    } else if constexpr (Optional<Value>) {
        if (value) json = toJson(*value);
    } else if constexpr (std::ranges::range<Value>) {
        json = Json::array();
        for (const auto& item : value) json.push_back(toJson(item));
    } else {
        members(value, [&](const char* key, const auto& member, Key /*need*/ = {}) { json[key] = toJson(member); });
    }
    return json;
}

template <class Value> void fromJson(const Json& json, std::string_view key, Value& value) {
    const auto require = [&](bool holds, std::string_view wanted) {
        if (!holds) refuse("\"{}\" must be {}", key, wanted);
    };
    if constexpr (Is<Value, bool> || Is<Value, std::string>) {
        require(Is<Value, bool> ? json.is_boolean() : json.is_string(), Is<Value, bool> ? "true or false" : "text");
        json.get_to(value);
    } else if constexpr (std::is_integral_v<Value>) {
        require(json.is_number_unsigned() ? std::in_range<Value>(json.get<std::uint64_t>())
                                          : json.is_number_integer() && std::in_range<Value>(json.get<std::int64_t>()),
                "a whole number in its range");
        json.get_to(value);
    } else if constexpr (Is<Value, Real>) {
        const std::optional<double> number = json.is_string() ? parseNumber(json.get<std::string>()) : std::nullopt;
        require(number.has_value(), "a number, written as text");
        value = static_cast<float>(*number);
    } else if constexpr (Is<Value, CodeAddress>) {
        const bool hasModule = json.is_array() && json.size() == 2;
        if (hasModule) fromJson(json[0], key, value.module);
        fromJson(hasModule ? json[1] : json, key, value.offset);
    } else if constexpr (std::is_enum_v<Value>) {
        constexpr auto all = magic_enum::enum_values<Value>();
        const auto found = std::ranges::find_if(all, [&](Value candidate) { return json == spelled(candidate); });
        require(found != all.end(), "one of its known names");
        value = *found;
    } else if constexpr (Optional<Value>) {
        if (!json.is_null()) fromJson(json, key, value.emplace());
    } else if constexpr (std::ranges::range<Value>) {
        if constexpr (requires { value.resize(0); }) value.resize(json.size());
        require(json.is_array() && json.size() == value.size(), "a list of the right length");
        for (std::size_t i = 0; i < value.size(); ++i) fromJson(json[i], key, value[i]);
    } else {
        require(json.is_object(), "an object");
        members(value, [&](const char* name, auto& member, Key need = {}) {
            if (json.contains(name)) fromJson(json[name], name, member);
            else if (need == Key::Required) refuse("\"{}\" is missing from \"{}\"", name, key);
        });
    }
}

/// Not atomically, since waiting for the disk would take longer than a small program's run.
inline void writeJson(const Json& json, const std::filesystem::path& file) {
    if (!(std::ofstream(file) << json.dump(-1, ' ', false, Json::error_handler_t::replace) << std::flush))
        refuse("cannot write {}", file.string());
}

} // namespace texelscope::trace_json
