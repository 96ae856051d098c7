#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tiffio.h>

namespace texelscope {

/// libtiff's handle on a file in memory, with its errors kept rather than printed.
class TiffFile {
public:
    /// The content must outlive this.
    explicit TiffFile(std::string_view content);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() = default;

    [[nodiscard]] TIFF* get() const { return handle_.get(); }

    /// A tag of the current page. `T` must be the type that libtiff gives that tag.
    template <class T> [[nodiscard]] T tag(std::uint32_t id, T otherwise = {}) const {
        TIFFGetField(get(), id, &otherwise);
        return otherwise;
    }

    /// Refuses the file, with libtiff's last error, unless `succeeded`.
    void check(bool succeeded) const;

private:
    static tmsize_t read(thandle_t self, void* out, tmsize_t count);
    static toff_t seek(thandle_t self, toff_t offset, int whence);
    static int keepError(TIFF* tiff, void* self, const char* module, const char* format, va_list arguments);

    std::string_view content_;
    // libtiff changes these through its callbacks.
    mutable std::uint64_t position_ = 0;
    mutable std::string error_ = "it ends early";
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

} // namespace texelscope
