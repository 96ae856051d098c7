#pragma once

#include "formats/data/stated_spacing.hpp"

#include <map>
#include <string>
#include <vector>

namespace texelscope {

/// The fields of an NRRD file. They are named without spaces, since the format allows both spellings.
class NrrdHeader {
public:
    /// Takes the header off the front of `rest`, whose text must outlive this.
    explicit NrrdHeader(std::string_view& rest);

    [[nodiscard]] std::string_view value(std::string_view name, std::string_view otherwise = {}) const;
    [[nodiscard]] std::string_view required(std::string_view name) const;
    [[nodiscard]] std::vector<std::string_view> words(std::string_view name) const;

    /// Between the `samples` samples along an axis, by whichever field states it.
    [[nodiscard]] StatedStep stepAlong(std::size_t axis, std::size_t samples) const;

private:
    [[nodiscard]] std::string_view word(std::string_view name, std::size_t axis) const;

    std::map<std::string, std::string_view, std::less<>> fields_;
};

} // namespace texelscope
