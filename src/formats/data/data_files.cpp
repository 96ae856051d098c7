#include "formats/data/data_files.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/decoders.hpp"
#include "scenario/data_source.hpp"
#include "scenario/host_data.hpp"

namespace texelscope {

namespace {

DecodedFile decodeRaw(std::string_view content, const DataLayout& request) {
    if (!request.type || !request.size) {
        throw LayoutNeeded(
            "this is not PNG, JPEG, OpenEXR, .npy, CSV or TSV; to read it as raw binary, state its type and size");
    }
    const TexelFormat format{*request.type, request.channels.value_or(1)};
    if (content.empty() || content.size() % format.bytes() != 0)
        refuse("{} bytes are not a whole number of {} texels", content.size(), describe(format));
    const auto bytes = std::as_bytes(std::span(content));
    return {format, {content.size() / format.bytes(), 0, 0}, {bytes.begin(), bytes.end()}};
}

/// By content where the format has a signature, since endings are often wrong.
DecodedFile decode(const std::filesystem::path& path, const DataLayout& request, Progress* progress) {
    std::string content = readFile(path, limits::dataBytes + limits::mebibyte, progress);
    const std::string ending = lowerCase(path.extension().string());
    try {
        if (ending == ".raw" || ending == ".bin") return decodeRaw(content, request);
        if (content.starts_with("\x89PNG")) return decodePng(content, progress);
        if (content.starts_with("\xFF\xD8\xFF")) return decodeJpeg(content, progress);
        if (content.starts_with("\x76\x2F\x31\x01")) return decodeExr(path, progress);
        if (content.starts_with("\x93NUMPY")) return decodeNpy(content, request, progress);
        if (ending == ".csv" || ending == ".tsv" || ending == ".txt")
            return decodeCsv(std::move(content), request, progress);
        for (const std::string_view known : {".png", ".jpg", ".jpeg", ".exr", ".npy"}) {
            if (ending == known)
                refuse("it does not begin as a {} file does; it is empty, damaged or of another format", known);
        }
        return decodeRaw(content, request);
    } catch (const ConversionNeeded& error) {
        throw ConversionNeeded(fmt::format("{}: {}", path.string(), error.what()), error.offered);
    } catch (const LayoutNeeded& error) {
        throw LayoutNeeded(fmt::format("{}: {}", path.string(), error.what()));
    } catch (const UserError& error) {
        refuse("{}: {}", path.string(), error.what());
    }
}

void convert(DecodedFile& file, ScalarType type) {
    if (type == file.format.type) return;
    const std::size_t count = file.bytes.size() / bytesOf(file.format.type);
    checkDataBytes(count * bytesOf(type), "the converted data");
    for (std::size_t i = 0; i < count; ++i) {
        const double value = loadScalar(file.format.type, file.bytes.data(), i);
        if (!holds(type, value))
            refuse("value number {}, {}, does not fit the stated type {}", i + 1, value, keyOf(type));
    }
    file.bytes = convertScalars(file.bytes, file.format.type, type);
    file.format.type = type;
}

} // namespace

DecodedFile allocateImage(TexelFormat format, std::size_t width, std::size_t height) {
    if (width == 0 || height == 0 || std::max(width, height) > limits::imageSide) {
        refuse("its header claims {} x {} pixels; each side must be from 1 to {}", width, height, limits::imageSide);
    }
    checkDataBytes(width * height * format.bytes(), fmt::format("its {} x {} pixels", width, height));
    return {format, {width, height, 0}, Bytes(width * height * format.bytes())};
}

Data loadDataFiles(std::span<const std::filesystem::path> paths, const DataLayout& request, Progress* progress) {
    if (paths.empty()) refuse("the list of files is empty");
    DecodedFile stack = decode(paths[0], request, progress);
    checkDataBytes(saturatingProduct({stack.bytes.size(), paths.size()}), "the files");
    for (const std::filesystem::path& path : paths.subspan(1)) {
        const DecodedFile next = decode(path, request, progress);
        if (next.size != stack.size || next.format != stack.format) {
            refuse("{} is {} of {}, but {} is {} of {}; stacked files must match", path.string(), describe(next.size),
                   describe(next.format), paths[0].string(), describe(stack.size), describe(stack.format));
        }
        stack.bytes.insert(stack.bytes.end(), next.bytes.begin(), next.bytes.end());
    }
    if (paths.size() > 1) stack.size[2] = std::max<std::size_t>(stack.size[2], 1) * paths.size();
    convert(stack, request.type.value_or(stack.format.type));

    Data data{.type = stack.format.type,
              .channels = static_cast<int>(stack.format.channels),
              .size = stack.size,
              .values = Buffer(std::move(stack.bytes))};
    const std::size_t channels = request.channels.value_or(stack.format.channels);
    if (stack.format.channels == 3 && channels == 4) {
        data.values = converted(data, {{.channels = 4}}).values;
    } else if (channels != stack.format.channels && !request.size) {
        if (stack.format.channels != 1 || data.size[0] % channels != 0) {
            refuse("{} has {} and a width of {}, which cannot be read as {}", paths[0].string(),
                   counted(stack.format.channels, "channel"), data.size[0], counted(channels, "channel"));
        }
        data.size[0] /= channels;
        if (data.size[0] == 1 && data.size[1] != 0) data.size = {data.size[1], 0, data.size[2]};
    }
    data.channels = static_cast<int>(channels);
    data.size = request.size.value_or(data.size);
    const std::size_t needed = saturatingProduct({texelCount(data.size), dataFormat(data).bytes()});
    // More than level 0 may be further mip levels, which the scenario's reader checks.
    if (data.values.size() < needed || data.values.size() / 2 > needed) {
        refuse("{} holds {} bytes, but size {} of {} needs {}", paths[0].string(), data.values.size(),
               describe(data.size), describe(dataFormat(data)), needed);
    }
    for (const std::filesystem::path& path : paths) {
        data.files.push_back(std::filesystem::weakly_canonical(std::filesystem::absolute(path).parent_path()) /
                             path.filename());
    }
    data.stated = request;
    return data;
}

} // namespace texelscope
