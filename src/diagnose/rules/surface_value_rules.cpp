#include "base/text.hpp"
#include "diagnose/rules/rules.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/fields/fields.hpp"
#include "scenario/surface/write_pass.hpp"

#include "diagnose/wording.hpp"
#include <algorithm>
#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

/// Bytes from one value to the next under the new type: a texel, or several.
std::size_t retypedStep(const Scenario& scenario, FetchType now) {
    return std::max(sizeOf(now), texelOf(scenario).bytes());
}

/// The x of the same element after the type has changed.
double retypedX(const Scenario& scenario, FetchType old, FetchType now, double x) {
    // A value narrower than a texel was a part of one, and stays where it was.
    if (sizeOf(old) < texelOf(scenario).bytes()) return x;
    return std::floor(x / static_cast<double>(sizeOf(old))) * static_cast<double>(retypedStep(scenario, now));
}

/// The number to store, in a component of `typeHolding(texel)`, for a value that the kernel has as a number.
double convertedForTexel(ScalarType texel, double value, bool fraction) {
    if (texel == ScalarType::Float16) return floatToHalf(static_cast<float>(value));
    if (texel == ScalarType::Float32) return value;
    if (std::isnan(value)) return 0;
    return std::clamp(std::round(fraction ? value * highestOf(texel) : value), lowestOf(texel), highestOf(texel)) + 0.0;
}

/// Whether floats are on the scale of 0 to 1. Computed colours overshoot it a little, but are then seldom all whole.
bool looksLikeFractions(const std::vector<double>& values) {
    constexpr double largestOvershoot = 16;
    double largest = 0;
    bool whole = true;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        largest = std::max(largest, std::abs(value));
        whole = whole && value == std::floor(value);
    }
    return largest <= 1 || (!whole && largest < largestOvershoot);
}

/// Puts a new last sentence in place of the one that says what to do.
void replaceAdvice(std::string& message, std::string_view advice) {
    message.resize(message.rfind(". "));
    message += fmt::format(". {}", advice);
}

/// A type of the wrong size may be why the accesses fault. It is then the one finding, with their verdict.
void addTypeFinding(Finding finding, std::string_view advice, const SurfaceAccesses& before,
                    const SurfaceAccesses& after, const SurfaceShape& shape, Findings& findings) {
    const auto fault = std::ranges::find_if(findings, [&](const Finding& other) {
        return (other.id == FindingId::SurfaceTrap || other.id == FindingId::SurfaceMisaligned ||
                other.id == FindingId::SurfaceXInElements) &&
               (sectionOf(other.field) == Section::Surface) == (finding.field == FieldId::SurfaceType);
    });
    const std::string whatAndWhy = finding.message;
    finding.message += fmt::format(". {}", advice);
    if (fault == findings.end() || sizeOf(before.type) == sizeOf(after.type)) {
        findings.push_back(std::move(finding));
        return;
    }
    if (faultAmong(after, shape) != SurfaceFault::None) {
        replaceAdvice(fault->message, "Fix the type first, since the right x depends on its size");
        fault->fixes.clear();
        findings.push_back(std::move(finding));
        return;
    }
    finding.severity = Severity::Error;
    finding.verdict = fault->verdict;
    const std::string effect = fault->id == FindingId::SurfaceTrap
                                   ? fmt::format("{} lies outside the array, which stops the kernel in trap mode",
                                                 before.describe(outsideAmong(before, shape).first))
                                   : fmt::format("{} is misaligned, which is undefined and may stop the kernel",
                                                 before.describe(misalignedAmong(before).first));
    finding.message =
        fmt::format("{}. Also, {} takes {} where {} takes {}, so {}. {}", whatAndWhy, keyOf(before.type),
                    bytesText(sizeOf(before.type)), keyOf(after.type), sizeOf(after.type), effect, advice);
    *fault = std::move(finding);
}

std::string newStep(FetchType old, FetchType now) {
    if (sizeOf(old) == sizeOf(now)) return "";
    return fmt::format("One {} takes {}, so work x out from that.", keyOf(now), bytesText(sizeOf(now)));
}

