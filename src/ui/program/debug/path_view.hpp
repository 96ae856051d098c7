#pragma once

#include "ui/program/debug/thread_session.hpp"
#include "ui/program/texture_canvas.hpp"

namespace texelscope {

/// The thread's fetches as a path on their texture, and the current one explained.
class PathView {
public:
    explicit PathView(Activity& activity) : textures_(activity) {}

    /// Before the other two, for a thread that fetches.
    void update(const ProgramScene& scene, const ThreadSession& session);
    void drawPath(const ProgramScene& scene, const ThreadSession& session);
    void drawFetch(const ProgramScene& scene, const ThreadSession& session);

private:
    struct Key {
        std::shared_ptr<Debugger> debugger;
        std::uint32_t launch = 0;
        std::uint64_t handle = 0;
        Function function{};
        FetchType type{};
        int component = 0;
        BoundaryMode boundaryMode{};
        bool operator==(const Key&) const = default;
    };
    using TexturePtr = std::shared_ptr<const Evaluation>;

    /// Returns whether there is a texture to show.
    [[nodiscard]] bool drawUnlessReady() const;
    void drawTexelLinks(const ProgramScene& scene, const ThreadSession& session) const;

    Inquiry<Key, TexturePtr> textures_;
    const Inquiry<Key, TexturePtr>::Answer* answer_ = nullptr;
    std::pair<std::shared_ptr<const ThreadRun>, std::uint64_t> updatedFor_;
    PathFetch current_;
    SourceLine line_; ///< of the current fetch
    TexturePtr texture_;
    std::string failure_;
    TexelImage texels_;
    TextureCanvas canvas_;
    std::size_t component_ = 0;
};

} // namespace texelscope
