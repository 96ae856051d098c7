#include "base/limits.hpp"
#include "diagnose/rules/rules.hpp"
#include "scenario/data_source.hpp"
#include "scenario/host_data.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

constexpr std::string_view roundsValues = "This rounds each value to about 7 digits.";

bool isLoadable(const Evidence& evidence) { return evidence.plan.hostBytes <= limits::dataBytes / 8; }

/// Halves have no C++ type on every host, so programs keep their bits in 16-bit integers. Counts and measurements in
/// those types would be denormals, or often NaN.
bool holdsHalfBits(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    const ChannelFormat written = writtenChannel(scenario);
    const ScalarType type = scenario.data.type;
    if (written.kind != ChannelKind::Float || written.bits[0] != 16 || bytesOf(type) != 2 ||
        kindOf(type) == ChannelKind::Float || isCompressed(scenario.data) || !isLoadable(evidence))
        return false;
    constexpr double smallestUsual = 1.0 / 1024;
    constexpr std::size_t valuesPerNan = 100;
    const Buffer host = hostBytes(scenario);
    const std::size_t count = host.size() / 2;
    double largest = 0;
    std::size_t nans = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double half = loadScalar(ScalarType::Float16, host.data(), i);
        if (std::isnan(half)) ++nans;
        else largest = std::max(largest, std::abs(half));
    }
    return (largest == 0 || largest >= smallestUsual) && nans * valuesPerNan <= count;
}

Scenario withChannelOfData(Scenario scenario, bool halves = false) {
    const ChannelFormat matching = matchingChannel(scenario);
    scenario.channel.bits = matching.bits;
    scenario.channel.kind = halves ? ChannelKind::Float : matching.kind;
    return scenario;
}

/// Whether every host value is the same number in another type.
bool survivesAs(const Evidence& evidence, ScalarType type) {
    if (!isLoadable(evidence)) return false;
    const Buffer host = hostBytes(evidence.scenario);
    const ScalarType own = evidence.scenario.data.type;
    std::array<std::byte, 8> scratch{};
    for (std::size_t i = 0; i < host.size() / bytesOf(own); ++i) {
        const double value = loadScalar(own, host.data(), i);
        storeScalar(type, scratch.data(), 0, value);
        const double kept = loadScalar(type, scratch.data(), 0);
        if (kept != value && !(std::isnan(value) && std::isnan(kept))) return false;
    }
    return true;
}

Scenario withDataLayout(Scenario scenario, const DataLayout& layout) {
    scenario.data = withLayout(scenario.data, layout);
    return scenario;
}

Fix convertData(const Scenario& scenario, ScalarType type) {
    Scenario next = scenario;
    next.data = converted(scenario.data, {{.type = type}});
    return {fmt::format("Convert the host data to {}", keyOf(type)), withChannelOfData(next)};
}

bool describesHost(const Data& data, const StorageFormat& told) {
    if (isCompressed(data) || told.family == KindFamily::Blocks) return data.compression == told.compression;
    if (told.isPlain()) return dataFormat(data) == told.texel;
    return kindOf(data.type) != ChannelKind::Float && dataFormat(data) == TexelFormat{data.type, 1} &&
           bytesOf(data.type) == told.blockBytes;
}

/// A normalized kind asks for fractions, which the data's own sign and width can give too.
std::optional<Fix> fractionsOfDataSign(const Scenario& scenario) {
    if (info(writtenChannel(scenario).kind).family != KindFamily::Normalized || isCompressed(scenario.data) ||
        !info(scenario.data.type).normalizable || scenario.data.channels == 3)
        return std::nullopt;
    const auto told = storageFormat({info(writtenChannel(scenario).kind).bits, writtenChannel(scenario).kind});
    if (told && describesHost(scenario.data, *told)) return std::nullopt;
    Scenario next = withChannelOfData(scenario);
    next.texture.readMode = ReadMode::NormalizedFloat;
    return Fix{fmt::format("Describe the texels as {}, read as normalizedFloat", describe(dataFormat(scenario.data))),
               next};
}