std::string storedNumber(ScalarType type, const std::byte* values, std::size_t index) {
    return number(loadScalar(type, values, index));
}

std::string afterConverting(ScalarType texel, FetchType old, FetchType now) {
    std::string how;
    if (texel == ScalarType::Float16) how = "Pass each half's bits, which __half_as_ushort gives.";
    else if (texel != ScalarType::Float32 && kindOf(old) == ChannelKind::Float)
        how = fmt::format("Round each value, and keep it within {:.0f} to {:.0f}.", lowestOf(texel), highestOf(texel));
    return joinSentences(how, newStep(old, now));
}

std::string afterReadingAs(ScalarType texel, FetchType old, FetchType now) {
    std::string how;
    if (texel == ScalarType::Float16) how = "Turn each value into a float with __half2float(__ushort_as_half(value)).";
    else if (info(texel).normalizable)
        how = fmt::format("The values are then integers; divide by {:.0f}.0f if you want fractions.", highestOf(texel));
    return joinSentences(how, newStep(old, now));
}

Fix convertWrites(const Scenario& scenario) {
    const ScalarType texel = texelOf(scenario).type;
    const FetchType old = writtenType(scenario);
    const FetchType now = typeHolding(texel, componentsOf(old));
    Scenario next = scenario;
    Surface& surface = next.surface;
    surface.type = now;
    std::vector<double> values = surface.values.copy();
    const bool readAsFractions = resultKind(scenario) == ChannelKind::Float;
    const bool fractions =
        kindOf(old) == ChannelKind::Float && info(texel).normalizable && readAsFractions && looksLikeFractions(values);
    const bool overshoots = std::ranges::any_of(values, [](double value) { return std::abs(value) > 1; });
    for (double& value : values) value = convertedForTexel(texel, value, fractions);
    surface.values = Shared<double>(std::move(values));

    const auto moved = [&](double x) { return static_cast<std::int32_t>(retypedX(scenario, old, now, x)); };
    // Only an x that was counted in the old type follows its size. Any other was worked out for the texels.
    const auto width = static_cast<int>(sizeOf(old));
    const bool countsOldType = misalignedAmong(surfaceWritesOf(scenario)).count == 0;
    if (countsOldType) {
        std::vector<SurfacePlace> places = surface.points.copy();
        for (SurfacePlace& place : places) place[0] = moved(place[0]);
        surface.points = Shared<SurfacePlace>(std::move(places));
        surface.xOffset = moved(surface.xOffset);
    }
    if (surface.points.empty() && writeStep(scenario) % width == 0) surface.xStep = moved(writeStep(scenario));
    if (surface.xStep == static_cast<int>(sizeOf(now))) surface.xStep.reset();
    std::string how = texel == ScalarType::Float16 ? "Convert with __float2half" : "Convert the values";
    if (fractions) how = fmt::format("{} by {}", overshoots ? "Clamp, multiply" : "Multiply", highestOf(texel));
    return {fmt::format("{} and write {}", how, keyOf(now)), std::move(next), afterConverting(texel, old, now)};
}

/// Whether integers were meant as numbers. Otherwise they may be bits that the kernel packed on purpose.
bool integersAreUnpacked(const Scenario& scenario, ScalarType scalar, const Buffer& values) {
    constexpr double smallestNormalFloatBits = 1 << 23;
    constexpr double smallestNormalHalfBits = 1 << 10;
    const TexelFormat texel = texelOf(scenario);
    double largest = 0;
    for (std::size_t i = 0; i < values.size() / bytesOf(scalar); ++i)
        largest = std::max(largest, std::abs(loadScalar(scalar, values.data(), i)));
    if (texel.type == ScalarType::Float32)
        return bytesOf(scalar) == bytesOf(texel.type) && largest < smallestNormalFloatBits;
    if (texel.type == ScalarType::Float16)
        return bytesOf(scalar) >= bytesOf(texel.type) && largest < smallestNormalHalfBits;
    return bytesOf(scalar) > texel.bytes() && largest <= highestOf(texel.type);
}

