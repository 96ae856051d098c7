#pragma once

#include "base/error.hpp"
#include "base/files.hpp"
#include "formats/data/textures/texture_shape.hpp"
#include "scenario/data/shape.hpp"

namespace texelscope {

/// The file's values are of a type that no texture has; stating `offered` as the type converts them.
class ConversionNeeded : public UserError {
public:
    ConversionNeeded(const std::string& message, ScalarType type) : UserError(message), offered(type) {}
    ScalarType offered;
};

/// Raw binary, which says nothing about itself, came without a type and a size.
class LayoutNeeded : public UserError {
public:
    using UserError::UserError;
};

/// Loads files of equal size and format, stacked as slices. What `request` leaves out is the file's own.
/// Values are not rescaled or gamma-corrected. The result keeps `request` as `stated`, and `options` as `readOptions`.
Data loadDataFiles(std::span<const std::filesystem::path> paths, const DataLayout& request = {},
                   Progress* progress = nullptr, const ReadOptions& options = {});

struct LoadedData {
    Data data;
    std::optional<TextureShape> shape; ///< of DDS and KTX files
};

/// The same, with what the file says of its resource. Raw bytes are taken as blocks of `rawBlocks`.
LoadedData loadDataAndShape(std::span<const std::filesystem::path> paths, const DataLayout& request, Progress* progress,
                            const ReadOptions& options, Compression rawBlocks = Compression::None);

} // namespace texelscope
