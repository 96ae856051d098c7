#include "formats/data/data_files.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/file_formats.hpp"
#include "scenario/data_source.hpp"
#include "scenario/host_data.hpp"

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
    if (paths.empty()) refuse("the list of files is empty");
    const EncodedFile each{.stated = request, .options = options, .filesInStack = paths.size(), .progress = progress};
    DecodedFile stack = decodeFile(paths[0], each);
    checkDataBytes(saturatingProduct({stack.bytes.size(), paths.size()}), "the files");
    for (const std::filesystem::path& path : paths.subspan(1)) {
        const DecodedFile next = decodeFile(path, each);
        if (next.size != stack.size || next.format != stack.format) {
            refuse("{} is {} of {}, but {} is {} of {}; stacked files must match", path.string(), describe(next.size),
                   describe(next.format), paths[0].string(), describe(stack.size), describe(stack.format));
        }
        stack.bytes.insert(stack.bytes.end(), next.bytes.begin(), next.bytes.end());
        addNewNotes(stack.notes, next.notes);
        stack.namedFiles.insert(stack.namedFiles.end(), next.namedFiles.begin(), next.namedFiles.end());
    }
    if (paths.size() > 1) stack.size[2] = std::max<std::size_t>(stack.size[2], 1) * paths.size();
    convert(stack, request.type.value_or(stack.format.type));

    Data data{.type = stack.format.type,
              .channels = static_cast<int>(stack.format.channels),
              .size = stack.size,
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
    const std::size_t needed = saturatingProduct({texelCount(data.size), dataFormat(data).bytes()});
    // More than level 0 may be further mip levels, which the scenario's reader checks.
    if (data.values.size() < needed || data.values.size() / 2 > needed) {
        refuse("{} holds {} bytes, but size {} of {} needs {}{}", paths[0].string(), data.values.size(),
               describe(data.size), describe(dataFormat(data)), needed, readNotesAsAside(data));
    }
    for (const std::filesystem::path& path : paths) {
        data.files.push_back(std::filesystem::weakly_canonical(std::filesystem::absolute(path).parent_path()) /
                             path.filename());
    }
    data.stated = request;
    return data;
}

} // namespace texelscope
