#pragma once

#include "emulator/device/pointers.hpp"

namespace texelscope::emulator {

/// A CUDA array, one level of a mipmapped one, or all its levels. The texels lie in a block with no padding.
struct Array {
    BlockPointer block;
    Range texels;
    TextureSetup setup; ///< its `texture` means nothing
    cudaChannelFormatDesc format{};
    unsigned flags = 0;
    StorageFormat storage;
};

class Arrays {
public:
    explicit Arrays(Device& device) : device_(device) {}

    /// Returns the handle. With `levels`, the array is a mipmapped one. It refuses what CUDA does.
    Address allocate(const cudaChannelFormatDesc& format, const Extent& size, unsigned flags,
                     std::optional<unsigned> levels);
    Address handleOfLevel(Address mipmap, unsigned number);
    void free(Address handle, ResourceType type);

    /// It has a problem unless the handle is that of a live array of this type.
    [[nodiscard]] Pointee identify(Address handle, ResourceType type) const;
    /// Refuses any other handle.
    [[nodiscard]] const Array& live(Address handle, ResourceType type, Operand operand) const;

private:
    Device& device_;
    std::map<Address, Array> byHandle_;
};

/// Refuses a descriptor that was never set, or whose kind is none of CUDA's.
ChannelFormat channelOf(Device& device, const cudaChannelFormatDesc& format);

/// The most that a texture over linear memory can have. It refuses a format that no such texture can.
std::size_t mostLinearTexels(const ChannelFormat& channel);

} // namespace texelscope::emulator
