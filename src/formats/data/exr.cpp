#include "base/limits.hpp"
#include "formats/data/decoders.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// R, G, B and A in that order where the file has them, and otherwise its channels as it lists them.
std::vector<std::string> channelsToRead(const Imf::ChannelList& channels) {
    std::vector<std::string> names;
    for (const char* name : {"R", "G", "B", "Y", "A"}) {
        if (channels.findChannel(name) != nullptr) names.emplace_back(name);
    }
    if (names.empty()) {
        for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.emplace_back(channel.name());
    }
    if (names.empty() || names.size() > 4)
        refuse("it has the channels {}; one to four are needed", fmt::join(names, ", "));
    return names;
}

DecodedFile readExr(const std::filesystem::path& path, Progress* progress) {
    Imf::Header::setMaxImageSize(limits::imageSide, limits::imageSide);
    Imf::InputFile input(path.c_str());
    const Imf::ChannelList& channels = input.header().channels();
    const std::vector<std::string> names = channelsToRead(channels);
    const auto allAre = [&](Imf::PixelType type) {
        return std::ranges::all_of(names, [&](const std::string& name) { return channels[name].type == type; });
    };
    std::pair type{Imf::FLOAT, ScalarType::Float32};
    if (allAre(Imf::HALF)) type = {Imf::HALF, ScalarType::Float16};
    if (allAre(Imf::UINT)) type = {Imf::UINT, ScalarType::Uint32};

    const Imath::Box2i window = input.header().dataWindow();
    DecodedFile file = allocateImage({type.second, names.size()}, static_cast<std::size_t>(window.size().x) + 1,
                                     static_cast<std::size_t>(window.size().y) + 1);
    Imf::FrameBuffer frame;
    for (std::size_t i = 0; i < names.size(); ++i) {
        frame.insert(names[i], Imf::Slice::Make(type.first, &file.bytes[i * bytesOf(type.second)], window,
                                                file.format.bytes(), file.format.bytes() * file.size[0]));
    }
    input.setFrameBuffer(frame);
    constexpr int band = 256;
    for (int y = window.min.y; y <= window.max.y; y += band) {
        report(progress, static_cast<std::size_t>(y - window.min.y), file.size[1]);
        input.readPixels(y, std::min(y + band - 1, window.max.y));
    }
    return file;
}

} // namespace

DecodedFile decodeExr(const std::filesystem::path& path, Progress* progress) {
    try {
        return readExr(path, progress);
    } catch (const Iex::BaseExc& error) {
        refuse("the OpenEXR file is damaged or truncated: {}", error.what());
    }
}

} // namespace texelscope
