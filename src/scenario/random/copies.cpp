#include "scenario/random/copies.hpp"

#include "scenario/plan/copy.hpp"

namespace texelscope {

void chooseCopies(Scenario& scenario, Dice& dice) {
    Upload& upload = scenario.upload;
    const StorageFormat storage = storageOf(scenario);
    const std::size_t rowBytes = storage.rowBytes(heldSize(scenario)[0]);
    const auto small = [&] { return Extent{dice.below(3), dice.below(2), dice.below(2)}; };
    upload.method = dice.any<CopyMethod>();
    if (dice.oneIn(3)) upload.hostPitch = rowBytes + dice.below(40);
    if (dice.oneIn(4)) upload.hostOrigin = small();
    if (dice.oneIn(2)) scenario.resource.pitchInBytes = roundUp(rowBytes, 32) + 32 * dice.below(3) - 32;
    const Copy right = rightCopy(scenario, {});
    if (dice.oneIn(3))
        upload.extent = {dice.below(right.extent[0] + 2), dice.below(right.extent[1] + 2),
                         dice.below(right.extent[2] + 2)};
    if (dice.oneIn(6)) upload.dstStep = dice.below(3);
    if (dice.oneIn(5)) upload.srcPitch = dice.below(2 * right.srcPitch);
    if (dice.oneIn(6)) upload.srcRows = dice.below(right.srcRows + 3);
    if (dice.oneIn(6)) upload.srcPos = small();
    if (dice.oneIn(3)) upload.dstPitch = dice.oneIn(2) ? 32 * dice.below(8) : dice.below(2 * rowBytes);
    if (dice.oneIn(2)) scenario.resource.sizeInBytes = dice.below(2 * rowBytes);
    if (hasNoEnd(scenario)) scenario.resource.sizeInBytes.reset();
    // In memory, only a position inside the first row is sure to be inside the allocation.
    if (dice.oneIn(6)) upload.dstPos = isArray(scenario.resource) ? small() : Extent{dice.below(rowBytes), 0, 0};
}

} // namespace texelscope
