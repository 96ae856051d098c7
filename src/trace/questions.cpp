#include "trace/questions.hpp"

#include "trace/passing.hpp"

namespace texelscope {

namespace {

constexpr std::string_view pausedFileName = "paused.json";
constexpr std::string_view questionFileName = "question.json";
constexpr std::string_view answerFileName = "answer.json";

template <class Value> Value loadWhole(const std::filesystem::path& file) {
    std::optional<Value> value = passing::load<Value>(file);
    if (!value) refuse("cannot read {}", file.string());
    return std::move(*value);
}

std::uint64_t numberAmong(const Index3& sides, const Extent& index) {
    return (index[2] * sides[1] + index[1]) * sides[0] + index[0];
}

Extent indexIn(const Index3& sides, std::uint64_t number) {
    return {number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1]};
}

} // namespace

Extent positionOf(const TracedLaunch& launch, ThreadNumber thread) {
    const Extent block = indexIn(launch.grid, thread.block);
    Extent position = indexIn(launch.block, thread.thread);
    for (std::size_t axis = 0; axis < position.size(); ++axis) position[axis] += block[axis] * launch.block[axis];
    return position;
}

ThreadNumber threadNumberAt(const TracedLaunch& launch, const Extent& position) {
    Extent block{};
    Extent inBlock{};
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
        block[axis] = position[axis] / launch.block[axis];
        inBlock[axis] = position[axis] % launch.block[axis];
    }
    return {numberAmong(launch.grid, block), static_cast<std::uint32_t>(numberAmong(launch.block, inBlock))};
}

Extent threadSidesOf(const TracedLaunch& launch) {
    Extent sides{};
    for (std::size_t axis = 0; axis < sides.size(); ++axis)
        sides[axis] = std::size_t{launch.grid[axis]} * launch.block[axis];
    return sides;
}

void savePausedLaunch(const PausedLaunch& launch, const std::filesystem::path& folder) {
    passing::save(launch, folder / pausedFileName);
}

PausedLaunch loadPausedLaunch(const std::filesystem::path& folder) {
    return loadWhole<PausedLaunch>(folder / pausedFileName);
}

void saveQuestion(const Question& question, const std::filesystem::path& folder) {
    passing::save(question, folder / questionFileName);
}

Question loadQuestion(const std::filesystem::path& folder) { return loadWhole<Question>(folder / questionFileName); }

void saveAnswer(const Answer& answer, const std::filesystem::path& folder) {
    passing::save(answer, folder / answerFileName);
}

Answer loadAnswer(const std::filesystem::path& folder) {
    return passing::load<Answer>(folder / answerFileName)
        .value_or(Answer{Answer::Failure{"the replay ended with no answer. It may have run out of memory"}});
}

} // namespace texelscope