std::vector<Fix> fixesForDoubles(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    std::vector<Fix> fixes;
    if (isLoadable(evidence)) {
        fixes.push_back(convertData(scenario, ScalarType::Float32));
        if (scenario.data.channels == 3)
            fixes[0] = {fixes[0].label + ", and pad it to four channels",
                        withChannelOfData(withDataLayout(fixes[0].result, {.channels = 4}))};
        if (!survivesAs(evidence, ScalarType::Float32)) fixes[0].tradeOff = roundsValues;
    }
    if (scenario.data.channels <= 2) {
        fixes.push_back({"Carry each double as int2", withDoublesAsInts(scenario),
                         "Rebuild each one in the kernel with __hiloint2double(v.y, v.x)."});
    }
    return fixes;
}

std::vector<Fix> channelFixes(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    std::vector<Fix> fixes;
    const KindInfo& kind = info(writtenChannel(scenario).kind);
    const auto ofKind = storageFormat({kind.bits, kind.id});
    if (auto same = fractionsOfDataSign(scenario)) fixes.push_back(std::move(*same));
    if (ofKind && !storageFormat(writtenChannel(scenario)) && describesHost(scenario.data, *ofKind)) {
        fixes.push_back(fixBy(fmt::format("Set the bits to ({})", fmt::join(kind.bits, ", ")), scenario,
                              [&](Scenario& s) { s.channel.bits = kind.bits; }));
    }
    if (scenario.data.type == ScalarType::Float64) {
        std::ranges::move(fixesForDoubles(evidence), std::back_inserter(fixes));
    } else if (scenario.data.channels == 3) {
        if (evidence.plan.hostBytes > limits::dataBytes / 2) return fixes;
        const Scenario padded = withDataLayout(scenario, {.channels = 4});
        fixes.push_back({"Pad the data to four channels", withChannelOfData(padded, holdsHalfBits(evidence)),
                         "Each texel then takes four values on the host too; the fourth is 0."});
    } else {
        const Scenario matched = withChannelOfData(scenario, holdsHalfBits(evidence));
        const ChannelFormat right = writtenChannel(matched);
        fixes.push_back(
            {fmt::format("Set the channel to ({}), {}", fmt::join(right.bits, ", "), keyOf(right.kind)), matched});
    }
    return fixes;
}

std::string whyInvalid(const Scenario& scenario, const ChannelFormat& channel) {
    if (const KindInfo& kind = info(channel.kind); kind.family != KindFamily::Plain) {
        return fmt::format("the kind {} takes the bits ({}) and no others{}", kind.key, fmt::join(kind.bits, ", "),
                           kind.family == KindFamily::Blocks ? ". They describe a decoded texel, not a block" : "");
    }
    const auto [x, y, z, w] = channel.bits;
    if (x == 64) return "no channel has 64 bits; a double travels as int2 and __hiloint2double rebuilds it";
    if (x != 0 && x != 8 && x != 16 && x != 32) {
        const auto bits = static_cast<std::size_t>(x);
        if (bits == scenario.data.size[0] || bits == texelCount(scenario.data.size)) {
            return fmt::format("{} is the number of texels, but this field wants the bits in one channel: 8, 16 or 32",
                               x);
        }
        if (bits == bytesOf(scenario.data.type))
            return fmt::format("{} is the size in bytes, but this field wants bits: {}", x, x * 8);
        return fmt::format("a channel has 8, 16 or 32 bits, not {}", x);
    }
    if (x == 0 || (y == 0 && z != 0) || (z == 0 && w != 0)) return "channels must be filled from x on, with no gap";
    if ((y != 0 && y != x) || (z != 0 && z != x) || (w != 0 && w != x))
        return "all channels must have the same number of bits";
    if (z != 0 && w == 0) return "a texel has one, two or four channels, never three";
    return channel.kind == ChannelKind::Float ? "there is no 8-bit float"
                                              : "the kind must be signed, unsigned or float";
}

std::string_view cureOfInvalid(const Scenario& scenario) {
    if (scenario.data.type == ScalarType::Float64) return "Carry the doubles that way, or convert them to floats";
    if (scenario.data.channels == 3) return "Pad each texel to four channels";
    return "Describe one texel of the data, as cudaCreateChannelDesc<T>() does";
}

