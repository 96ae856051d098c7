#include "gpu/arguments.hpp"

namespace texelscope {

ArgumentLists wordsOf(Function function, const Coordinates& coordinates) {
    ArgumentLists words;
    for (const Argument& argument : argumentsOf(function)) {
        const std::vector<double>& values = coordinates.axis(words.size());
        std::ranges::transform(values, words.emplace_back(values.size()).begin(),
                               [&](double value) { return argumentWord(argument, value); });
    }
    return words;
}

ArgumentLists wordsOf(Function function, std::span<const Point> points) {
    const auto arguments = argumentsOf(function);
    ArgumentLists words(arguments.size());
    for (const Point& point : points) {
        for (std::size_t k = 0; k < arguments.size(); ++k) words[k].push_back(argumentWord(arguments[k], point[k]));
    }
    return words;
}

DeviceArguments uploadArguments(const ArgumentLists& words, void* memory) {
    DeviceArguments tables{};
    std::vector<std::uint32_t> joined;
    for (const std::vector<std::uint32_t>& table : words) {
        tables.values[tables.used] = static_cast<const float*>(memory) + joined.size();
        tables.counts[tables.used++] = static_cast<unsigned>(table.size());
        joined.insert(joined.end(), table.begin(), table.end());
    }
    require(cudaMemcpy(memory, joined.data(), joined.size() * 4, cudaMemcpyHostToDevice), "uploading the coordinates");
    return tables;
}

UploadedCoordinates::UploadedCoordinates(ArgumentLists values) : words_(std::move(values)) {
    std::size_t count = 0;
    for (const std::vector<std::uint32_t>& table : words_) count += table.size();
    memory_ = allocateZeroed(4 * count);
    tables_ = uploadArguments(words_, memory_.get());
}

DeviceArguments UploadedCoordinates::tablesFor(const Coordinates& coordinates) const {
    DeviceArguments tables = tables_;
    tables.layout = std::bit_cast<kernels::ArgumentLayout>(coordinates.layout());
    return tables;
}

} // namespace texelscope
