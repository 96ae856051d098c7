#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

void texelscopeAddTextureReference(textureReference* declared, cudaTextureReadMode readMode) {
    const std::scoped_lock lock(device().lock);
    device().references.declare(*declared, readMode);
}

void texelscopeAddSurfaceReference(surfaceReference* declared) {
    const std::scoped_lock lock(device().lock);
    device().references.declare(*declared);
}

cudaError_t texelscopeBindTexture(const char* name, size_t* skipped, const textureReference* declared,
                                  const cudaResourceDesc* stated) {
    return call(name, "", Timing::Queued,
                [&] { device().references.bind(required(declared, Operand::TextureReference), *stated, skipped); });
}

cudaError_t cudaUnbindTexture(const textureReference* declared) {
    return call("cudaUnbindTexture", "", Timing::Queued,
                [&] { device().references.unbind(required(declared, Operand::TextureReference)); });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* declared, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
    return call("cudaBindSurfaceToArray", "", Timing::Queued,
                [&] { device().references.bind(required(declared, Operand::SurfaceReference), array); });
}
