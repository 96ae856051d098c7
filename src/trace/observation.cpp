#include "trace/observation.hpp"

#include "trace/passing.hpp"

namespace texelscope {

namespace {

using trace_json::Is;

constexpr std::string_view observationsFileName = "observations.json";

template <class Value> void visitPlaces(Value& value, const std::function<void(Place&)>& visit) {
    const auto visitPart = [&](auto& part) { visitPlaces(part, visit); };
    if constexpr (Is<Value, Place>) {
        visit(value);
    } else if constexpr (Is<Value, Fact>) {
        std::visit(visitPart, value);
    } else if constexpr (trace_json::Optional<Value>) {
        if (value) visitPart(*value);
    } else if constexpr (std::is_class_v<Value> && !passing::Leaf<Value> && !std::ranges::range<Value>) {
        boost::pfr::for_each_field(value, visitPart);
    }
}

} // namespace

void forEachPlace(Observation& observation, const std::function<void(Place&)>& visit) {
    visitPlaces(observation, visit);
}

void saveObservations(std::span<const Observation> observations, const std::filesystem::path& folder) {
    passing::save(observations, folder / observationsFileName);
}

std::vector<Observation> loadObservations(const std::filesystem::path& folder) {
    return passing::load<std::vector<Observation>>(folder / observationsFileName).value_or(std::vector<Observation>());
}

} // namespace texelscope
