#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/decoding.hpp"
#include "scenario/host_data.hpp"

#include <zip.h>

namespace texelscope {
namespace {

using ZipArchive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

ZipArchive openZip(std::string_view content) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_buffer_create(content.data(), content.size(), 0, &error);
    ZipArchive archive(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr, zip_discard);
    const std::string problem = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (archive) return archive;
    zip_source_free(source);
    refuse("the zip archive is damaged or truncated: {}", problem);
}

std::vector<zip_stat_t> arraysIn(zip_t* archive) {
    std::vector<zip_stat_t> arrays;
    const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive, 0));
    for (zip_uint64_t i = 0; i < count; ++i) {
        zip_stat_t entry{};
        if (zip_stat_index(archive, i, 0, &entry) == 0 && std::string_view(entry.name).ends_with(".npy"))
            arrays.push_back(entry);
    }
    return arrays;
}

std::string arrayName(const zip_stat_t& entry) {
    const std::string_view name = entry.name;
    return std::string(name.substr(0, name.rfind('.')));
}

std::string unpackEntry(zip_t* archive, const zip_stat_t& entry, const EncodedFile& input) {
    // The .npy header comes on top of the values.
    if (entry.size > limits::dataBytes + limits::mebibyte)
        checkDataBytes(std::min<std::size_t>(entry.size, tooLarge), "the array");
    if (entry.size > input.content.size() * bestDeflateRatio)
        refuse("it claims an array of {} bytes, which a file of {} bytes cannot hold", entry.size,
               input.content.size());
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive, entry.index, 0),
                                                                   zip_fclose);
    if (!stream) refuse("its entry {} cannot be unpacked: {}", printable(entry.name), zip_strerror(archive));
    // Asking for a byte more makes libzip reach the end, where it compares the checksum.
    std::string content(entry.size + 1, '\0');
    std::size_t done = 0;
    for (zip_int64_t got = 1; got > 0 && done < content.size(); done += static_cast<std::size_t>(got)) {
        report(input.progress, done, content.size());
        got = zip_fread(stream.get(), &content[done], std::min(content.size() - done, 8 * limits::mebibyte));
        if (got < 0) refuse("its entry {} is damaged: {}", printable(entry.name), zip_file_strerror(stream.get()));
    }
    if (done != entry.size)
        refuse("its entry {} is damaged: it is not of the length that is listed", printable(entry.name));
    content.resize(done);
    return content;
}

} // namespace

DecodedFile decodeNpz(const EncodedFile& input) {
    const ZipArchive archive = openZip(input.content);
    const std::vector<zip_stat_t> arrays = arraysIn(archive.get());
    if (arrays.empty()) {
        if (zip_name_locate(archive.get(), "xl/workbook.xml", 0) >= 0)
            refuse("this is an Excel workbook (xlsx), which Texelscope does not read; save the table as CSV");
        refuse("this is a zip archive with no .npy array in it; unpack it first");
    }
    std::vector<std::string> names;
    names.reserve(arrays.size());
    for (const zip_stat_t& array : arrays) names.push_back(arrayName(array));
    const std::string& wanted = input.options.part;
    // Beside the data there are often its axes and settings, which are smaller.
    const auto chosen = wanted.empty() ? std::ranges::max_element(arrays, {}, &zip_stat_t::size)
                                       : std::ranges::find(arrays, wanted, arrayName);
    if (chosen == arrays.end())
        refuse("it has no array \"{}\"; data.part can be {}", printable(wanted), quotedNames(names));

    const std::string content = unpackEntry(archive.get(), *chosen, input);
    if (!content.starts_with("\x93NUMPY")) refuse("its entry {} is no .npy array", printable(chosen->name));
    EncodedFile entry = input;
    entry.content = content;
    DecodedFile file = decodeNpy(entry);
    if (wanted.empty() && arrays.size() > 1) {
        file.note(FieldId::DataPart, "the array \"{}\" was read, since none is larger; data.part chooses among {}",
                  printable(arrayName(*chosen)), quotedNames(names));
    }
    return file;
}

} // namespace texelscope
