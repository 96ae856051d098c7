#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/arrays/nrrd_header.hpp"
#include "formats/data/decoding.hpp"
#include "scenario/data/host_data.hpp"

#include <cmath>
#include <zlib.h>

namespace texelscope {
namespace {

struct NrrdType {
    ChannelKind kind;
    std::size_t bytes;
    std::string_view names;
};

NrrdType nrrdType(std::string_view name) {
    constexpr auto types = std::to_array<NrrdType>({
        {ChannelKind::Signed, 1, "signed char,int8,int8_t"},
        {ChannelKind::Unsigned, 1, "uchar,unsigned char,uint8,uint8_t"},
        {ChannelKind::Signed, 2, "short,short int,signed short,signed short int,int16,int16_t"},
        {ChannelKind::Unsigned, 2, "ushort,unsigned short,unsigned short int,uint16,uint16_t"},
        {ChannelKind::Signed, 4, "int,signed int,int32,int32_t"},
        {ChannelKind::Unsigned, 4, "uint,unsigned int,uint32,uint32_t"},
        {ChannelKind::Signed, 8,
         "longlong,long long,long long int,signed long long,signed long long int,int64,int64_t"},
        {ChannelKind::Unsigned, 8, "ulonglong,unsigned long long,unsigned long long int,uint64,uint64_t"},
        {ChannelKind::Float, 4, "float"},
        {ChannelKind::Float, 8, "double"},
    });
    const std::string wanted = lowerCase(name);
    for (const NrrdType& type : types) {
        if (std::ranges::count(split(type.names, ','), wanted) != 0) return type;
    }
    refuse("its type \"{}\" is not a plain integer or float type", printable(name.substr(0, 40)));
}

/// The fastest axis first.
std::vector<std::size_t> nrrdSides(const NrrdHeader& header) {
    const std::size_t dimensions = headerCount(header.required("dimension"), "dimension");
    if (dimensions == 0 || dimensions > 4) refuse("it has {} dimensions; 1 to 4 are possible", dimensions);
    std::vector<std::size_t> sides;
    for (const std::string_view word : header.words("sizes")) sides.push_back(headerCount(word, "size"));
    if (sides.size() != dimensions || std::ranges::count(sides, 0U) != 0)
        refuse("its header is damaged: the sizes \"{}\" do not suit {}", printable(header.value("sizes").substr(0, 40)),
               counted(dimensions, "dimension"));
    return sides;
}

std::endian nrrdByteOrder(const NrrdHeader& header) {
    const std::string order = lowerCase(header.required("endian"));
    if (order != "big" && order != "little") refuse("its header is damaged: endian is neither big nor little");
    return order == "big" ? std::endian::big : std::endian::little;
}

/// The first `wanted` bytes of a gzip stream, or of several in a row, and one more if there are more.
Bytes gunzip(std::string_view packed, std::size_t wanted, Progress* progress) {
    if (wanted > packed.size() * bestDeflateRatio)
        refuse("it is truncated: its header calls for {} bytes, which {} compressed ones cannot hold", wanted,
               packed.size());
    checkDataBytes(wanted, "its values");
    z_stream stream{};
    constexpr int gzipOrZlib = MAX_WBITS + 32;
    if (inflateInit2(&stream, gzipOrZlib) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
    stream.next_in = const_cast<Bytef*>(reinterpret_cast<const Bytef*>(packed.data()));
    stream.avail_in = static_cast<uInt>(packed.size());
    // With room for a byte more, zlib goes on to the checksum.
    Bytes bytes(wanted + 1);
    std::size_t done = 0;
    const auto anotherFollows = [&] { return packed.substr(packed.size() - stream.avail_in).starts_with("\x1F\x8B"); };
    for (int status = Z_OK; done < wanted || (done == wanted && (status != Z_STREAM_END || anotherFollows()));) {
        report(progress, done, wanted);
        if (status == Z_STREAM_END) inflateReset(&stream);
        const std::size_t room = std::min(bytes.size() - done, 8 * limits::mebibyte);
        stream.next_out = reinterpret_cast<Bytef*>(&bytes[done]);
        stream.avail_out = static_cast<uInt>(room);
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            refuse("its compressed values are damaged or truncated: {}",
                   stream.msg != nullptr ? stream.msg : "they end early");
        done += room - stream.avail_out;
    }
    bytes.resize(done);
    return bytes;
}

/// The surplus may lie before the values, after them, or among them if the sizes are wrong. Only a byte skip says
/// which.
void refuseSurplusBytes(const NrrdHeader& header, std::size_t needed, std::string_view present) {
    if (!header.value("byteskip").empty()) return;
    refuse("its sizes call for {} bytes, and there are {}, so which are the texels is not known; correct the sizes, or "
           "add the line \"byte skip: N\" to its header, with the number of bytes that come before them",
           needed, present);
}

Bytes nrrdBinaryValues(const NrrdHeader& header, const std::string& encoding, std::string_view rest, std::size_t needed,
                       Progress* progress) {
    const bool atTheEnd = encoding == "raw" && header.value("byteskip") == "-1";
    const std::size_t skipped = atTheEnd ? rest.size() - std::min(needed, rest.size())
                                         : headerCount(header.value("byteskip", "0"), "byte skip");
    if (encoding == "gzip" || encoding == "gz") {
        Bytes bytes = gunzip(rest, skipped + needed, progress);
        if (bytes.size() > skipped + needed) refuseSurplusBytes(header, needed, "more");
        bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(skipped));
        bytes.resize(needed);
        return bytes;
    }
    if (encoding != "raw")
        refuse("NRRD's {} encoding is not read; save it with gzip or with none", printable(encoding.substr(0, 40)));
    requireBytes(skipped + needed, rest.size());
    // An editor or a shell ends the file with a line's end.
    if (const std::string_view surplus = rest.substr(skipped + needed);
        !surplus.empty() && surplus != "\n" && surplus != "\r\n")
        refuseSurplusBytes(header, needed, std::to_string(rest.size()));
    const auto values = std::as_bytes(std::span(rest)).subspan(skipped, needed);
    return {values.begin(), values.end()};
}

/// `type` is empty for 64-bit integers, which come out as they would from a binary file.
Bytes nrrdTextValues(std::string_view text, std::size_t count, const NrrdType& stored, std::optional<ScalarType> type,
                     Progress* progress) {
    requireBytes(count, text.size());
    std::string spaced(text);
    std::ranges::replace(spaced, ',', ' ');
    std::string_view rest = spaced;
    Bytes bytes(count * stored.bytes);
    for (std::size_t i = 0; i < count; ++i) {
        if (i % 65536 == 0) report(progress, i, count);
        const std::string_view word = takeWord(rest);
        if (word.empty()) refuse("it is truncated: its sizes call for {} values, and there are {}", count, i);
        const std::optional<double> value = parseNumber(word);
        if (!value || !(type ? holds(*type, *value) : *value == std::trunc(*value) && std::abs(*value) < 0x1p63))
            refuse("value number {}, \"{}\", is not a number of its type", i + 1, printable(word.substr(0, 40)));
        if (type) {
            storeScalar(*type, bytes.data(), i, *value);
        } else {
            const auto whole = static_cast<std::int64_t>(*value);
            std::memcpy(&bytes[i * sizeof whole], &whole, sizeof whole);
        }
    }
    if (parseNumber(takeWord(rest)))
        refuse("its sizes call for {}, and there are more; correct the sizes", counted(count, "value"));
    return bytes;
}

/// The axis that the header says is no place in space, or else the first where only channels explain it.
std::optional<std::size_t> nrrdChannelAxis(const NrrdHeader& header, std::span<const std::size_t> sides,
                                           const DataLayout& stated) {
    if (sides.size() == 1 || (sides.size() < 4 && stated.channels == 1U)) return std::nullopt;
    const std::vector<std::string_view> kinds = header.words("kinds");
    for (std::size_t axis = 0; axis < std::min(kinds.size(), sides.size()); ++axis) {
        const std::string kind = lowerCase(kinds[axis]);
        const bool isPlace = kind == "domain" || kind == "space" || kind == "time" || kind == "???" || kind == "none";
        if (!isPlace && sides[axis] <= 4) return axis;
    }
    if (sides.size() < 4) {
        const bool directionless = header.value("spacedirections").starts_with("none") && sides[0] <= 4;
        return directionless || stated.channels == sides[0] ? std::optional<std::size_t>(0) : std::nullopt;
    }
    if (sides[0] <= 4) return 0;
    if (sides[3] > 4) refuse("it has 4 dimensions, and neither the first nor the last is of 1 to 4 channels");
    return 3;
}

Spacing nrrdSpacing(const NrrdHeader& header, std::span<const std::size_t> sides,
                    std::optional<std::size_t> channelAxis) {
    std::array<StatedStep, 3> steps{};
    for (std::size_t axis = 0, placed = 0; axis < sides.size() && placed < steps.size(); ++axis) {
        if (axis != channelAxis) steps[placed++] = header.stepAlong(axis, sides[axis]);
    }
    return spacingFrom(steps);
}

/// Makes `axis` the channels, which are the fastest.
void interleaveAxis(DecodedFile& file, std::span<const std::size_t> sides, std::size_t axis) {
    const std::size_t channels = file.format.channels = sides[axis];
    std::size_t faster = 1;
    for (const std::size_t side : sides.first(axis)) faster *= side;
    if (faster == 1) return;
    const std::size_t valueBytes = bytesOf(file.format.type);
    Bytes bytes(file.bytes.size());
    for (std::size_t i = 0; i < bytes.size() / valueBytes; ++i) {
        const std::size_t texel = i / channels;
        const std::size_t from = (texel / faster * channels + i % channels) * faster + texel % faster;
        std::memcpy(&bytes[i * valueBytes], &file.bytes[from * valueBytes], valueBytes);
    }
    file.bytes = std::move(bytes);
}

} // namespace

DecodedFile decodeNrrd(const EncodedFile& input) {
    std::string_view rest = input.content;
    const NrrdHeader header(rest);
    const NrrdType stored = nrrdType(header.required("type"));
    std::vector<std::size_t> sides = nrrdSides(header);
    std::size_t count = 1;
    for (const std::size_t side : sides) count = saturatingProduct({count, side});
    checkDataBytes(saturatingProduct({count, stored.bytes}), "its values");

    std::string sideFile;
    std::vector<std::filesystem::path> namedFiles;
    if (const std::string_view name = header.value("datafile"); !name.empty()) {
        if (name.starts_with("LIST") ||
            (name.find('%') != std::string_view::npos && name.find(' ') != std::string_view::npos))
            refuse("its values are spread over several files, which is not read; save it as one .nrrd file");
        sideFile = readFile(input.path.parent_path() / name, limits::dataBytes + limits::mebibyte, input.progress);
        rest = sideFile;
        namedFiles.push_back(
            std::filesystem::weakly_canonical(std::filesystem::absolute(input.path).parent_path() / name));
    }
    for (std::size_t lines = headerCount(header.value("lineskip", "0"), "line skip"); lines > 0 && !rest.empty();
         --lines)
        takeLine(rest);

    const std::optional<ScalarType> type = scalarType(stored.kind, static_cast<int>(stored.bytes) * 8);
    DecodedFile file{.format = {type.value_or(ScalarType::Float64), 1}, .namedFiles = std::move(namedFiles)};
    const std::string encoding = lowerCase(header.required("encoding"));
    if (encoding == "ascii" || encoding == "text" || encoding == "txt") {
        takeBytes(rest, headerCount(header.value("byteskip", "0"), "byte skip"));
        file.bytes = nrrdTextValues(rest, count, stored, type, input.progress);
    } else {
        file.bytes = nrrdBinaryValues(header, encoding, rest, count * stored.bytes, input.progress);
        if (stored.bytes > 1) toNativeOrder(file.bytes, stored.bytes, nrrdByteOrder(header));
    }
    if (!type) widenIntegers(file.bytes, stored.kind, input.stated);

    const std::optional<std::size_t> axis = nrrdChannelAxis(header, sides, input.stated);
    file.spacing = nrrdSpacing(header, sides, axis);
    if (axis) {
        interleaveAxis(file, sides, *axis);
        sides.erase(sides.begin() + static_cast<std::ptrdiff_t>(*axis));
    } else if (sides.size() == 3 && sides[0] > 1 && sides[0] <= 4 && sides[1] > 4 && header.value("kinds").empty() &&
               !input.stated.channels) {
        file.note(FieldId::DataChannels,
                  "the first axis, of {0}, was read as x; data.channels = {0} reads it as channels", sides[0]);
    }
    std::ranges::copy(sides, file.size.begin());
    return file;
}

} // namespace texelscope
