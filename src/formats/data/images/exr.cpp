#include "base/limits.hpp"
#include "formats/data/decoding.hpp"
#include "formats/data/images/exr_layers.hpp"
#include "formats/data/stated_spacing.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>

namespace texelscope {
namespace {

std::vector<ExrLayer> layersOf(const Imf::MultiPartInputFile& exr) {
    std::vector<ExrLayer> layers;
    for (int part = 0; part < exr.parts(); ++part) {
        const Imf::Header& header = exr.header(part);
        if (header.hasType() && Imf::isDeepData(header.type())) continue;
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
            const std::string name = channel.name();
            const std::size_t dot = name.rfind('.');
            const bool prefixed = dot != std::string::npos && dot != 0;
            const std::string prefix = prefixed ? name.substr(0, dot) : "";
            auto layer =
                std::ranges::find_if(layers, [&](const ExrLayer& l) { return l.part == part && l.prefix == prefix; });
            if (layer == layers.end())
                layer = layers.insert(layer, {part, exr.parts() > 1 && header.hasName() ? header.name() : "", prefix});
            layer->channels.push_back(prefixed ? name.substr(dot + 1) : name);
        }
    }
    return layers;
}

DecodedFile allocateWindow(TexelFormat format, const Imath::Box2i& window) {
    return allocateImage(format, static_cast<std::size_t>(window.size().x) + 1,
                         static_cast<std::size_t>(window.size().y) + 1);
}

DecodedFile readChannels(Imf::MultiPartInputFile& exr, const ExrLayer& layer, Progress* progress) {
    const Imf::Header& header = exr.header(layer.part);
    const auto allAre = [&](Imf::PixelType type) {
        return std::ranges::all_of(layer.channels, [&](const std::string& name) {
            return header.channels()[layer.fullName(name)].type == type;
        });
    };
    std::pair type{Imf::FLOAT, ScalarType::Float32};
    if (allAre(Imf::HALF)) type = {Imf::HALF, ScalarType::Float16};
    if (allAre(Imf::UINT)) type = {Imf::UINT, ScalarType::Uint32};

    const Imath::Box2i window = header.dataWindow();
    DecodedFile file = allocateWindow({type.second, layer.channels.size()}, window);
    Imf::FrameBuffer frame;
    for (std::size_t i = 0; i < layer.channels.size(); ++i) {
        frame.insert(layer.fullName(layer.channels[i]),
                     Imf::Slice::Make(type.first, &file.bytes[i * bytesOf(type.second)], window, file.format.bytes(),
                                      file.format.bytes() * file.size[0]));
    }
    Imf::InputPart part(exr, layer.part);
    part.setFrameBuffer(frame);
    constexpr int band = 256;
    for (int y = window.min.y; y <= window.max.y; y += band) {
        report(progress, static_cast<std::size_t>(y - window.min.y), file.size[1]);
        part.readPixels(y, std::min(y + band - 1, window.max.y));
    }
    return file;
}

/// Only OpenEXR's RGBA interface makes colours of luminance and subsampled chroma.
DecodedFile readLuminanceChroma(const EncodedFile& input, const ExrLayer& layer) {
    Imf::RgbaInputFile rgba(layer.part, input.path.c_str(), layer.prefix);
    const Imath::Box2i window = rgba.dataWindow();
    const bool hasAlpha = std::ranges::count(layer.channels, "A") != 0;
    DecodedFile file = allocateWindow({ScalarType::Float16, hasAlpha ? 4U : 3U}, window);
    std::vector<Imf::Rgba> row(file.size[0]);
    // With no step between rows, each lands in the same buffer.
    rgba.setFrameBuffer(Imf::ComputeBasePointer(row.data(), Imath::V2i(window.min.x, 0), 0), 1, 0);
    for (std::size_t y = 0; y < file.size[1]; ++y) {
        report(input.progress, y, file.size[1]);
        rgba.readPixels(window.min.y + static_cast<int>(y));
        for (std::size_t x = 0; x < row.size(); ++x)
            std::memcpy(&file.bytes[(y * row.size() + x) * file.format.bytes()], &row[x], file.format.bytes());
    }
    return file;
}

DecodedFile readExr(const EncodedFile& input) {
    Imf::Header::setMaxImageSize(limits::imageSide, limits::imageSide);
    Imf::MultiPartInputFile exr(input.path.c_str());
    std::vector<ReadNote> notes;
    const ExrLayer layer = chooseLayer(layersOf(exr), input.options.part, notes);
    if (!exr.partComplete(layer.part)) refuse("the OpenEXR file is truncated: some of its pixels are missing");
    const bool hasChroma =
        std::ranges::count(layer.channels, "RY") != 0 && std::ranges::count(layer.channels, "BY") != 0;
    DecodedFile file = hasChroma ? readLuminanceChroma(input, layer) : readChannels(exr, layer, input.progress);
    file.notes = std::move(notes);
    file.spacing = spacingFromDensity(1, exr.header(layer.part).pixelAspectRatio());
    return file;
}

} // namespace

DecodedFile decodeExr(const EncodedFile& input) {
    try {
        return readExr(input);
    } catch (const Iex::BaseExc& error) {
        refuse("the OpenEXR file is damaged or truncated: {}", error.what());
    }
}

} // namespace texelscope
