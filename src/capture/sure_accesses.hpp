#pragma once

#include "capture/ptx.hpp"
#include "scenario/fetches/launch.hpp"

namespace texelscope {

/// A texture or surface instruction whose handle is one of the kernel's arguments.
struct HandleAccess {
    std::size_t parameter = 0;
    std::size_t offset = 0;                   ///< within a struct passed by value
    Function function = Function::Tex1Dfetch; ///< a surface write has the read that takes its arguments
    ChannelKind kind = ChannelKind::Float;
    int component = 0;
    std::size_t surfaceBytes = 0;
    bool writes = false;
    SourceLine line;
    bool operator==(const HandleAccess&) const = default;
};

/// The accesses that a launch makes whatever its memory holds. A few of its threads are followed through the PTX, with
/// the bytes of each argument, and all that hangs on a loaded value is stepped over.
std::vector<HandleAccess> sureAccesses(const PtxKernel& kernel, const Launch& launch, std::span<const Bytes> arguments);

} // namespace texelscope
