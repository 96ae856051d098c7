#include "formats/data/data_files.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/file_formats.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/host_data.hpp"

namespace texelscope {

namespace {

/// Every refusal and note names the file.
DecodedFile decodeFile(const std::filesystem::path& path, EncodedFile input) {
    const std::string content = readFile(path, limits::dataBytes + limits::mebibyte, input.progress);
    input.content = content;
    input.path = path;
    try {
        DecodedFile file = decodeAnyFormat(input);
        for (ReadNote& note : file.notes)
            note.message = fmt::format("in {}, {}", printable(path.filename().string()), note.message);
        return file;
    } catch (const ConversionNeeded& error) {
        throw ConversionNeeded(fmt::format("{}: {}", path.string(), error.what()), error.offered);
    } catch (const LayoutNeeded& error) {
        throw LayoutNeeded(fmt::format("{}: {}", path.string(), error.what()));
    } catch (const UserError& error) {
        refuse("{}: {}", path.string(), error.what());
    }
}

/// A stack of many files gets one note about each key, not one for each file.
void addNewNotes(std::vector<ReadNote>& notes, const std::vector<ReadNote>& more) {
    for (const ReadNote& note : more) {
        if (std::ranges::find(notes, note.field, &ReadNote::field) == notes.end()) notes.push_back(note);
    }
}

StorageFormat storageOf(const DecodedFile& file) {
    return file.compression == Compression::None ? StorageFormat{file.format} : storageFormat(file.compression);
}

bool hasLevels(const DecodedFile& file) { return file.shape && file.shape->levels > 1; }

/// Blocks and mip levels cannot be cut anew, as other values can.
void checkStatedLayout(const std::filesystem::path& path, const DecodedFile& file, const DataLayout& stated) {
    const bool blocks = file.compression != Compression::None;
    if (!file.shape || (!blocks && !hasLevels(file))) return;
    if (stated.size.value_or(file.size) != file.size ||
        stated.channels.value_or(file.format.channels) != file.format.channels ||
        (blocks && stated.type.value_or(file.format.type) != file.format.type)) {
        refuse("{} is {} of {}, which is not as stated; leave data.type, data.channels and data.size out",
               path.string(), describe(file.size), describe(storageOf(file)));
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

Data loadDataFiles(std::span<const std::filesystem::path> paths, const DataLayout& request, Progress* progress,
                   const ReadOptions& options) {
    return loadDataAndShape(paths, request, progress, options).data;
}

LoadedData loadDataAndShape(std::span<const std::filesystem::path> paths, const DataLayout& request, Progress* progress,
                            const ReadOptions& options, Compression rawBlocks) {
    if (paths.empty()) refuse("the list of files is empty");
    const EncodedFile each{.stated = request,
                           .options = options,
                           .filesInStack = paths.size(),
                           .progress = progress,
                           .compression = rawBlocks};
    DecodedFile stack = decodeFile(paths[0], each);
    checkDataBytes(saturatingProduct({stack.bytes.size(), paths.size()}), "the files");
    for (const std::filesystem::path& path : paths.subspan(1)) {
        const DecodedFile next = decodeFile(path, each);
        if (hasLevels(stack) || hasLevels(next))
            refuse("{} has mip levels, so it cannot be stacked with other files",
                   (hasLevels(stack) ? paths[0] : path).string());
        if (next.size != stack.size || storageOf(next) != storageOf(stack)) {
            refuse("{} is {} of {}, but {} is {} of {}; stacked files must match", path.string(), describe(next.size),
                   describe(storageOf(next)), paths[0].string(), describe(stack.size), describe(storageOf(stack)));
        }
        stack.bytes.insert(stack.bytes.end(), next.bytes.begin(), next.bytes.end());
        addNewNotes(stack.notes, next.notes);
        stack.namedFiles.insert(stack.namedFiles.end(), next.namedFiles.begin(), next.namedFiles.end());
    }
    const bool flat = stack.size[2] == 0;
    if (paths.size() > 1) stack.size[2] = std::max<std::size_t>(stack.size[2], 1) * paths.size();
    checkStatedLayout(paths[0], stack, request);
    convert(stack, request.type.value_or(stack.format.type));

    Data data{.type = stack.format.type,
              .channels = static_cast<int>(stack.format.channels),
              .size = stack.size,
              .compression = stack.compression,
              .values = Buffer(std::move(stack.bytes)),
              .readOptions = options,
              .readNotes = std::move(stack.notes),
              .namedFiles = std::move(stack.namedFiles)};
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
    // Values that are cut into other rows no longer lie along the file's axes.
    if (data.size[0] == stack.size[0] && atLeastOne(data.size)[1] == atLeastOne(stack.size)[1])
        data.spacingOfFiles = stack.spacing;
    const std::size_t needed = hostStorage(data).bytes(atLeastOne(data.size));
    // More than level 0 may be further mip levels, which the scenario's reader checks.
    if (data.values.size() < needed || (data.values.size() / 2 > needed && !isCompressed(data) && !stack.shape)) {
        refuse("{} holds {} bytes, but size {} of {} needs {}{}", paths[0].string(), data.values.size(),
               describe(data.size), describe(hostStorage(data)), needed, readNotesAsAside(data));
    }
    for (const std::filesystem::path& path : paths) {
        data.files.push_back(std::filesystem::weakly_canonical(std::filesystem::absolute(path).parent_path()) /
                             path.filename());
    }
    data.stated = request;
    if (stack.shape && paths.size() > 1) stack.shape->layered = stack.shape->layered || stack.shape->cubemap || flat;
    return {std::move(data), isTextureFile(paths[0]) ? stack.shape : std::nullopt};
}

} // namespace texelscope
