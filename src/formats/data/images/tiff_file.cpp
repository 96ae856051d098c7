#include "formats/data/images/tiff_file.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <array>
#include <cstdio>
#include <cstring>

namespace texelscope {

TiffFile::TiffFile(std::string_view content) : content_(content) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), limits::dataBytes);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepError, this);
    // Warnings are about tags that libtiff does not know, which most instruments write.
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->content_.size(); };
    handle_.reset(
        TIFFClientOpenExt("TIFF", "rm", this, read, write, seek, close, size, nullptr, nullptr, options.get()));
    check(handle_ != nullptr);
}

void TiffFile::check(bool succeeded) const {
    if (!succeeded) refuse("the TIFF is damaged or truncated: {}", printable(error_));
}

tmsize_t TiffFile::read(thandle_t self, void* out, tmsize_t count) {
    const TiffFile& file = *static_cast<const TiffFile*>(self);
    if (file.position_ >= file.content_.size()) return 0;
    const std::size_t copied =
        file.content_.copy(static_cast<char*>(out), static_cast<std::size_t>(count), file.position_);
    file.position_ += copied;
    return static_cast<tmsize_t>(copied);
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int whence) {
    const TiffFile& file = *static_cast<const TiffFile*>(self);
    if (whence == SEEK_SET) file.position_ = 0;
    if (whence == SEEK_END) file.position_ = file.content_.size();
    return file.position_ += offset;
}

[[gnu::format(printf, 4, 0)]]
int TiffFile::keepError(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 256> message{};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    static_cast<TiffFile*>(self)->error_ = message.data();
    return 1;
}

} // namespace texelscope
