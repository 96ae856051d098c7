#include "scenario/random/channel_kinds.hpp"

#include "scenario/fetches/coordinates.hpp"
#include "scenario/random/copies.hpp"
#include "scenario/random/dice.hpp"
#include "scenario/random/random_scenario.hpp"

#include <utility>

namespace texelscope {
namespace {

/// Takes the shape, the descriptor and the points from another group, and gives them texels of another kind.
class KindGenerator : Dice {
public:
    explicit KindGenerator(std::uint64_t seed) : Dice(seed) {}

    Scenario make(bool blocks, std::size_t points) {
        const KindInfo& kind = chooseKind(blocks);
        const bool sound = !oneIn(8);
        const bool anyShape = !sound && oneIn(3);
        do {
            s_ = randomScenario(
                pick<std::string_view>({"point", "point", "linear-1d", "linear-2d", "linear-2d", "linear-3d", "wide",
                                        "srgb", "gather", "cubemap", "mipmap", "mipmap"}),
                nextSeed(), points);
        } while (!anyShape && !shapeSuits(kind));
        if (!blocks || kind.sRGB || oneIn(2)) s_.channel.kind = kind.id;
        if (oneIn(2)) s_.channel.bits = kind.bits;
        s_.texture.readMode = readModeOf(kind.id).value_or(ReadMode::ElementType);
        s_.texture.sRGB = s_.texture.sRGB || kind.sRGB;
        chooseData(kind);
        s_.fetch.type = oneIn(2) ? FetchType::Float4 : naturalFetchType(s_);
        if (!sound && !anyShape) spoil();
        if (blocks && oneIn(5)) chooseCopies(s_, *this);
        return s_;
    }

private:
    const KindInfo& chooseKind(bool blocks) {
        while (true) {
            const KindInfo& kind = info(any<ChannelKind>());
            if (kind.family != KindFamily::Plain && (kind.family == KindFamily::Blocks) == blocks) return kind;
        }
    }

    [[nodiscard]] bool shapeSuits(const KindInfo& kind) const {
        return (isArray(s_.resource) || !kind.needsArray()) &&
               (kind.family != KindFamily::Blocks || s_.data.size[1] != 0);
    }

    void chooseData(const KindInfo& kind) {
        TexelFormat listed{kind.family == KindFamily::TenBits ? ScalarType::Uint32 : ScalarType::Uint8, 1};
        if (const auto storage = storageFormat({kind.bits, kind.id}); storage && storage->isPlain())
            listed = storage->texel;
        Data& data = s_.data = {listed.type, static_cast<int>(listed.channels), s_.data.size, kind.compression};
        const StorageFormat storage = hostStorage(data);
        Bytes bytes(bytesOfLevels(storage, hostLevels(s_)));
        // Equal and extreme end points take paths of their own.
        const std::size_t rarity = pick<std::size_t>({2, 16, 256});
        for (std::byte& byte : bytes)
            byte = static_cast<std::byte>(oneIn(rarity) ? pick<std::size_t>({0, 0x7F, 0x80, 0x81, 0xFF}) : below(256));
        // BC7's mode is the lowest bit that is set, so half of all random blocks would have mode 0.
        for (std::size_t at = 0; kind.compression == Compression::Bc7 && at < bytes.size(); at += storage.blockBytes)
            bytes[at] = (bytes[at] | std::byte{1}) << below(9);
        data.values = Buffer(std::move(bytes));
    }

    void spoil() {
        switch (below(4)) {
        case 0: s_.channel.bits = pick<std::array<int, 4>>({{}, {8}, {8, 8, 8, 8}, {16, 16, 16}, {32, 32}}); break;
        case 1: s_.texture.readMode = any<ReadMode>(); break;
        case 2: s_.texture.sRGB = false; break;
        default: s_.resource.surfaceLoadStore = !s_.resource.textureGather && texelCount(s_.data.size) < 256;
        }
    }

    Scenario s_;
};

} // namespace

Scenario randomCompressedScenario(std::uint64_t seed, std::size_t points) {
    return KindGenerator(seed).make(true, points);
}

Scenario randomNormalizedScenario(std::uint64_t seed, std::size_t points) {
    return KindGenerator(seed).make(false, points);
}

} // namespace texelscope