void checkWrittenType(const Scenario& scenario, Findings& findings) {
    const ScalarType texel = texelOf(scenario).type;
    const FetchType type = writtenType(scenario);
    const ScalarType scalar = scalarOf(type);
    if (scalar == texel) return;
    const Buffer values = writtenValues(scenario);
    // Zeros are the same in every format.
    const auto nonZero = std::ranges::find_if(values.view(), [](std::byte byte) { return byte != std::byte{0}; });
    if (nonZero == values.view().end()) return;
    if (scalar != ScalarType::Float32 && !integersAreUnpacked(scenario, scalar, values)) return;

    const std::byte* example =
        &values[static_cast<std::size_t>(nonZero - values.view().begin()) / bytesOf(scalar) * bytesOf(scalar)];
    std::vector<std::string> becomes;
    becomes.reserve(bytesOf(scalar) / bytesOf(texel));
    for (std::size_t i = 0; i < bytesOf(scalar) / bytesOf(texel); ++i)
        becomes.push_back(storedNumber(texel, example, i));
    const Fix fix = convertWrites(scenario);
    addTypeFinding({FindingId::SurfaceValueUnconverted,
                    Severity::Error,
                    Verdict::Silent,
                    FieldId::SurfaceType,
                    fmt::format("the kernel writes {} values, but the array holds {}. A surface stores the bytes as "
                                "they are and converts nothing, so writing {} stores {}",
                                keyOf(type), describe(texelOf(scenario)), storedNumber(scalar, example, 0),
                                fmt::join(becomes, ", ")),
                    {fix}},
                   fmt::format("Convert the values in the kernel, and write {}", keyOf(writtenType(fix.result))),
                   surfaceWritesOf(scenario), surfaceWritesOf(fix.result), surfaceShape(scenario), findings);
}

/// Integers of any width may be a deliberate way to move bytes, so only a float on the wrong side is a mistake.
void checkSurfaceReadType(const Scenario& scenario, Findings& findings) {
    const ScalarType texel = texelOf(scenario).type;
    const FetchType old = scenario.fetch.type;
    const bool asFloats = kindOf(old) == ChannelKind::Float;
    if (asFloats == (texel == ScalarType::Float32) || isNarrow(old)) return;
    const FetchType now = typeHolding(texel, componentsOf(old));
    Scenario next = scenario;
    const SurfaceAccesses reads = surfaceReads(scenario.fetch, Coordinates(scenario));
    const Grid& grid = scenario.fetch.grid;
    if (!scenario.fetch.points.empty() || grid.from || grid.to) {
        const auto width = static_cast<double>(sizeOf(old));
        const bool countsOldType = misalignedAmong(reads).count == 0;
        next = withArgumentMapped(next, 0, countsOldType ? retypedX(scenario, old, now, width) / width : 1, 0);
    }
    next.fetch.type = now;
    addTypeFinding({FindingId::FetchTypeMismatch,
                    asFloats ? Severity::Error : Severity::Warning,
                    Verdict::Silent,
                    FieldId::FetchType,
                    fmt::format("the array holds {} values, but the kernel reads them as {}. A surface returns the "
                                "bytes as they are and converts nothing, so the same bits are taken for other numbers",
                                keyOf(texel), keyOf(old)),
                    {{fmt::format("Read as {}", keyOf(now)), next, afterReadingAs(texel, old, now)}},
                    everySample},
                   fmt::format("Read {}, and convert it in the kernel", keyOf(now)), reads,
                   surfaceReads(next.fetch, Coordinates(next)), surfaceShape(scenario), findings);
}

} // namespace

void checkSurfaceValues(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    if (!canHaveSurface(scenario) || !info(texelOf(scenario).type).inTextures || evidence.sampler() == nullptr) return;
    if (writesSurface(scenario)) checkWrittenType(scenario, findings);
    if (readsSurface(scenario) && evidence.knowsFunction()) checkSurfaceReadType(scenario, findings);
}

} // namespace texelscope
