#include "ui/render/pictures.hpp"

namespace texelscope {

namespace {

bool isAffected(const Findings& findings, std::size_t argument, double value) {
    return std::ranges::any_of(findings, [&](const Finding& f) { return f.affects && f.affects(argument, value); });
}

Bytes affectedFlags(const Findings& findings, const Coordinates& coordinates) {
    Bytes flags;
    if (!coordinates.isList()) {
        for (std::size_t k = 0; k < 2; ++k) {
            for (const double value : coordinates.axis(k))
                flags.push_back(static_cast<std::byte>(isAffected(findings, k, value)));
        }
        return flags;
    }
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
        bool hit = false;
        const Point point = coordinates.at(i);
        for (std::size_t k = 0; k < maxArguments; ++k) hit = hit || isAffected(findings, k, point[k]);
        flags.push_back(static_cast<std::byte>(hit));
    }
    return flags;
}

} // namespace

bool isSliceAffected(const Findings& findings, const Point& corner) {
    for (std::size_t k = 2; k < corner.size(); ++k) {
        if (isAffected(findings, k, corner[k])) return true;
    }
    return false;
}

void SampleImage::show(EvaluationPtr evaluation) {
    // Until the new samples are in, the texture matches no evaluation.
    evaluation_.reset();
    rows_.clear();
    const Outcome& outcome = evaluation->outcome;
    if (outcome.words.empty()) image_.receive(*evaluation->gpu);
    else image_.upload(sampleFormat(outcome), std::as_bytes(outcome.words.view()));
    evaluation_ = std::move(evaluation);
}

Words SampleImage::sample(std::size_t index) const {
    const Outcome& outcome = evaluation_->outcome;
    if (!outcome.words.empty()) return outcome.sample(index);
    const std::size_t row = index >> image_.rowShift();
    if (!rows_.contains(row)) {
        if (rows_.size() > 256) rows_.clear();
        rows_[row] = image_.readRow(row);
    }
    Words words{};
    std::copy_n(&rows_[row][(index - (row << image_.rowShift())) * outcome.components], outcome.components,
                words.begin());
    return words;
}

void Pictures::show(const EvaluationPtr& evaluation) {
    samples_.show(evaluation);
    const auto& texels = evaluation->source;
    if (!texels) {
        sourceShown_ = {};
    } else if (texels->memory.data() != sourceShown_.data() || texels->format != sourceFormat_) {
        sourceShown_ = {};
        source_.upload(texels->format,
                       texels->memory.view().first(texels->statistics.samples * texels->format.bytes()));
        sourceShown_ = texels->memory;
        sourceFormat_ = texels->format;
    }
    beforeWrites_.reset();
    if (texels && !texels->beforeWrites.empty()) {
        beforeWrites_.emplace().upload(
            texels->format, texels->beforeWrites.view().first(texels->statistics.samples * texels->format.bytes()));
    }
    // A transformed grid's columns and rows are not those that a finding names.
    anyAffected_ =
        !evaluation->coordinates->isTransformed() &&
        std::ranges::any_of(evaluation->findings, [](const Finding& f) { return static_cast<bool>(f.affects); });
    if (anyAffected_)
        affected_.upload({ScalarType::Uint8, 1}, affectedFlags(evaluation->findings, *evaluation->coordinates));
}

} // namespace texelscope
