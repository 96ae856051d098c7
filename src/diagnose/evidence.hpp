#pragma once

#include "diagnose/finding.hpp"
#include "model/setup.hpp"
#include "model/unit/sampler.hpp"

namespace texelscope {

/// What the rules share. CUDA stops at the first fault; rules see past it by sampling a copy that would be accepted.
class Evidence {
public:
    Evidence(const Scenario& examined, const DeviceProfile& profile);

    const Scenario& scenario;
    const DeviceProfile& device;
    Plan plan;
    SetupPrediction setup;

    /// The scenario with a function that can read its resource. Rules on coordinates look at this one.
    Scenario readable;
    Coordinates coordinates;

    /// Null where no accepted copy exists, as for a size over the limit.
    [[nodiscard]] const Sampler* sampler() const { return sampler_ ? &*sampler_ : nullptr; }

    /// All the fetches of a list or a small grid, and a spread of a large one.
    [[nodiscard]] const std::vector<std::size_t>& picks() const { return picks_; }
    [[nodiscard]] const std::vector<Words>& results() const { return results_; }

    /// "these samples", or how many of them were tried.
    [[nodiscard]] std::string describePicks() const;

    /// How many picks would differ under `variant`, an edit of `readable` with as many samples.
    [[nodiscard]] std::size_t changedBy(const Scenario& variant, const AffectedArgument& among = {}) const;

    [[nodiscard]] bool knowsFunction() const {
        return !scenario.fetch.functionAssumed && scenario.kernel.source.empty();
    }
    /// The rules on coordinates judge each axis alone, which a transform mixes.
    [[nodiscard]] bool knowsCoordinates() const {
        return knowsFunction() && !scenario.fetch.coordinatesAssumed && !coordinates.isTransformed();
    }

    /// The automatic grid reaches past the edges on purpose, so its range is never a mistake.
    [[nodiscard]] bool userChoseRange() const;
    [[nodiscard]] FieldId coordinateField() const {
        return coordinates.isList() ? FieldId::FetchPoints : FieldId::FetchGridTo;
    }

private:
    std::optional<Sampler> sampler_;
    std::vector<std::size_t> picks_;
    std::vector<Words> results_;
};

/// The scenario as the texture unit would see it if CUDA did not reject it.
std::optional<Scenario> accepted(Scenario scenario, const DeviceProfile& device);

/// Doubles described as pairs of 32-bit integers, which is how they travel through a texture.
Scenario withDoublesAsInts(Scenario scenario);

bool everySample(std::size_t argument, double value);

} // namespace texelscope
