#include "scenario/fields/field_rules.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fields/spelling.hpp"
#include "scenario/plan/plan.hpp"
#include "scenario/surface/surface_lists.hpp"
#include "scenario/surface/write_pass.hpp"

#include <fmt/ranges.h>

namespace texelscope::field_rules {
namespace {

std::string_view firstReason(std::initializer_list<std::string_view> reasons) {
    for (const std::string_view reason : reasons) {
        if (!reason.empty()) return reason;
    }
    return {};
}

template <class Range> FieldValue numbersIn(const Range& range) {
    return {std::vector<double>(range.begin(), range.end())};
}

std::size_t rowBytesOf(const Scenario& s) { return storageOf(s).rowBytes(atLeastOne(s.data.size)[0]); }

} // namespace

std::string_view needsPlainData(const Scenario& s) {
    return isCompressed(s.data) ? "Compressed blocks are listed as single bytes." : "";
}

std::string_view needsArray(const Scenario& s) { return isArray(s.resource) ? "" : "This is for arrays."; }

std::string_view needsMipmappedArray(const Scenario& s) {
    return s.resource.type == ResourceType::MipmappedArray ? "" : "Only a mipmapped array has levels.";
}

std::string_view needsPitchedMemory(const Scenario& s) {
    return s.resource.type == ResourceType::Pitch2D ? "" : "Only pitched memory has a pitch.";
}

std::string_view needsAddress(const Scenario& s) {
    return isArray(s.resource) ? "An array has no address to offset." : "";
}

std::string_view needsLinearMemory(const Scenario& s) {
    return s.resource.type == ResourceType::Linear ? "" : "Only linear memory has a size in bytes.";
}

std::string_view needsSuitableMethod(const Scenario& s) {
    if (methodSuits(s)) return "";
    return isArray(s.resource) ? "cudaMemcpy cannot fill an array, so cudaMemcpy3D does."
                               : "That method is for arrays, so the usual copy is made.";
}

std::string_view needsExtent(const Scenario& s) {
    return copyCallOf(s) == CopyCall::MemcpyToArray ? "The legacy copy takes only a byte count." : "";
}

std::string_view needsCopyOfRows(const Scenario& s) {
    return copiesRows(copyCallOf(s)) ? "" : "This copy takes only a byte count.";
}

std::string_view needsMemcpy3D(const Scenario& s) {
    return copyCallOf(s) == CopyCall::Memcpy3D ? "" : "Only cudaMemcpy3D takes this.";
}

std::string_view needsMemcpy2D(const Scenario& s) {
    return copyCallOf(s) == CopyCall::Memcpy2D ? "" : "Only cudaMemcpy2D into pitched memory takes this.";
}

std::string_view needsHostRows(const Scenario& s) {
    return s.resource.type == ResourceType::Linear ? "Linear memory has no rows." : "";
}

std::string_view needsRoomForRow(const Scenario& s) {
    const bool fits = !s.upload.hostPitch || *s.upload.hostPitch == hostRowsOf(s).pitch;
    return firstReason(
        {needsHostRows(s),
         fits ? ""
              : "It is less than one row takes, counted from the host image's edge, so that length is the pitch."});
}

std::string_view needsCopyPerSlice(const Scenario& s) {
    return firstReason({needsArray(s), s.upload.method == CopyMethod::PerSlice ? "" : "There is only one copy."});
}

std::string_view needsAddressing(const Scenario& s) {
    if (readsSurface(s)) return needsTextureRead(s);
    return s.resource.type == ResourceType::Linear ? "Linear memory is read by index, with no addressing or filtering."
                                                   : "";
}

std::string_view needsBorderMode(const Scenario& s) {
    return firstReason({needsAddressing(s), std::ranges::count(s.texture.addressMode, AddressMode::Border) > 0
                                                ? ""
                                                : "No axis has the border address mode."});
}

std::string_view needsBytes(const Scenario& s) {
    if (readsSurface(s)) return needsTextureRead(s);
    return texelOf(s).type == ScalarType::Uint8 ? "" : "Only 8-bit unsigned texels are converted.";
}

std::string_view needsCubemap(const Scenario& s) {
    return firstReason({needsAddressing(s), s.resource.cubemap ? "" : "This is no cubemap."});
}

std::string_view needsLevels(const Scenario& s) { return firstReason({needsAddressing(s), needsMipmappedArray(s)}); }

std::string_view needsLevelsOrGradients(const Scenario& s) {
    return info(s.fetch.function).takesGradients() ? "" : needsLevels(s);
}

std::string_view needsGather(const Scenario& s) {
    return info(s.fetch.function).gathers ? "" : "Only tex2Dgather takes a component.";
}

std::string_view needsTextureRead(const Scenario& s) {
    return readsSurface(s) ? "A surface is read with no texture object." : "";
}

std::string_view needsSurfaceRead(const Scenario& s) {
    return readsSurface(s) ? "" : "Only a surface function takes a boundary mode.";
}

std::string_view needsMatchingPoints(const Scenario& s) {
    if (s.fetch.points.empty()) return "A grid has a shape of its own.";
    return !s.fetch.shape || resultShape(s) == atLeastOne(*s.fetch.shape)
               ? ""
               : "Its sides do not multiply to the number of points, or give over 32,768 rows or slices.";
}

std::string_view needsMovableGrid(const Scenario& s) {
    if (!s.fetch.points.empty()) return "It moves a grid, not a list of points.";
    return movableArguments(s.fetch.function) == 0 ? "This function takes whole numbers only." : "";
}

std::string_view needsPlane(const Scenario& s) {
    return movableArguments(s.fetch.function) == 1 ? "A line cannot turn." : needsMovableGrid(s);
}

std::string_view needsSpace(const Scenario& s) {
    return movableArguments(s.fetch.function) == 2 ? "It needs a volume, layers or a cubemap." : needsPlane(s);
}

std::string_view needsWrites(const Scenario& s) { return writesSurface(s) ? "" : "Nothing is written."; }

std::string_view needsWriteGrid(const Scenario& s) {
    return firstReason({needsWrites(s), s.surface.points.empty() ? "" : "The writes go to the listed points."});
}

std::string_view needsWritePattern(const Scenario& s) {
    return firstReason({needsWrites(s), s.surface.values.empty() ? "" : "The listed values are written."});
}

std::string_view needsBuiltInKernel(const Scenario& s) {
    return s.kernel.source.empty() ? "" : "Your own kernel is in use.";
}

std::string_view needsTextureObjects(const Scenario& s) {
    return s.table.method == TableMethod::Objects ? "" : "This changes only the time of the texture objects.";
}

std::string_view needsRecords(const Scenario& s) {
    return s.pitched.element == Element::Record ? "" : "Only a record has a size of your choosing.";
}

FieldValue noneStated(const Scenario& /*s*/) { return {{0}}; }

FieldValue spacingOfFiles(const Scenario& s) { return numbersIn(s.data.spacingOfFiles); }

FieldValue matchingBits(const Scenario& s) { return numbersIn(writtenChannel(s).bits); }

FieldValue matchingKind(const Scenario& s) { return {{static_cast<double>(writtenChannel(s).kind)}}; }

FieldValue allocatedPitch(const Scenario& s) {
    return {{static_cast<double>(roundUp(rowBytesOf(s), DeviceProfile().allocationPitch))}};
}

FieldValue rightExtent(const Scenario& s) { return numbersIn(rightCopy(s, {}).extent); }

FieldValue rightSourcePitch(const Scenario& s) { return {{static_cast<double>(hostRowsOf(s).pitch)}}; }

FieldValue rightSourceRows(const Scenario& s) { return {{static_cast<double>(hostRowsOf(s).rows)}}; }

FieldValue rightSourcePosition(const Scenario& s) { return numbersIn(rightCopy(s, {}).srcPos); }

FieldValue rightMemoryPitch(const Scenario& s) { return {{static_cast<double>(texturePitch(s, {}))}}; }

FieldValue heldBytes(const Scenario& s) { return {{static_cast<double>(storageOf(s).bytes(heldSize(s)))}}; }

FieldValue matchingWriteType(const Scenario& s) { return {{static_cast<double>(writtenType(s))}}; }

FieldValue fillingWriteCount(const Scenario& s) {
    Extent count = writeCount(s);
    for (std::size_t& along : count) along = std::min(along, limits::surfaceWrites);
    return numbersIn(count);
}

FieldValue wholeValueStep(const Scenario& s) { return {{static_cast<double>(writeStep(s))}}; }

FieldValue gridStart(const Scenario& s) { return numbersIn(fullGrid(s).from); }

FieldValue gridEnd(const Scenario& s) { return numbersIn(fullGrid(s).to); }

FieldValue gridCount(const Scenario& s) {
    FieldValue count = numbersIn(fullGrid(s).count);
    // As in a file that gives a number for each argument and no more.
    std::ranges::fill(std::span(count.numbers).subspan(argumentsOf(s.fetch.function).size()), 0);
    return count;
}

FieldValue rowOfPoints(const Scenario& s) { return numbersIn(Extent{s.fetch.points.size(), 1, 1}); }

FieldValue usualBlock(const Scenario& s) { return numbersIn(launchFor(s.kernel, resultShape(s)).block); }

FieldValue coveringGrid(const Scenario& s) { return numbersIn(launchFor(s.kernel, resultShape(s)).grid); }

bool never(const Field& /*field*/, const Scenario& /*s*/) { return false; }

bool whileUsed(const Field& field, const Scenario& s) {
    // A flag that is set where it does not belong may be the fault, so it stays in reach.
    return field.unused(s).empty() || (field.compact && !field.same(s, Scenario()));
}

bool whileGenerated(const Field& /*field*/, const Scenario& s) {
    return s.data.files.empty() && (s.data.values.empty() || hasSource(s.data));
}

bool whileSliced(const Field& /*field*/, const Scenario& s) { return s.data.size[2] != 0; }

bool whileConverted(const Field& /*field*/, const Scenario& s) { return !s.data.convert.empty(); }

bool whileAssumed(const Field& /*field*/, const Scenario& s) {
    return s.fetch.functionAssumed || s.fetch.coordinatesAssumed;
}

bool whilePoints(const Field& /*field*/, const Scenario& s) { return !s.fetch.points.empty(); }

bool whileGrid(const Field& /*field*/, const Scenario& s) { return s.fetch.points.empty(); }

std::string countOfValues(const Scenario& s) { return counted(s.data.values.size() / bytesOf(s.data.type), "value"); }

std::string countOfFiles(const Scenario& s) { return counted(s.data.files.size(), "file"); }

std::string countOfConversions(const Scenario& s) { return counted(s.data.convert.size(), "conversion"); }

std::string firstPoints(const Scenario& s) {
    constexpr std::size_t mostShown = 3;
    const auto points = s.fetch.points.view();
    std::vector<std::string> first;
    for (const Point& point : points.first(std::min(points.size(), mostShown)))
        first.push_back(pointToml(s.fetch.function, point));
    return fmt::format("[{}{}]", fmt::join(first, ", "), points.size() > mostShown ? ", ..." : "");
}

std::string firstWritePlaces(const Scenario& s) { return surfaceListSummary(spelledPlaces(s.surface)); }

std::string firstWriteValues(const Scenario& s) { return surfaceListSummary(spelledValues(s.surface)); }

std::string writePlacesToml(const Scenario& s) { return surfaceListToml(spelledPlaces(s.surface)); }

std::string writeValuesToml(const Scenario& s) { return surfaceListToml(spelledValues(s.surface)); }

} // namespace texelscope::field_rules
