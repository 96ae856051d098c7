#pragma once

#include "scenario/data/shape.hpp"

#include <filesystem>

namespace texelscope {

/// The keys of `ReadOptions`. They act only while files are loaded, so they cannot be edited as other fields are.
constexpr std::array readOptionFields{FieldId::DataOffset,       FieldId::DataBigEndian, FieldId::DataHeaderLines,
                                      FieldId::DataIndexColumns, FieldId::DataSeparator, FieldId::DataSkipEmptyRows,
                                      FieldId::DataPart};

/// Whether the values can be made again from files or from a converted pattern, so that a file need not list them.
bool hasSource(const Data& data);

/// Every file that the values came from.
std::vector<std::filesystem::path> filesRead(const Data& data);

/// With that of the points.
std::vector<std::filesystem::path> filesRead(const Scenario& scenario);

DataLayout layoutOf(const Data& data);

/// Spacings are positive, and metres can state those of atoms.
constexpr double leastSpacing = 1e-15;
inline Spacing spacingOf(const Data& data) { return data.spacing.value_or(data.spacingOfFiles); }

/// The data after one more conversion, which is recorded where there is a source. A pattern is such a source.
/// Refuses a result over the product's limit.
Data converted(Data data, const Conversion& step);

/// The data in another layout: values are converted, and a pattern is simply made in that layout.
Data withLayout(Data data, const DataLayout& layout);

/// The same values and spacing, as if they had been typed.
Data detached(Data data);

/// The same values, which the caller has written to this file as raw binary.
Data storedIn(Data data, const std::filesystem::path& file);

/// The notes on how its files were read, to end a message with. They may explain a count that is not as stated.
std::string readNotesAsAside(const Data& data);

/// Such as "to float32, 4 channels".
std::string describe(const Conversion& step);

} // namespace texelscope