/// Other ways of cutting the same bytes that programs use on purpose.
bool isDeliberateView(const Evidence& evidence, TexelFormat held, TexelFormat told) {
    const bool toldIntegers = kindOf(told.type) != ChannelKind::Float;
    if (held.type == ScalarType::Float64)
        return toldIntegers && bytesOf(told.type) == 4 &&
               (told.bytes() == held.bytes() || (evidence.plan.type == ResourceType::Linear && told.channels == 4));
    const bool sameTexels = held.channels == told.channels && held.bytes() == told.bytes();
    if (sameTexels && told.type == ScalarType::Float16 && holdsHalfBits(evidence)) return true;
    // The kernel then turns the bits back into a half itself.
    if (sameTexels && held.type == ScalarType::Float16 && toldIntegers)
        return evidence.knowsFunction() && kindOf(evidence.scenario.fetch.type) != ChannelKind::Float &&
               evidence.scenario.texture.readMode == ReadMode::ElementType;
    if (held.type == told.type)
        return evidence.plan.type == ResourceType::Linear && held.channels == 1 &&
               evidence.plan.hostBytes % told.bytes() == 0;
    if (!toldIntegers || kindOf(held.type) == ChannelKind::Float || held.bytes() != told.bytes()) return false;
    return held.channels != told.channels || survivesAs(evidence, told.type);
}

std::string overreadAside(const Evidence& evidence) {
    if (evidence.plan.readBytes <= evidence.plan.hostBytes) return {};
    return fmt::format(
        ". The copy also reads {} bytes from a buffer of {}; what lies behind it is undefined, and 0 here",
        evidence.plan.readBytes, evidence.plan.hostBytes);
}

/// For where the host, the descriptor or both have blocks or packed bits.
void checkPackedData(const Evidence& evidence, const StorageFormat& told, Findings& findings) {
    const Data& data = evidence.scenario.data;
    if (describesHost(data, told)) return;
    const auto named = [](const StorageFormat& storage) {
        return describe(storage) + (storage.isPlain() ? " texels" : "");
    };
    std::string_view why = "Nothing converts them, so the bytes are reinterpreted";
    if (told.family == KindFamily::Blocks) {
        why = isCompressed(data) ? "Blocks do not say what they are, so they are decoded by the wrong rules"
                                 : "CUDA compresses nothing, so the bytes are decoded as if they were blocks";
    }
    findings.push_back(
        {FindingId::DataTypeMismatch, Severity::Error, Verdict::Silent, FieldId::ChannelKind,
         fmt::format(
             "the host buffer holds {}, but the channel descriptor says {}. {}{}. Describe what the host really holds",
             named(hostStorage(data)), named(told), why, overreadAside(evidence)),
         channelFixes(evidence), everySample});
}

/// What the normalized and block-compressed kinds demand of the texture descriptor.
void checkDemandsOfKind(const Scenario& scenario, ChannelKind kind, Findings& findings) {
    const auto add = [&](FieldId field, std::string message, Fix fix) {
        findings.push_back({FindingId::ReadModeInvalid,
                            Severity::Error,
                            Verdict::Rejected,
                            field,
                            std::move(message),
                            {std::move(fix)}});
    };
    // Floats that are read as normalizedFloat have a rule of their own.
    if (const auto only = readModeOf(kind); only && kindRefusesReadMode(scenario) && !readModeIsInvalid(scenario)) {
        add(FieldId::TextureReadMode,
            *only == ReadMode::NormalizedFloat ? fmt::format("the kind {} always gives fractions, and CUDA takes it "
                                                             "only with the read mode normalizedFloat. Set that mode",
                                                             keyOf(kind))
                                               : fmt::format("the kind {} gives fractions by itself, and CUDA takes it "
                                                             "only with the read mode elementType. Set that mode",
                                                             keyOf(kind)),
            fixBy(fmt::format("Read as {}", keyOf(*only)), scenario, [&](Scenario& s) { s.texture.readMode = *only; }));
    }
    if (kindNeedsSrgb(scenario)) {
        add(FieldId::TextureSrgb,
            fmt::format("the kind {} says that the colours are sRGB, and CUDA takes it only if the texture's sRGB flag "
                        "agrees. Set the flag",
                        keyOf(kind)),
            fixBy("Set sRGB", scenario, [](Scenario& s) { s.texture.sRGB = true; }));
    }
}

