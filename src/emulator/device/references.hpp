#pragma once

#include "emulator/device/textures.hpp"

namespace texelscope::emulator {

/// Texture and surface references. Each keeps one handle, whose object is replaced when it is bound.
class References {
public:
    explicit References(Device& device) : device_(device) {}

    void declare(textureReference& declared, cudaTextureReadMode readMode);
    void declare(surfaceReference& declared);

    // For the running call. They refuse what was not declared.
    /// An address that is not aligned is rounded down if the program asks by how much, in `skipped`.
    void bind(const textureReference& declared, cudaResourceDesc resource, std::size_t* skipped);
    void bind(const surfaceReference& declared, cudaArray_const_t array);
    void unbind(const textureReference& declared);

    /// A reference's settings take effect at a launch, whenever they were changed.
    void refresh();

private:
    struct Reference {
        const textureReference* declared = nullptr;
        cudaTextureReadMode readMode{};
        std::size_t observation = 0;

        [[nodiscard]] cudaTextureDesc settings() const;
    };

    std::size_t observeDeclaration(const Range& variable, bool isSurface);
    [[nodiscard]] const Reference& referenceFor(const textureReference& declared) const;
    void rebind(const Reference& reference, const cudaResourceDesc& resource);

    Device& device_;
    std::set<std::pair<std::uint64_t, CallStack>> boundSinceLaunch_; ///< handles, and where
    std::map<std::uint64_t, Reference> byHandle_;
};

} // namespace texelscope::emulator
