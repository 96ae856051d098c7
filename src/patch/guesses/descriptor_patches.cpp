// Members of cudaTextureDesc, cudaResourceDesc and the channel descriptor.

#include "base/text.hpp"
#include "patch/guesses/subject.hpp"
#include "scenario/data/shape.hpp"
#include "scenario/tables/fetch_type.hpp"

#include <fmt/ranges.h>

namespace texelscope::patching {

namespace {

/// `a = b = value;`
bool setsSeveral(const Piece& statement) {
    const Tokens& tokens = statement.code->tokens();
    std::size_t signs = 0;
    for (std::size_t i = statement.first; i < statement.end; i = std::max(i, tokens.partner(i)) + 1) {
        if (tokens[i] == "=" && tokens[i + 1] != "=" && !tokens.isOneOf(i - 1, {"=", "!", "<", ">"})) ++signs;
    }
    return signs > listItems(statement).size();
}

/// A struct that a call is given, and the means to set its members before that call.
class Descriptor {
public:
    Descriptor(const Piece& argument, const Piece& use, bool byValue)
        : name_(bareOperand(argument)), use_(use),
          prefix_(name_.squeezed() + (byValue || argument[0] == "&" ? "." : "->")) {}

    [[nodiscard]] std::optional<Piece> valueOf(std::string_view member) const {
        return lastAssignment(use_.code->before(use_.first), prefix_ + std::string(member));
    }

    void set(std::string_view member, const std::string& value, Edits& edits) const {
        const std::string statement = fmt::format("{}{} = {};", prefix_, member, value);
        if (const std::optional<Piece> old = valueOf(member)) {
            edits.push_back(setsSeveral(old->code->statementAround(old->first)) ? old->followedBy(statement)
                                                                                : old->replacedBy(value));
            return;
        }
        const std::optional<Piece> neighbour = lastSetting();
        edits.push_back(neighbour ? neighbour->followedBy(statement) : use_.precededBy(statement));
        const std::optional<Piece> type = declaredType(use_.code->before(use_.first), name_[0]);
        if (type && type->code->tokens()[type->first - 1] == "const")
            edits.push_back(Piece{type->code, type->first - 1, type->end}.replacedBy(type->text()));
    }

    [[nodiscard]] const Piece& use() const { return use_; }

private:
    /// The last statement that names the struct, if a new one can follow it and still always run before the call.
    [[nodiscard]] std::optional<Piece> lastSetting() const {
        const Code& code = *use_.code;
        const Piece block = code.blockAround(use_.first);
        for (std::size_t i = code.statementAround(use_.first).first; i-- > block.first;) {
            if (code.tokens()[i] != name_[0]) continue;
            const Piece statement = code.statementAround(i);
            const bool isPlain = code.blockAround(i).first == block.first && statement[statement.size() - 1] == ";";
            return isPlain ? std::optional(statement) : std::nullopt;
        }
        return std::nullopt;
    }

