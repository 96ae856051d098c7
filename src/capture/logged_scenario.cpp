#include "capture/logged_scenario.hpp"

#include "base/error.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fields/fields.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "trace/scenarios.hpp"

namespace texelscope {

namespace {

/// Through the field's own description, so that a log can set nothing that a file could not.
void setLogged(Scenario& scenario, FieldId id, const nlohmann::json& logged) {
    const Field& field = info(id);
    FieldValue value;
    for (const nlohmann::json& item : logged.is_array() ? logged : nlohmann::json::array({logged})) {
        const double number = field.singlePrecision ? asFloat(item.get<std::uint32_t>()) : item.get<double>();
        const double most =
            field.kind == FieldKind::Choice ? static_cast<double>(field.choices().size() - 1) : field.max;
        if ((field.kind == FieldKind::Choice || field.kind == FieldKind::Integer) &&
            !(number >= field.min && number <= most)) {
            refuse("{} is {}, which is no valid value; was the descriptor zeroed before it was filled in?", field.key,
                   number);
        }
        value.numbers.push_back(number);
    }
    if (value.numbers.empty()) refuse("{} is missing from the log", field.key);
    field.set(scenario, value);
}

/// The host's type cannot be seen, so it is taken to be what the descriptor most plausibly meant.
TexelFormat plausibleFormat(const ChannelFormat& channel) {
    const auto channels =
        static_cast<std::size_t>(std::ranges::count_if(channel.bits, [](int bits) { return bits != 0; }));
    const ScalarType fallback = channel.kind == ChannelKind::Float || channels == 0
                                    ? ScalarType::Float32
                                    : scalarType(channel.kind, 32).value_or(ScalarType::Float32);
    return {scalarType(channel.kind, channel.bits[0]).value_or(fallback), std::max<std::size_t>(channels, 1)};
}

void readResource(const nlohmann::json& logged, Scenario& scenario) {
    if (logged.at("kind").get<int>() > static_cast<int>(ChannelKind::None))
        refuse("its format is block-compressed, planar or packed, which Texelscope cannot show");
    setLogged(scenario, FieldId::ChannelBits, logged.at("bits"));
    setLogged(scenario, FieldId::ChannelKind, logged.at("kind"));
    const TexelFormat format = plausibleFormat(writtenChannel(scenario));
    scenario.data.type = format.type;
    scenario.data.channels = static_cast<int>(format.channels);

    Resource& resource = scenario.resource;
    const bool linear = logged.at("type") == "linear";
    setLogged(scenario, FieldId::DataSize,
              linear ? nlohmann::json(logged.at("bytes").get<std::size_t>() / format.bytes()) : logged.at("size"));
    if (scenario.data.size[0] == 0) refuse("its width is 0 texels{}", linear ? "; sizeInBytes counts bytes" : "");
    if (logged.at("type") != "array") {
        resource.type = linear ? ResourceType::Linear : ResourceType::Pitch2D;
        setLogged(scenario, FieldId::ResourceOffsetInBytes, logged.at("offset"));
        if (!linear) setLogged(scenario, FieldId::ResourcePitchInBytes, logged.at("pitch"));
        return;
    }
    const auto flags = logged.at("flags").get<unsigned>();
    resource = {.layered = (flags & 1) != 0,
                .cubemap = (flags & 4) != 0,
                .textureGather = (flags & 8) != 0,
                .surfaceLoadStore = (flags & 2) != 0};
    if (!logged.contains("levels")) return;
    resource.type = ResourceType::MipmappedArray;
    setLogged(scenario, FieldId::ResourceLevels, logged.at("levels"));
}

void readTexture(const nlohmann::json& logged, Scenario& scenario) {
    for (const Field& field : allFields()) {
        if (sectionOf(field.id) == Section::Texture && logged.contains(field.name()))
            setLogged(scenario, field.id, logged.at(field.name()));
    }
    // The driver API promotes small integers unless told not to, and ignores the flag for other formats.
    if (logged.value("promotesIntegers", false) && info(scenario.data.type).normalizable)
        scenario.texture.readMode = ReadMode::NormalizedFloat;
}

void readCopy(const nlohmann::json& logged, Scenario& scenario) {
    if (logged.contains("legacy")) scenario.upload.method = CopyMethod::Legacy;
    for (const FieldId id : {FieldId::UploadExtent, FieldId::UploadDstPos, FieldId::UploadSrcPitch}) {
        if (logged.contains(info(id).name())) setLogged(scenario, id, logged.at(info(id).name()));
    }
    if (!logged.contains("widthInBytes") || !scenario.upload.extent) return;
    (*scenario.upload.extent)[0] /= dataFormat(scenario.data).bytes();
    scenario.upload.dstPos[0] /= dataFormat(scenario.data).bytes();
}

} // namespace

Scenario scenarioOfCall(const nlohmann::json& call) {
    if (!call.contains("resource")) refuse("it involves no array, so there is no scenario for it");
    if (call.at("resource").is_null()) refuse("it was given no valid resource, as happens after a failed allocation");
    if (call.contains("view")) refuse("it has a resource view, which Texelscope cannot show");
    Scenario scenario;
    readResource(call.at("resource"), scenario);
    if (call.contains("texture")) readTexture(call.at("texture"), scenario);
    if (call.contains("copy")) readCopy(call.at("copy"), scenario);
    setCapturedFetch(scenario, nullptr);
    return scenario;
}

void setCapturedFetch(Scenario& scenario, const HandleAccess* seen) {
    Fetch& fetch = scenario.fetch = {.functionAssumed = seen == nullptr};
    fetch.function = seen != nullptr ? seen->function : impliedFunction(scenario);
    fetch.component = seen != nullptr ? seen->component : 0;
    // PTX always fetches four channels, so the width is the texture's own.
    fetch.type =
        fetchType(seen != nullptr ? seen->kind : resultKind(scenario), componentsOf(naturalFetchType(scenario)));
    if (readsSurface(scenario)) {
        // PTX takes a cubemap's faces for layers, and moves a surface's bytes with no type.
        if (scenario.resource.cubemap && info(info(fetch.function).geometry).layered)
            fetch.function = surfaceReadFor(geometryOf(scenario));
        fetch.type = texelType(scenario);
    }
    assumeCoordinates(scenario);
}

std::string statusName(std::string_view call, int status) {
    struct Names {
        int status;
        std::string_view runtime;
        std::string_view driver;
    };
    constexpr auto known =
        std::to_array<Names>({{0, "cudaSuccess", "CUDA_SUCCESS"},
                              {1, "cudaErrorInvalidValue", "CUDA_ERROR_INVALID_VALUE"},
                              {2, "cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY"},
                              {9, "cudaErrorInvalidConfiguration", ""},
                              {12, "cudaErrorInvalidPitchValue", ""},
                              {20, "cudaErrorInvalidChannelDescriptor", ""},
                              {21, "cudaErrorInvalidMemcpyDirection", ""},
                              {26, "cudaErrorInvalidFilterSetting", ""},
                              {27, "cudaErrorInvalidNormSetting", ""},
                              {400, "cudaErrorInvalidResourceHandle", "CUDA_ERROR_INVALID_HANDLE"},
                              {700, "cudaErrorIllegalAddress", "CUDA_ERROR_ILLEGAL_ADDRESS"},
                              {701, "cudaErrorLaunchOutOfResources", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"},
                              {710, "cudaErrorAssert", "CUDA_ERROR_ASSERT"},
                              {716, "cudaErrorMisalignedAddress", "CUDA_ERROR_MISALIGNED_ADDRESS"},
                              {719, "cudaErrorLaunchFailure", "CUDA_ERROR_LAUNCH_FAILED"},
                              {801, "cudaErrorNotSupported", "CUDA_ERROR_NOT_SUPPORTED"}});
    const auto* found = std::ranges::find(known, status, &Names::status);
    if (found == known.end()) return fmt::format("error {}", status);
    return std::string(call.starts_with("cuda") || found->driver.empty() ? found->runtime : found->driver);
}

} // namespace texelscope
