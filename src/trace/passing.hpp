#pragma once

// How a value passes between a run and the process that started it, in files that do not last. A struct must be a plain
// aggregate: these go through its members in order, and need no list of them.

#include "trace/trace_json.hpp"

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>

namespace texelscope::passing {

using trace_json::Is;
using trace_json::Json;

template <class Value>
concept Leaf = trace_json::Plain<Value> || Is<Value, TextureSetup> || Is<Value, Place> || Is<Value, CodeAddress>;
template <class Value>
concept Variant = requires(Value value) { value.valueless_by_exception(); };
/// Too large for JSON, which says only where it lies in a second file.
template <class Value>
concept Bulk = requires(Value value) { value.view(); };

inline std::filesystem::path bulkFileFor(std::filesystem::path file) { return file += ".bin"; }

class Writer {
public:
    explicit Writer(std::filesystem::path bulkFile) : path_(std::move(bulkFile)) {}

    template <class Value> Json packed(const Value& value) {
        Json parts = Json::array();
        const auto add = [&](const auto& part) { parts.push_back(packed(part)); };
        if constexpr (Leaf<Value>) {
            parts = trace_json::toJson(value);
        } else if constexpr (std::is_enum_v<Value>) {
            parts = static_cast<int>(value);
        } else if constexpr (Bulk<Value>) {
            if (!value.empty()) parts = {write(std::as_bytes(value.view())), value.size()};
        } else if constexpr (Variant<Value>) {
            add(value.index());
            std::visit(add, value);
        } else if constexpr (trace_json::Optional<Value>) {
            if (value) add(*value);
        } else if constexpr (std::ranges::range<Value>) {
            std::ranges::for_each(value, add);
        } else {
            boost::pfr::for_each_field(value, add);
        }
        return parts;
    }

private:
    std::streamoff write(std::span<const std::byte> bytes) {
        if (!bulk_.is_open()) bulk_.open(path_, std::ios::binary);
        const auto [entry, isNew] = written_.try_emplace({bytes.data(), bytes.size()}, bulk_.tellp());
        if (isNew && !bulk_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush())
            refuse("cannot write {}: {}", path_.string(), std::generic_category().message(errno));
        return entry->second;
    }

    std::filesystem::path path_;
    std::ofstream bulk_;
    std::map<std::pair<const void*, std::size_t>, std::streamoff> written_;
};

class Reader {
public:
    explicit Reader(std::filesystem::path bulkFile) : path_(std::move(bulkFile)) {}

    template <class Value> void unpack(const Json& parts, Value& value) {
        std::size_t next = 0;
        const auto take = [&](auto& part) { unpack(parts.at(next++), part); };
        if constexpr (std::is_floating_point_v<Value>) {
            value = parts.is_null() ? std::numeric_limits<Value>::quiet_NaN() : parts.get<Value>();
        } else if constexpr (Leaf<Value>) {
            trace_json::fromJson(parts, "a run's record", value);
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(parts.get<int>());
        } else if constexpr (Bulk<Value>) {
            if (!parts.empty()) read(parts.at(0).get<std::size_t>(), parts.at(1).get<std::size_t>(), value);
        } else if constexpr (Variant<Value>) {
            std::size_t index = 0;
            take(index);
            if (index >= std::variant_size_v<Value>) refuse("a run's record is damaged");
            boost::mp11::mp_with_index<std::variant_size_v<Value>>(
                index, [&](auto known) { take(value.template emplace<decltype(known)::value>()); });
        } else if constexpr (trace_json::Optional<Value>) {
            if (!parts.empty()) take(value.emplace());
        } else if constexpr (std::ranges::range<Value>) {
            if constexpr (requires { value.resize(0); }) value.resize(parts.size());
            std::ranges::for_each(value, take);
        } else {
            boost::pfr::for_each_field(value, take);
        }
    }

private:
    template <class Item> void read(std::size_t first, std::size_t count, Shared<Item>& array) {
        if (!bulk_.is_open()) bulk_.open(path_, std::ios::binary);
        if constexpr (std::is_same_v<Item, std::byte>) {
            if (known_.contains(first)) {
                array = known_.at(first);
                return;
            }
        }
        if (count > std::filesystem::file_size(path_) / sizeof(Item)) refuse("{} is cut short", path_.string());
        const auto items = std::make_shared_for_overwrite<Item[]>(count); // NOLINT(*-avoid-c-arrays): not cleared first
        if (!bulk_.seekg(static_cast<std::streamoff>(first))
                 .read(reinterpret_cast<char*>(items.get()), static_cast<std::streamsize>(count * sizeof(Item))))
            refuse("{} is cut short", path_.string());
        array = {std::shared_ptr<const Item>(items, items.get()), count};
        if constexpr (std::is_same_v<Item, std::byte>) known_[first] = array;
    }

    std::filesystem::path path_;
    std::ifstream bulk_;
    std::map<std::size_t, Buffer> known_;
};

template <class Value> void save(const Value& value, const std::filesystem::path& file) {
    trace_json::writeJson(Writer(bulkFileFor(file)).packed(value), file);
}

/// Empty if the file is not there, or not whole.
template <class Value> std::optional<Value> load(const std::filesystem::path& file) {
    std::ifstream listing(file);
    const auto json = Json::parse(listing, nullptr, false);
    std::optional<Value> value;
    if (!json.is_discarded()) Reader(bulkFileFor(file)).unpack(json, value.emplace());
    return value;
}

} // namespace texelscope::passing
