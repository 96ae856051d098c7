#include "diagnose/rules/channel_fixes.hpp"
#include "diagnose/rules/rules.hpp"
#include "scenario/data/host_data.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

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
            const std::string meant = number(loadScalar(held.type, host.data(), i));
            const std::string read = number(loadScalar(told.type, sampler->memory().data(), i));
            if (meant == read) continue;
            message += fmt::format(": at index {}, the stored {} reads as {}", i, meant, read);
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
             "in every channel and so describes no texel. Assign it",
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