    Piece name_;
    Piece use_;
    std::string prefix_;
};

std::optional<CallSyntax> creationOf(const Subject& subject, const SourceLine& line) {
    const std::optional<CallSyntax> call = subject.callAt(line, "cudaCreateTextureObject");
    return call && call->arguments.size() == 4 ? call : std::nullopt;
}

/// A texture reference is its own descriptor. A setting that follows the binding takes effect at a launch.
std::optional<Descriptor> referenceAt(const Piece& statement) {
    if (statement.size() == 0) return std::nullopt;
    Piece reach = statement.code->before(statement.first);
    reach.end = statement.end;
    const std::vector<CallSyntax> bindings = callsIn(reach, "cudaBindTexture");
    if (bindings.empty() || bindings.back().arguments.size() < 2) return std::nullopt;
    const CallSyntax& binding = bindings.back();
    return Descriptor(binding.arguments[binding.name[0].ends_with("Array") ? 0 : 1], statement, true);
}

/// In the user's words: `true` where they write such words, and else `1`.
std::string truthValue(bool value, const std::optional<Piece>& old) {
    if (old && (old->holds("true") || old->holds("false"))) return value ? "true" : "false";
    return value ? "1" : "0";
}

using MemberValues = std::vector<std::pair<std::string, std::string>>;

MemberValues changedMembers(const Texture& old, const Texture& wanted, const Descriptor& descriptor, bool isReference) {
    MemberValues changes;
    const auto compare = [&]<class Value>(const std::string& member, const Value& before, const Value& after) {
        if (before == after) return;
        if constexpr (std::is_enum_v<Value>) changes.emplace_back(member, cudaNameOf(after));
        else if constexpr (std::is_same_v<Value, bool>)
            changes.emplace_back(member, truthValue(after, descriptor.valueOf(member)));
        else changes.emplace_back(member, fmt::format("{}", after.value));
    };
    for (std::size_t axis = 0; axis < old.addressMode.size(); ++axis)
        compare(fmt::format("addressMode[{}]", axis), old.addressMode[axis], wanted.addressMode[axis]);
    compare("filterMode", old.filterMode, wanted.filterMode);
    compare("readMode", old.readMode, wanted.readMode);
    compare(isReference ? "normalized" : "normalizedCoords", old.normalizedCoords, wanted.normalizedCoords);
    compare("sRGB", old.sRGB, wanted.sRGB);
    compare("seamlessCubemap", old.seamlessCubemap, wanted.seamlessCubemap);
    compare("mipmapFilterMode", old.mipmapFilterMode, wanted.mipmapFilterMode);
    compare("mipmapLevelBias", old.mipmapLevelBias, wanted.mipmapLevelBias);
    compare("minMipmapLevelClamp", old.minMipmapLevelClamp, wanted.minMipmapLevelClamp);
    compare("maxMipmapLevelClamp", old.maxMipmapLevelClamp, wanted.maxMipmapLevelClamp);
    return changes;
}

/// Where a helper takes the value as a parameter: the argument of the call that made this texture.
std::optional<Piece> callersArgument(const Subject& subject, const Piece& value, const Place& place) {
    const std::optional<CallSyntax> helper = value.code->functionAround(value.first);
    if (!helper || !value.isName() || place.lines.size() < 2) return std::nullopt;
    const std::optional<CallSyntax> call = subject.callAt(place.lines[1], helper->name[0]);
    for (std::size_t k = 0; call && k < std::min(call->arguments.size(), helper->arguments.size()); ++k) {
        if (helper->arguments[k].holds(value[0])) return call->arguments[k];
    }
    return std::nullopt;
}

/// Where a helper is handed the whole struct, it is its caller's that must change.
Descriptor settingsOf(const Subject& subject, const CallSyntax& creation, const Place& place) {
    const Piece name = bareOperand(creation.arguments[2]);
    const std::optional<Piece> passed = callersArgument(subject, name, place);
    const Piece before = name.code->before(name.first);
    const bool isSetInHelper = before.squeezed().find(name.squeezed() + ".") != std::string::npos;
    if (passed && bareOperand(*passed).isName() && !isSetInHelper)
        return {*passed, *passed, creation.arguments[2][0] == "&"};
    return {creation.arguments[2], creation.whole, false};
}

std::optional<Descriptor> resourceAt(const Subject& subject, const SourceLine& line) {
    const std::optional<CallSyntax> creation = creationOf(subject, line);
    return creation ? std::optional(Descriptor(creation->arguments[1], creation->whole, false)) : std::nullopt;
}

std::string channelText(const ChannelFormat& channel, bool asTemplate) {
    const std::optional<StorageFormat> storage = storageFormat(channel);
    if (asTemplate && storage && storage->isPlain() && storage->texel.type != ScalarType::Float16)
        return fmt::format("cudaCreateChannelDesc<{}>()",
                           cudaNameOf(typeHolding(storage->texel.type, storage->texel.channels)));
    return fmt::format("cudaCreateChannelDesc({}, {})", fmt::join(channel.bits, ", "), cudaNameOf(channel.kind));
}

/// The expression that gives a texture its channels.
std::optional<Piece> channelValue(const Subject& subject, const TracedTexture& texture) {
    const bool madeHere = purposeOf(texture.call) == CallPurpose::Array;
    if (madeHere || isArray(texture.setup.resource)) {
        const std::optional<CallSyntax> allocation =
            subject.callAt((madeHere ? texture.when.place : texture.allocatedAt).line(), "cudaMalloc");
        if (!allocation || allocation->arguments.size() < 2) return std::nullopt;
        return bareOperand(allocation->arguments[1]);
    }
    const std::optional<Descriptor> resource = resourceAt(subject, texture.when.place.line());
    if (!resource) return std::nullopt;
    return resource->valueOf(texture.setup.resource.type == ResourceType::Linear ? "res.linear.desc"
                                                                                 : "res.pitch2D.desc");
}

void addClearing(const Subject& subject, const Finding& finding, Patches& patches) {
    for (const CallSyntax& call : callsIn(subject.statementsAt(finding.place.line()), "cuda")) {
        for (const Piece& argument : call.arguments) {
            const Piece name = bareOperand(argument);
            const std::optional<Piece> type =
                name.isName() ? declaredType(name.code->before(name.first), name[0]) : std::nullopt;
            if (!type || type->text() != unclearedType(finding.hint)) continue;
            const Piece statement = type->code->statementAround(type->first);
            for (std::size_t i = 0; i < statement.size(); ++i) {
                if (statement[i] == name[0] && (statement[i + 1] == ";" || statement[i + 1] == ","))
                    patches.push_back({fmt::format("Clear {} where it is declared", name[0]),
                                       {statement.part(i, i + 1).replacedBy(name.text() + " = {}")}});
            }
        }
    }
}

/// What each member of a cudaResourceDesc should hold, going by the allocation behind it.
MemberValues resourceValues(const Descriptor& resource) {
    if (resource.valueOf("res.array.array")) return {{"resType", "cudaResourceTypeArray"}};
    if (resource.valueOf("res.mipmap.mipmap")) return {{"resType", "cudaResourceTypeMipmappedArray"}};
    const std::optional<Piece> linear = resource.valueOf("res.linear.devPtr");
    const std::optional<Piece> pointer = linear ? linear : resource.valueOf("res.pitch2D.devPtr");
    if (!pointer) return {};
    const std::string part = linear ? "res.linear." : "res.pitch2D.";
    MemberValues values{{"resType", linear ? "cudaResourceTypeLinear" : "cudaResourceTypePitch2D"}};
    if (const std::optional<std::string> element = elementTypeOf(*pointer);
        element && !resource.valueOf(part + "desc.x"))
        values.emplace_back(part + "desc", fmt::format("cudaCreateChannelDesc<{}>()", *element));
    const std::optional<CallSyntax> allocation = allocationOf(*pointer);
    if (allocation && linear && allocation->arguments.size() == 2)
        values.emplace_back(part + "sizeInBytes", allocation->arguments[1].text());
    if (allocation && !linear && allocation->name[0] == "cudaMallocPitch" && allocation->arguments.size() == 4) {
        if (const std::optional<std::string> width = withoutSizeof(withDefinitions(allocation->arguments[2]).back()))
            values.emplace_back(part + "width", *width);
        values.emplace_back(part + "height", allocation->arguments[3].text());
        values.emplace_back(part + "pitchInBytes", bareOperand(allocation->arguments[1]).text());
    }
    return values;
}

/// Whether the source suggests that the texture is to cover only a part of its allocation.
bool mayCoverPart(const Descriptor& resource, const std::optional<Piece>& old) {
    const std::optional<Piece> linear = resource.valueOf("res.linear.devPtr");
    const std::optional<Piece> pointer = linear ? linear : resource.valueOf("res.pitch2D.devPtr");
    const std::optional<CallSyntax> allocation = pointer ? allocationOf(*pointer) : std::nullopt;
    if (!allocation) return false;
    const std::set<std::string> allocated = sizeNamesOf(allocation->whole);
    const auto isOther = [&](const std::optional<Piece>& size) {
        return size && !std::ranges::includes(allocated, sizeNamesOf(*size));
    };
    const auto namesRoom = [](const std::string& name) {
        return lowerCase(name).find("max") != std::string::npos || lowerCase(name).find("capac") != std::string::npos;
    };
    const bool isScaled = old && (linear ? withDefinitions(*old).back().holds("sizeof") : old->holds("2"));
    return isScaled || isOther(old) || isOther(resource.valueOf("res.pitch2D.width")) ||
           isOther(resource.valueOf("res.pitch2D.height")) || std::ranges::any_of(allocated, namesRoom);
}

void addResourceMembers(const Descriptor& resource, const Finding& finding, Patches& patches) {
    Patch forgotten;
    std::vector<std::string> names;
    for (const auto& [member, value] : resourceValues(resource)) {
        const std::string name = member.substr(member.rfind('.') + 1);
        const std::optional<Piece> old = resource.valueOf(member);
        if (old && name != finding.member && (name != "resType" || !finding.stopsWork)) continue;
        Patch& patch = old ? patches.emplace_back(fmt::format("Set {} to {}", name, value)) : forgotten;
        resource.set(member, value, patch.edits);
        if (!old) names.push_back(name);
        if (name == "desc") patch.guessesType = true;
        else if (name != "resType" && mayCoverPart(resource, old))
            patch.followUp = "This is taken from the allocation, and the texture may be meant for a part of it.";
    }
    forgotten.label = fmt::format("Assign the resource's {}", fmt::join(names, " and "));
    patches.push_back(std::move(forgotten));
    const std::optional<Piece> size = resource.valueOf("res.linear.sizeInBytes");
    const std::optional<Piece> pointer = resource.valueOf("res.linear.devPtr");
    const std::optional<std::string> element = pointer ? elementTypeOf(*pointer) : std::nullopt;
    if (finding.field == FieldId::ResourceSizeInBytes && size && element)
        patches.push_back({"Give sizeInBytes in bytes",
                           {size->replacedBy(fmt::format("{} * sizeof({})", asFactor(*size), *element))}});
    const std::optional<Piece> width = resource.valueOf("res.pitch2D.width");
    if (const auto texels = width && finding.hint == Hint::TextureWidthInBytes ? withoutSizeof(*width) : std::nullopt)
        patches.push_back({"Give the width in texels", {width->replacedBy(*texels)}});
}

/// CUDA refused the texture before any fetch, so its channels are all that there is to go by.
void addRefusalPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    const TracedTexture& texture = subject.trace().textures[*finding.texture];
    ChannelFormat channel = texture.setup.channel;
    if (finding.id == FindingId::ChannelInvalid && channel.kind == ChannelKind::Float && channel.bits[0] != 0 &&
        channel.bits[0] != 64) {
        for (int& bits : channel.bits) bits = bits != 0 ? 32 : 0;
        if (const std::optional<Edits> edits = channelEdits(subject, texture, channel))
            patches.push_back({"Give each channel 32 bits", *edits});
    }
    if (finding.id == FindingId::FilterNeedsFloat && channel.bits[0] == 32) {
        if (const std::optional<Edits> edits = channelEdits(subject, texture, {channel.bits, ChannelKind::Float}))
            patches.push_back({.label = "Describe the texels as floats", .edits = *edits, .guessesType = true});
    }
    if (finding.id == FindingId::ReadModeInvalid && channel.kind == ChannelKind::Float && channel.bits[0] == 16) {
        if (const std::optional<Edits> edits = channelEdits(subject, texture, {channel.bits, ChannelKind::Unsigned}))
            patches.push_back({.label = "Describe the texels as integers", .edits = *edits, .guessesType = true});
    }
    const auto addSetting = [&](const char* label, auto member, auto value, const char* followUp = "") {
        Texture wanted = texture.setup.texture;
        wanted.*member = value;
        for (const Edits& edits : settingEdits(subject, texture, wanted))
            patches.push_back({.label = label,
                               .edits = edits,
                               .followUp = followUp,
                               .guessesType = finding.id == FindingId::FilterNeedsFloat});
    };
    if (finding.id == FindingId::FilterNeedsFloat) {
        addSetting("Read as normalized floats, from 0 to 1", &Texture::readMode, ReadMode::NormalizedFloat);
        addSetting("Use the point filter", &Texture::filterMode, FilterMode::Point,
                   "Neighbours are then not blended. For that, the texture must return floats.");
    }
    if (finding.id == FindingId::ReadModeInvalid)
        addSetting("Read as the element's type", &Texture::readMode, ReadMode::ElementType);
    if (finding.id == FindingId::SeamlessNeedsCubemap)
        addSetting("Clear seamlessCubemap", &Texture::seamlessCubemap, false);
}

/// The host's own type, where the channels name another.
void addHostType(const Subject& subject, const Finding& finding, Patches& patches) {
    const TracedSite& site = subject.trace().sites[*finding.site];
    const TracedTexture& texture = subject.trace().textures[site.texture];
    if (!site.source.type || !info(*site.source.type).inTextures) return;
    const ScalarType host = *site.source.type;
    ChannelFormat channel{texture.setup.channel.bits, kindOf(host)};
    for (int& bits : channel.bits) bits = bits != 0 ? static_cast<int>(8 * bytesOf(host)) : 0;
    std::optional<Edits> edits = channelEdits(subject, texture, channel);
    if (!edits) return;
    std::string label = fmt::format("Describe the texels as {}", keyOf(host));
    if (info(host).normalizable && kindOf(site.type) == ChannelKind::Float) {
        Texture wanted = texture.setup.texture;
        wanted.readMode = ReadMode::NormalizedFloat;
        const std::vector<Edits> ways = settingEdits(subject, texture, wanted);
        if (!ways.empty()) edits->insert(edits->end(), ways[0].begin(), ways[0].end());
        label += ", and read them as floats from 0 to 1";
    }
    patches.push_back({label, *edits});
}

} // namespace

