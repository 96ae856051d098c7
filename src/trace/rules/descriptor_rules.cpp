#include "scenario/fetches/coordinates.hpp"
#include "trace/rules/fact_rules.hpp"
#include "trace/scenarios.hpp"

namespace texelscope::rules {

namespace {

std::string resourceCode(const TextureSetup& setup) {
    const ChannelFormat& channel = setup.channel;
    const std::string format = fmt::format("cudaCreateChannelDesc({}, {}, {}, {}, {})", channel.bits[0],
                                           channel.bits[1], channel.bits[2], channel.bits[3], cudaNameOf(channel.kind));
    switch (setup.resource.type) {
    case ResourceType::Array: return "res.res.array.array = array;\n";
    case ResourceType::MipmappedArray: return "res.res.mipmap.mipmap = array;\n";
    case ResourceType::Linear:
        return fmt::format(
            "res.res.linear.devPtr = data;\nres.res.linear.desc = {};\nres.res.linear.sizeInBytes = bytes;\n", format);
    case ResourceType::Pitch2D: break;
    }
    return fmt::format("res.res.pitch2D.devPtr = data;\nres.res.pitch2D.desc = {};\nres.res.pitch2D.width = "
                       "width;\nres.res.pitch2D.height = height;\nres.res.pitch2D.pitchInBytes = pitch;\n",
                       format);
}

std::string objectForm(const TextureSetup& setup) {
    const Scenario scenario = scenarioOf(setup);
    const Texture& settings = scenario.texture;
    std::string code = fmt::format("cudaResourceDesc res = {{}};\nres.resType = {};\n{}cudaTextureDesc desc = {{}};\n",
                                   cudaNameOf(scenario.resource.type), resourceCode(setup));
    const Function function = naturalFunction(scenario);
    std::vector<std::string> arguments;
    for (const Argument& argument : argumentsOf(function)) {
        if (argument.isSpatial())
            code += fmt::format("desc.addressMode[{}] = {};\n", arguments.size(),
                                cudaNameOf(settings.addressMode[arguments.size()]));
        arguments.emplace_back(argument.name);
    }
    if (settings.filterMode != FilterMode::Point)
        code += fmt::format("desc.filterMode = {};\n", cudaNameOf(settings.filterMode));
    if (settings.readMode != ReadMode::ElementType)
        code += fmt::format("desc.readMode = {};\n", cudaNameOf(settings.readMode));
    if (settings.normalizedCoords) code += "desc.normalizedCoords = 1;\n";
    if (settings.sRGB) code += "desc.sRGB = 1;\n";
    if (settings.mipmapFilterMode != FilterMode::Point)
        code += fmt::format("desc.mipmapFilterMode = {};\n", cudaNameOf(settings.mipmapFilterMode));
    if (settings.maxMipmapLevelClamp != Real())
        code += fmt::format("desc.maxMipmapLevelClamp = {};\n", settings.maxMipmapLevelClamp.value);
    const TexelFormat texel = texelOf(scenario);
    const FetchType type = resultKind(scenario) == ChannelKind::Float ? naturalFetchType(scenario)
                                                                      : typeHolding(texel.type, texel.channels);
    return code + fmt::format("cudaTextureObject_t tex = 0;\ncudaCreateTextureObject(&tex, &res, &desc, nullptr);\n// "
                              "Pass tex to the kernel, and fetch with {}<{}>(tex, {})",
                              keyOf(function), cudaNameOf(type), argumentList(function, arguments));
}

std::string replacementFor(const seen::ReferenceDeclared& reference) {
    if (reference.isSurface)
        return "cudaResourceDesc res = {};\nres.resType = cudaResourceTypeArray;\nres.res.array.array = "
               "array;\ncudaSurfaceObject_t surf = 0;\ncudaCreateSurfaceObject(&surf, &res);\n// Pass surf to the "
               "kernel";
    if (reference.bound) return objectForm(*reference.bound);
    return "Make a cudaTextureObject_t with cudaCreateTextureObject, and name the type in the fetch, as in "
           "tex2D<float>(tex, x, y).";
}

} // namespace

Ruling rule(const seen::EmptyTexture& fact, const Context& /*context*/) {
    return error(FindingId::ArrayShapeInvalid,
                 "the resource's {} is 0. CUDA accepts that, but the texture has no texels; here it counts as 1",
                 fact.lacksWidth ? "width" : "height");
}

Ruling rule(const seen::TextureWidthInBytes& fact, const Context& /*context*/) {
    return error(FindingId::SizeInBytesMismatch,
                 "the texture's width is {}, which is the bytes in a row. Unlike the allocation's, this width counts "
                 "texels, so give {}",
                 fact.width, fact.width / fact.texelBytes)
        .with(Hint::TextureWidthInBytes)
        .blaming("width")
        .stoppingWork();
}

Ruling rule(const seen::EndlessTexture& fact, const Context& /*context*/) {
    return warning(FindingId::SizeInBytesMismatch,
                   "sizeInBytes is {}, but the memory ends after {} bytes. CUDA does not check this, so an index past "
                   "the data reads other memory in place of 0. Give the size of the data in bytes",
                   fact.told, fact.bytesLeft)
        .blaming("sizeInBytes");
}

Ruling rule(const seen::WrongTexturePitch& fact, const Context& /*context*/) {
    return error(FindingId::CopyPitchMismatch,
                 "the texture is told that rows lie {} bytes apart, but they lie {} apart. So it finds all but the "
                 "first row in the wrong place. Give pitchInBytes the pitch that the memory has",
                 fact.told, fact.real)
        .blaming("pitchInBytes")
        .with({fact.copiedAt.empty() ? originOf(fact.memory) : Remark{fact.copiedAt, "the rows are copied here"}});
}

Ruling rule(const seen::BindingReplaced& /*fact*/, const Context& /*context*/) {
    return warning(
        FindingId::BindingReplaced,
        "this binds the reference to other memory again, and no kernel has run in between. A reference holds "
        "one buffer, so only the last is ever read. To pick among several in a kernel, make a texture object "
        "for each, copy their handles into device memory, and pass the kernel that table");
}

Ruling rule(const seen::ReferenceDeclared& fact, const Context& /*context*/) {
    return note(FindingId::TextureReference,
                "{0} references left CUDA in 12.0, so no current nvcc builds this. A {0} object does the same job, and "
                "is passed to the kernel as an argument",
                fact.isSurface ? "surface" : "texture")
        .advising(replacementFor(fact));
}

} // namespace texelscope::rules