void checkDataType(const Evidence& evidence, TexelFormat told, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    const TexelFormat held = dataFormat(scenario.data);
    if (held == told || isDeliberateView(evidence, held, told)) return;
    std::string message = fmt::format("the host buffer holds {} texels, but the channel descriptor says {}. Nothing "
                                      "converts them, so the bytes are reinterpreted",
                                      describe(held), describe(told));
    if (const Sampler* sampler = evidence.sampler()) {
        const Buffer host = hostBytes(scenario);
        const std::size_t count = std::min<std::size_t>(
            {64, host.size() / bytesOf(held.type), sampler->memory().size() / bytesOf(told.type)});
        for (std::size_t i = 0; i < count; ++i) {
            const std::string meant = formatScalar(held.type, loadScalar(held.type, host.data(), i));
            const std::string read = formatScalar(told.type, loadScalar(told.type, sampler->memory().data(), i));
            if (meant == read) continue;
            message += fmt::format(": value {}, which is {}, reads as {}", i, meant, read);
            break;
        }
    }
    message += overreadAside(evidence) + ". Describe what the host really holds, or convert the data first";
    std::vector<Fix> fixes = channelFixes(evidence);
    if (held.type != ScalarType::Float64 && held.channels == told.channels && survivesAs(evidence, told.type))
        fixes.push_back(convertData(scenario, told.type));
    const bool kindAlone = bytesOf(held.type) == bytesOf(told.type) && held.channels == told.channels;
    findings.push_back({FindingId::DataTypeMismatch, Severity::Error, Verdict::Silent,
                        kindAlone ? FieldId::ChannelKind : FieldId::ChannelBits, message, fixes, everySample});
}

} // namespace

std::optional<Fix> convertToFloats(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    if (isCompressed(scenario.data) || !evidence.plan.storage.isPlain() || !isLoadable(evidence)) return std::nullopt;
    const ScalarType type = scenario.data.type;
    const bool alreadyFloats = type == ScalarType::Float16 || type == ScalarType::Float32;
    // Pitches and sizes in bytes were worked out for the old type.
    const bool statesBytes =
        scenario.resource.pitchInBytes || scenario.resource.sizeInBytes || scenario.upload != Upload();
    if (!alreadyFloats && statesBytes && bytesOf(type) != sizeof(float)) return std::nullopt;
    Fix fix = alreadyFloats ? Fix{fmt::format("Describe the texels as {}", keyOf(type)), withChannelOfData(scenario)}
                            : convertData(scenario, ScalarType::Float32);
    if (!alreadyFloats && !survivesAs(evidence, ScalarType::Float32)) fix.tradeOff = roundsValues;
    fix.result.texture.readMode = ReadMode::ElementType;
    fix.result.fetch.type = naturalFetchType(fix.result);
    if (componentsOf(scenario.fetch.type) < componentsOf(fix.result.fetch.type))
        fix.result.fetch.type = fetchType(ChannelKind::Float, componentsOf(scenario.fetch.type));
    return fix;
}

void checkChannel(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    const ChannelFormat channel = writtenChannel(scenario);
    if (!scenario.channel.assigned) {
        findings.push_back(
            {FindingId::ChannelUnset,
             Severity::Error,
             Verdict::Rejected,
             FieldId::ChannelAssigned,
             "the channel descriptor is filled in but never assigned. CUDA sees only the zeroed one, which has 0 bits "
             "in "
             "every channel and so describes no texel. Assign it",
             {fixBy("Assign the channel descriptor", scenario, [](Scenario& s) { s.channel.assigned = true; })}});
    }
    if (const auto told = storageFormat(channel)) {
        if (isCompressed(scenario.data) || !told->isPlain()) checkPackedData(evidence, *told, findings);
        else checkDataType(evidence, told->texel, findings);
        checkDemandsOfKind(scenario, channel.kind, findings);
    } else if (channel.bits == std::array<int, 4>{}) {
        findings.push_back(
            {FindingId::ChannelUnset, Severity::Error, Verdict::Rejected, FieldId::ChannelBits,
             fmt::format(
                 "every channel has 0 bits, as in a descriptor that was zeroed and never filled in. CUDA cannot tell "
                 "from it what a texel is. Describe the data, which is {}",
                 describe(hostStorage(scenario.data))),
             channelFixes(evidence)});
    } else {
        const bool bitsAreFine = info(channel.kind).family == KindFamily::Plain &&
                                 storageFormat({channel.bits, ChannelKind::Unsigned}).has_value();
        findings.push_back({FindingId::ChannelInvalid, Severity::Error, Verdict::Rejected,
                            bitsAreFine ? FieldId::ChannelKind : FieldId::ChannelBits,
                            fmt::format("CUDA has no channel format ({}), {}: {}. {}", fmt::join(channel.bits, ", "),
                                        keyOf(channel.kind), whyInvalid(scenario, channel), cureOfInvalid(scenario)),
                            channelFixes(evidence)});
    }
}

} // namespace texelscope
