#include "trace/observation.hpp"

#include "trace/trace_json.hpp"

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>
#include <fstream>

namespace texelscope {

namespace {

using trace_json::Is;
using trace_json::Json;

constexpr std::string_view observationsFileName = "observations.json";

// A fact is a plain struct, so these go through its members in order and need no list of them.

template <class Value>
concept Leaf = trace_json::Plain<Value> || Is<Value, TextureSetup> || Is<Value, Place> || Is<Value, CodeAddress>;

template <class Value> void visitPlaces(Value& value, const std::function<void(Place&)>& visit) {
    const auto visitPart = [&](auto& part) { visitPlaces(part, visit); };
    if constexpr (Is<Value, Place>) {
        visit(value);
    } else if constexpr (Is<Value, Fact>) {
        std::visit(visitPart, value);
    } else if constexpr (trace_json::Optional<Value>) {
        if (value) visitPart(*value);
    } else if constexpr (std::is_class_v<Value> && !Leaf<Value> && !std::ranges::range<Value>) {
        boost::pfr::for_each_field(value, visitPart);
    }
}

template <class Value> Json packed(const Value& value) {
    Json parts = Json::array();
    const auto add = [&](const auto& part) { parts.push_back(packed(part)); };
    if constexpr (Leaf<Value>) {
        parts = trace_json::toJson(value);
    } else if constexpr (std::is_enum_v<Value>) {
        parts = static_cast<int>(value);
    } else if constexpr (Is<Value, Fact>) {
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

template <class Value> void unpack(const Json& parts, Value& value) {
    std::size_t next = 0;
    const auto take = [&](auto& part) { unpack(parts.at(next++), part); };
    if constexpr (Is<Value, double>) {
        parts.get_to(value);
    } else if constexpr (Leaf<Value>) {
        trace_json::fromJson(parts, observationsFileName, value);
    } else if constexpr (std::is_enum_v<Value>) {
        value = static_cast<Value>(parts.get<int>());
    } else if constexpr (Is<Value, Fact>) {
        std::size_t index = 0;
        take(index);
        if (index >= std::variant_size_v<Fact>) refuse("{} is damaged", observationsFileName);
        boost::mp11::mp_with_index<std::variant_size_v<Fact>>(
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

} // namespace

void forEachPlace(Observation& observation, const std::function<void(Place&)>& visit) {
    visitPlaces(observation, visit);
}

void saveObservations(std::span<const Observation> observations, const std::filesystem::path& folder) {
    trace_json::writeJson(packed(observations), folder / observationsFileName);
}

std::vector<Observation> loadObservations(const std::filesystem::path& folder) {
    std::vector<Observation> observations;
    if (std::ifstream file(folder / observationsFileName); file) unpack(Json::parse(file), observations);
    return observations;
}

} // namespace texelscope
