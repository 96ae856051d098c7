#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/decoding.hpp"
#include "formats/data/zip_archive.hpp"
#include "scenario/data/host_data.hpp"

namespace texelscope {
namespace {

std::string arrayName(const ZipEntry& entry) { return entry.name.substr(0, entry.name.rfind('.')); }

std::string unpackArray(const ZipArchive& archive, const ZipEntry& entry, const EncodedFile& input) {
    // The .npy header comes on top of the values.
    if (entry.size > limits::dataBytes + limits::mebibyte)
        checkDataBytes(std::min<std::size_t>(entry.size, tooLarge), "the array");
    if (entry.size > input.content.size() * bestDeflateRatio)
        refuse("it claims an array of {} bytes, which a file of {} bytes cannot hold", entry.size,
               input.content.size());
    return archive.unpack(entry, input.progress);
}

} // namespace

DecodedFile decodeNpz(const EncodedFile& input) {
    const ZipArchive archive(input.content);
    const std::vector<ZipEntry> entries = archive.entries();
    std::vector<ZipEntry> arrays = entries;
    std::erase_if(arrays, [](const ZipEntry& entry) { return !entry.name.ends_with(".npy"); });
    if (arrays.empty()) {
        if (std::ranges::count(entries, "xl/workbook.xml", &ZipEntry::name) > 0)
            refuse("this is an Excel workbook (xlsx), which Texelscope does not read; save the table as CSV");
        refuse("this is a zip archive with no .npy array in it; unpack it first");
    }
    std::vector<std::string> names;
    names.reserve(arrays.size());
    for (const ZipEntry& array : arrays) names.push_back(arrayName(array));
    const std::string& wanted = input.options.part;
    // Beside the data there are often its axes and settings, which are smaller.
    const auto chosen = wanted.empty() ? std::ranges::max_element(arrays, {}, &ZipEntry::size)
                                       : std::ranges::find(arrays, wanted, arrayName);
    if (chosen == arrays.end())
        refuse("it has no array \"{}\"; data.part can be {}", printable(wanted), quotedNames(names));

    const std::string content = unpackArray(archive, *chosen, input);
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
