#pragma once

#include "scenario/data/shape.hpp"
#include "scenario/plan/device_profile.hpp"

namespace texelscope {

enum class CopyCall : std::uint8_t { Memcpy3D, Memcpy2DToArray, MemcpyToArray, Memcpy2D, Memcpy };

/// Such as "cudaMemcpy3D".
std::string_view nameOf(CopyCall call);
/// Whether it takes pitches. The others move one run of bytes.
inline bool copiesRows(CopyCall call) { return call != CopyCall::MemcpyToArray && call != CopyCall::Memcpy; }

/// One copy from the host, with the numbers that the call gets. An x or a width counts texels for cudaMemcpy3D, and
/// bytes for the others. Where a call has no position of its own, the position is added to its pointer.
struct Copy {
    CopyCall call = CopyCall::Memcpy3D;
    std::size_t level = 0;
    std::size_t hostOffset = 0;
    std::size_t srcPitch = 0;
    std::size_t srcRows = 0;
    Extent srcPos{};
    std::size_t dstPitch = 0; ///< of memory; an array's is its own affair
    Extent dstPos{};
    Extent extent{};
    bool operator==(const Copy&) const = default;
};

/// Where the rows of level 0 really lie in the host buffer.
struct HostRows {
    std::size_t first = 0; ///< in bytes, as is the pitch
    std::size_t pitch = 0;
    std::size_t rows = 0; ///< from one slice to the next
    std::size_t end = 0;  ///< where the next level starts
    bool operator==(const HostRows&) const = default;
};

HostRows hostRowsOf(const Scenario& scenario);

/// Whether `upload.method` is one for this kind of resource. If not, the usual call is made.
bool methodSuits(const Scenario& scenario);
CopyCall copyCallOf(const Scenario& scenario);

/// The pitch that the texture is given.
std::size_t texturePitch(const Scenario& scenario, const DeviceProfile& device);

/// The first copy, as the scenario's call would be made by someone who got every number right.
Copy rightCopy(const Scenario& scenario, const DeviceProfile& device);

/// The first copy, with the scenario's own numbers.
Copy statedCopy(const Scenario& scenario, const DeviceProfile& device);

/// The bytes that a copy reads: `slices` of `rows` of `rowBytes`. Sums too large to hold are `tooLarge`.
struct SourceBox {
    std::size_t first = 0;
    std::size_t pitch = 0;
    std::size_t slicePitch = 0;
    std::size_t rowBytes = 0;
    std::size_t rows = 0;
    std::size_t slices = 0;

    [[nodiscard]] bool empty() const { return rowBytes == 0 || rows == 0 || slices == 0; }
    [[nodiscard]] std::size_t end() const;
};

SourceBox sourceOf(const Copy& copy, const StorageFormat& storage);

/// Where a copy lands: a byte of a row, a row, and a slice.
Extent landingOf(const Copy& copy, const StorageFormat& storage);

} // namespace texelscope
