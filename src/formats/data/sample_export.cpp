#include "formats/data/sample_export.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "formats/data/encoders.hpp"
#include "scenario/data/data_source.hpp"

namespace texelscope {

std::string samplesAsCsv(Function function, const Coordinates& coordinates, const Outcome& outcome) {
    const auto arguments = argumentsOf(function);
    std::string text;
    for (const Argument& argument : arguments) text.append(argument.name).push_back(',');
    for (std::size_t c = 0; c < outcome.components; ++c)
        text.append(outcome.components == 1 ? "value" : std::string("value.") + "xyzw"[c]).push_back(',');
    text.back() = '\n';
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
        const Point point = coordinates.at(i);
        for (std::size_t k = 0; k < arguments.size(); ++k)
            text.append(formatScalar(arguments[k].isInteger() ? ScalarType::Int32 : ScalarType::Float32, point[k]))
                .push_back(',');
        for (std::size_t c = 0; c < outcome.components; ++c)
            text.append(formatWord(outcome.kind, outcome.words[i * outcome.components + c])).push_back(',');
        text.back() = '\n';
    }
    return text;
}

std::string samplesAsNpy(const Outcome& outcome) {
    std::vector shape{outcome.shape[2], outcome.shape[1], outcome.shape[0]};
    while (shape.size() > 1 && shape.front() == 1) shape.erase(shape.begin());
    if (outcome.components > 1) shape.push_back(outcome.components);
    return encodeNpy(scalarType(outcome.kind, 32).value_or(ScalarType::Uint32), shape,
                     std::as_bytes(outcome.words.view()));
}

void saveSamples(const Scenario& scenario, const Outcome& outcome, const std::filesystem::path& path) {
    refuseToReplace(path, filesRead(scenario));
    const bool npy = lowerCase(path.extension().string()) == ".npy";
    writeFileAtomically(path, npy ? samplesAsNpy(outcome)
                                  : samplesAsCsv(scenario.fetch.function, Coordinates(scenario), outcome));
}

} // namespace texelscope
