#include "emulator/device/repeats.hpp"

#include "emulator/device/device.hpp"

#include <boost/container_hash/hash.hpp>

namespace texelscope::emulator {

namespace {

std::size_t hashOfBytes(std::span<const Range> ranges) {
    std::size_t hash = 0;
    for (const Range& range : ranges)
        boost::hash_combine(hash, std::hash<std::string_view>()({at<char>(range.first), range.bytes}));
    return hash;
}

} // namespace

std::list<Repeats::Known>::iterator Repeats::sameAs(const QueuedLaunch& queued) {
    return std::ranges::find_if(known_, [&](const Known& known) {
        return known.kernel == queued.kernel && known.shape == queued.shape() &&
               known.sharedBytes == queued.sharedBytes && std::ranges::equal(known.arguments, queued.arguments);
    });
}

std::optional<std::vector<Repeats::SeenTexture>> Repeats::texturesOf(const Work& work) {
    std::vector<SeenTexture> all;
    for (const std::uint64_t handle : work.handles) {
        const TextureObject* const texture = device_.textures.find(handle);
        // The work's uses leave out a texture that lies over a variable.
        if (texture == nullptr || texture->state != TextureObject::State::Live || !texture->block ||
            texture->block->isSharedInParts)
            return std::nullopt;
        all.push_back({texture->setup, texture->first, texture->traced});
    }
    return all;
}

std::vector<Range> Repeats::openToHost(const Work& work) const {
    std::vector<Range> ranges;
    for (const UsedBytes& use : work.uses) {
        for (const ByteSet::Piece& piece :
             use.isPlain ? std::span(use.bytes.pieces()) : std::span<const ByteSet::Piece>()) {
            if (mappedMemory.contains(piece.range.first)) ranges.push_back(piece.range);
            if (cudaMemory.contains(piece.range.first)) continue;
            for (const Variable* variable : device_.variables.in(piece.range)) {
                if (!variable->isHostCopy()) ranges.push_back(commonPart(variable->range, piece.range));
            }
        }
    }
    return ranges;
}

const Repeats::Outcome* Repeats::find(const QueuedLaunch& queued) {
    const auto known = sameAs(queued);
    if (known == known_.end() || texturesOf(known->outcome.work) != known->textures) return nullptr;
    const std::vector<Range> open = openToHost(known->outcome.work);
    const bool isUnchanged = open.empty() || (known->hash && *known->hash == hashOfBytes(open));
    return isUnchanged ? &known->outcome : nullptr;
}

void Repeats::add(const QueuedLaunch& queued, const ByteSet& changed, Outcome outcome) {
    // A loop that is timed has a few launches.
    constexpr std::size_t mostKnown = 16;
    constexpr std::size_t mostPieces = 1 << 14;
    const auto earlier = sameAs(queued);
    const bool hasComeBefore = earlier != known_.end();
    if (hasComeBefore) known_.erase(earlier);
    forget(changed);
    std::optional<std::vector<SeenTexture>> textures = texturesOf(outcome.work);
    const auto isScattered = [&](const UsedBytes& use) { return use.bytes.pieces().size() > mostPieces; };
    if (!textures || std::ranges::any_of(outcome.work.uses, isScattered)) return;
    const std::optional hash = hasComeBefore ? std::optional(hashOfBytes(openToHost(outcome.work))) : std::nullopt;
    known_.push_front({queued.kernel,
                       queued.shape(),
                       queued.sharedBytes,
                       {queued.arguments.begin(), queued.arguments.end()},
                       std::move(*textures),
                       hash,
                       std::move(outcome)});
    if (known_.size() > mostKnown) known_.pop_back();
}

void Repeats::forget(const ByteSet& changed) {
    const auto isChanged = [&](const UsedBytes& use) { return use.bytes.firstCommon(changed).has_value(); };
    std::erase_if(known_, [&](const Known& known) { return std::ranges::any_of(known.outcome.work.uses, isChanged); });
}

void Repeats::forget(const Range& changed) {
    if (known_.empty()) return;
    ByteSet bytes;
    bytes.add(changed);
    forget(bytes);
}

} // namespace texelscope::emulator
