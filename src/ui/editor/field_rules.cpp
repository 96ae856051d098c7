#include "ui/editor/field_rules.hpp"

#include "scenario/edits.hpp"
#include "scenario/host_data.hpp"
#include "scenario/plan.hpp"

namespace texelscope {

namespace {

template <class Range> FieldValue numbersIn(const Range& range) {
    return {std::vector<double>(range.begin(), range.end())};
}

bool isAmong(std::string_view key, std::initializer_list<std::string_view> keys) {
    return std::ranges::find(keys, key) != keys.end();
}

std::string_view whyTextureFieldUnused(std::string_view name, const Scenario& scenario) {
    const Texture& texture = scenario.texture;
    if (scenario.resource.type == ResourceType::Linear && name != "readMode" && name != "sRGB")
        return "Linear memory is read by index, with no addressing or filtering.";
    if (name == "borderColor" &&
        std::ranges::find(texture.addressMode, AddressMode::Border) == texture.addressMode.end())
        return "No axis has the border address mode.";
    if (name == "sRGB" && storedFormat(scenario).type != ScalarType::Uint8)
        return "Only 8-bit unsigned texels are converted.";
    if (name == "seamlessCubemap" && !scenario.resource.cubemap) return "This is no cubemap.";
    const bool aboutLevels = name.find("ipmap") != std::string_view::npos ||
                             isAmong(name, {"maxAnisotropy", "disableTrilinearOptimization"});
    return aboutLevels && scenario.resource.type != ResourceType::MipmappedArray ? "Only a mipmapped array has levels."
                                                                                 : "";
}

} // namespace

std::string_view whyUnused(const Field& field, const Scenario& scenario) {
    const std::string_view key = field.key;
    const bool array = isArray(scenario.resource);
    if (field.section() == "texture") return whyTextureFieldUnused(field.name(), scenario);
    if (!array && (field.section() == "upload" ||
                   isAmong(key, {"resource.layered", "resource.cubemap", "resource.textureGather"})))
        return "This is for arrays.";
    if (key == "resource.levels" && scenario.resource.type != ResourceType::MipmappedArray)
        return "Only a mipmapped array has levels.";
    if (key == "resource.pitchInBytes" && scenario.resource.type != ResourceType::Pitch2D)
        return "Only pitched memory has a pitch.";
    if (key == "resource.offsetInBytes" && array) return "An array has no address to offset.";
    if (key == "upload.dstStep" && scenario.upload.method != CopyMethod::PerSlice) return "There is only one copy.";
    if (field.section() == "upload" && key != "upload.method" && scenario.upload.method == CopyMethod::Legacy)
        return "The legacy copy takes only a byte count.";
    if (key == "fetch.component" && scenario.fetch.function != Function::Tex2Dgather)
        return "Only tex2Dgather takes a component.";
    if (key == "table.index" && scenario.table.method != TableMethod::Objects)
        return "This changes only the time of the texture objects.";
    return isAmong(key, {"kernel.square", "kernel.guard"}) && !scenario.kernel.source.empty()
               ? "Your own kernel is in use."
               : "";
}

FieldValue automaticValue(const Field& field, const Scenario& scenario) {
    const std::string_view key = field.key;
    if (key == "channel.bits") return numbersIn(writtenChannel(scenario).bits);
    if (key == "channel.kind") return {{static_cast<double>(writtenChannel(scenario).kind)}};
    if (field.section() == "fetch.grid" || field.section() == "kernel") {
        const FullGrid grid = fullGrid(scenario);
        const Extent shape = scenario.fetch.points.empty()
                                 ? Extent{grid.count[0], grid.count[1], grid.count[2] * grid.count[3]}
                                 : Extent{scenario.fetch.points.size(), 1, 1};
        const Launch launch = launchFor(scenario.kernel, shape);
        if (field.section() == "kernel") return numbersIn(key == "kernel.block" ? launch.block : launch.grid);
        return key == "fetch.grid.count" ? numbersIn(grid.count)
                                         : numbersIn(key == "fetch.grid.from" ? grid.from : grid.to);
    }
    Extent size = atLeastOne(scenario.data.size);
    const std::size_t rowBytes = size[0] * storedFormat(scenario).bytes();
    if (scenario.upload.method == CopyMethod::PerSlice) size[2] = 1;
    if (key == "upload.extent") return numbersIn(size);
    return {{static_cast<double>(key == "upload.srcPitch" ? rowBytes
                                                          : roundUp(rowBytes, DeviceProfile().allocationPitch))}};
}

Scenario followed(const Scenario& scenario, Scenario next, const Data& original) {
    Data& data = next.data;
    data.size[0] = std::max<std::size_t>(data.size[0], 1);
    if (data.type != scenario.data.type || data.channels != scenario.data.channels || data.size != scenario.data.size) {
        data.values = refitValues(original, data);
        // Refitted values are no longer what the files hold.
        if (data.values != original.values) data.files.clear();
    }
    next = withWholeLevels(std::move(next));
    const auto naturalType = [](const Scenario& s) {
        return fetchType(resultKind(s), s.fetch.function == Function::Tex2Dgather ? 4 : storedFormat(s).channels);
    };
    if (scenario.fetch.type == next.fetch.type && scenario.fetch.type == naturalType(scenario))
        next.fetch.type = naturalType(next);
    const bool suited =
        scenario.fetch.function == naturalFunction(scenario) && next.fetch.function == scenario.fetch.function;
    return suited && naturalFunction(next) != scenario.fetch.function ? withMatchingFetch(scenario, std::move(next))
                                                                      : next;
}

Scenario withField(const Scenario& scenario, const Field& field, const FieldValue& value, const Data& original) {
    Scenario next = scenario;
    field.set(next, value);
    if (field.key == "fetch.function") return withFunction(scenario, next.fetch.function);
    if (field.key == "resource.type" && next.resource.type == ResourceType::MipmappedArray && next.resource.levels == 1)
        next.resource.levels = 4;
    return followed(scenario, std::move(next), original);
}

} // namespace texelscope
