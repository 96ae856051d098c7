#include "formats/data/file_formats.hpp"

#include "base/text.hpp"
#include "formats/data/arrays/text_cells.hpp"
#include "formats/data/unread_formats.hpp"

namespace texelscope {
namespace {

using namespace std::string_view_literals;

/// Which of the read options a format takes.
enum class Options : std::uint8_t { None, Raw, Text, Part };

struct FileFormat {
    std::string_view name;
    std::string_view endings;
    DecodedFile (*decode)(const EncodedFile&);
    Options options = Options::None;
    bool (*begins)(std::string_view content) = nullptr;
};

bool beginsAsTiff(std::string_view content) {
    return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                               [&](std::string_view signature) { return content.starts_with(signature); });
}

bool beginsAsNetpbm(std::string_view content) {
    if (content.size() < 4 || content[0] != 'P' || "123456fF"sv.find(content[1]) == std::string_view::npos)
        return false;
    const std::size_t next = content.find_first_not_of(" \t\r\n", 2);
    return next != std::string_view::npos &&
           (content[next] == '#' || (next > 2 && content[next] >= '0' && content[next] <= '9'));
}

/// Two letters prove little, so the length of the header that follows must be a small number too.
bool beginsAsBmp(std::string_view content) {
    return content.starts_with("BM") && content.size() >= 18 && content[14] >= 12 &&
           content.substr(15, 3) == "\0\0\0"sv;
}

constexpr FileFormat rawFormat{"raw binary", ".raw .bin", decodeRaw, Options::Raw};
constexpr FileFormat textFormat{"text", ".csv .tsv .txt", decodeCsv, Options::Text};
constexpr auto signedFormats = std::to_array<FileFormat>({
    {"a PNG", ".png", decodePng, Options::None, [](std::string_view c) { return c.starts_with("\x89PNG"); }},
    {"a JPEG", ".jpg .jpeg", decodeJpeg, Options::None,
     [](std::string_view c) { return c.starts_with("\xFF\xD8\xFF"); }},
    {"an OpenEXR file", ".exr", decodeExr, Options::Part, [](std::string_view c) { return c.starts_with("v/1\x01"); }},
    {"a TIFF", ".tif .tiff", decodeTiff, Options::Part, beginsAsTiff},
    {"a Netpbm image", ".pbm .pgm .ppm .pnm .pfm", decodeNetpbm, Options::None, beginsAsNetpbm},
    {"a BMP", ".bmp", decodeBmp, Options::None, beginsAsBmp},
    {"a Radiance HDR image", ".hdr .rgbe", decodeRadiance, Options::None,
     [](std::string_view c) { return c.starts_with("#?RADIANCE") || c.starts_with("#?RGBE"); }},
    // A PVM volume begins with "DDS v3".
    {"a DDS texture", ".dds", decodeDds, Options::None,
     [](std::string_view c) { return c.starts_with("DDS ") && !c.starts_with("DDS v"); }},
    {"a KTX texture", ".ktx .ktx2", decodeKtx, Options::None,
     [](std::string_view c) { return c.starts_with("\xABKTX "); }},
    {"an NRRD file", ".nrrd .nhdr", decodeNrrd, Options::None,
     [](std::string_view c) { return c.starts_with("NRRD00"); }},
    {"an .npy file", ".npy", decodeNpy, Options::None, [](std::string_view c) { return c.starts_with("\x93NUMPY"); }},
    {"an .npz file", ".npz", decodeNpz, Options::Part,
     [](std::string_view c) { return c.starts_with("PK\x03\x04") || c.starts_with("PK\x05\x06"); }},
});

template <class Matches> const FileFormat* findFormat(Matches matches) {
    const auto found = std::ranges::find_if(signedFormats, matches);
    return found == signedFormats.end() ? nullptr : &*found;
}

[[noreturn]] void refuseUnread(const UnreadFormat& format) {
    refuse("this is {}, which Texelscope does not read; {}", format.name, format.advice);
}

DecodedFile decodeAs(const FileFormat& format, const EncodedFile& input) {
    const auto check = [&](FieldId field, bool given, Options takenBy) {
        if (given && format.options != takenBy) refuse("{} does not apply to {}", keyOf(field), format.name);
    };
    const ReadOptions& options = input.options;
    check(FieldId::DataBigEndian, options.bigEndian, Options::Raw);
    check(FieldId::DataHeaderLines, options.headerLines.has_value(), Options::Text);
    check(FieldId::DataIndexColumns, options.indexColumns.has_value(), Options::Text);
    check(FieldId::DataSeparator, !options.separator.empty(), Options::Text);
    check(FieldId::DataSkipEmptyRows, options.skipEmptyRows, Options::Text);
    check(FieldId::DataPart, !options.part.empty(), Options::Part);
    return format.decode(input);
}

/// Bytes can look like text by chance. They are raw where the stated layout fits them and does not fit the text.
DecodedFile decodeTextOrRaw(const EncodedFile& input) {
    if (!fitsAsRaw(input)) return decodeAs(textFormat, input);
    try {
        DecodedFile file = decodeAs(textFormat, input);
        const std::size_t stated = texelCount(*input.stated.size) * input.stated.channels.value_or(1);
        return texelCount(file.size) * input.filesInStack == stated ? std::move(file) : decodeAs(rawFormat, input);
    } catch (const UserError&) {
        return decodeAs(rawFormat, input);
    }
}

} // namespace

DecodedFile decodeAnyFormat(const EncodedFile& input) {
    const std::string name = lowerCase(input.path.filename().string());
    const bool namedRaw = hasEnding(name, rawFormat.endings);
    const bool hasLayout = (input.stated.type || input.compression != Compression::None) && input.stated.size;
    if (input.options.offset != 0 || (namedRaw && hasLayout)) return decodeAs(rawFormat, input);

    const FileFormat* byEnding = findFormat([&](const FileFormat& f) { return hasEnding(name, f.endings); });
    const FileFormat* bySignature = findFormat([&](const FileFormat& f) { return f.begins(input.content); });
    const std::optional<UnreadFormat> unreadByEnding = unreadFormatWithEnding(name);
    const std::optional<UnreadFormat> unreadBySignature = unreadFormatWithSignature(input.content);
    // Raw values can begin as any signature does, and then only their length tells.
    if (byEnding == nullptr && (bySignature != nullptr || unreadBySignature) && fitsAsRaw(input))
        return decodeAs(rawFormat, input);
    // Workbooks and PyTorch files are zip archives, as an .npz is.
    if (unreadByEnding && bySignature != nullptr && bySignature->decode == decodeNpz) refuseUnread(*unreadByEnding);
    if (bySignature != nullptr) return decodeAs(*bySignature, input);

    const bool namedText = hasEnding(name, textFormat.endings);
    if (namedText && (!unreadBySignature || looksLikeNumbersInText(input.content))) return decodeAs(textFormat, input);
    if (unreadByEnding && !fitsAsRaw(input)) refuseUnread(*unreadByEnding);
    if (unreadBySignature) refuseUnread(*unreadBySignature);
    if (byEnding != nullptr)
        refuse("it does not begin as {} does; it is empty, damaged or of another format", byEnding->name);
    if (!namedRaw && looksLikeNumbersInText(input.content)) return decodeTextOrRaw(input);
    return decodeAs(rawFormat, input);
}

} // namespace texelscope