std::vector<Edits> settingEdits(const Subject& subject, const TracedTexture& texture, const Texture& wanted) {
    const Place& place = texture.when.place;
    const std::optional<CallSyntax> creation = creationOf(subject, place.line());
    const std::optional<Descriptor> descriptor =
        creation ? settingsOf(subject, *creation, place) : referenceAt(subject.statementsAt(place.line()));
    if (!descriptor) return {};
    Edits atCaller;
    Edits inPlace;
    for (const auto& [member, value] : changedMembers(texture.setup.texture, wanted, *descriptor, !creation)) {
        const std::optional<Piece> old = descriptor->valueOf(member);
        const std::optional<Piece> passed = old ? callersArgument(subject, *old, place) : std::nullopt;
        if (!passed) descriptor->set(member, value, atCaller);
        else
            atCaller.push_back(
                passed->replacedBy(value == "0" || value == "1" ? truthValue(value == "1", passed) : value));
        descriptor->set(member, value, inPlace);
    }
    return atCaller == inPlace ? std::vector<Edits>{inPlace} : std::vector{atCaller, inPlace};
}

std::optional<Edits> channelEdits(const Subject& subject, const TracedTexture& texture, const ChannelFormat& wanted) {
    const std::optional<Piece> value = channelValue(subject, texture);
    if (!value) return std::nullopt;
    const std::vector<CallSyntax> calls = callsIn(withDefinitions(*value).back(), "cudaCreateChannelDesc");
    if (calls.size() != 1) return std::nullopt;
    return Edits{calls[0].whole.replacedBy(channelText(wanted, calls[0].arguments.empty()))};
}

void addDescriptorPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if (finding.id == FindingId::DescriptorUncleared) addClearing(subject, finding, patches);
    if (finding.texture && !finding.site) addRefusalPatches(subject, finding, patches);
    if (finding.id == FindingId::DataTypeMismatch && finding.site) addHostType(subject, finding, patches);
    const Place& place = finding.texture ? subject.trace().textures[*finding.texture].when.place : finding.place;
    const bool blamesResource = !finding.site || finding.field == FieldId::ResourceSizeInBytes ||
                                finding.field == FieldId::ResourcePitchInBytes;
    if (const std::optional<Descriptor> resource = blamesResource ? resourceAt(subject, place.line()) : std::nullopt)
        addResourceMembers(*resource, finding, patches);
}

} // namespace texelscope::patching
