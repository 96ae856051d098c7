#include "ui/editor/group_summary.hpp"

#include "base/text.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fetches/launch.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// The labels of the group's fields that are not at their defaults.
std::string changedFields(FieldGroup group, const Scenario& scenario, std::string_view ifNone) {
    static const Scenario untouched;
    std::vector<std::string> labels;
    for (const Field& field : allFields()) {
        if (field.group == group && !field.same(scenario, untouched)) labels.push_back(lowerCase(field.label));
    }
    return labels.empty() ? std::string(ifNone) : fmt::format("sets {}", fmt::join(labels, ", "));
}

std::string partsOf(const Transform& t) {
    const Transform none;
    std::vector<std::string> parts;
    if (t.rotate != 0) parts.push_back(fmt::format("rotated {:g}\u00B0", t.rotate));
    if (t.tilt != none.tilt) parts.push_back(fmt::format("tilted {:g}\u00B0 and {:g}\u00B0", t.tilt[0], t.tilt[1]));
    if (t.scale != none.scale) parts.emplace_back("scaled");
    if (t.shear != none.shear) parts.emplace_back("sheared");
    if (t.shift != none.shift) parts.emplace_back("shifted");
    return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

std::string shortExtent(Extent size) {
    for (std::size_t axis = size.size() - 1; axis > 0 && size[axis] == 1; --axis) size[axis] = 0;
    return describe(size);
}

} // namespace

std::string summaryOf(FieldGroup group, const Scenario& s) {
    switch (group) {
    case FieldGroup::Data: return fmt::format("{} of {}", describe(s.data.size), describe(hostStorage(s.data)));
    case FieldGroup::Resource: return std::string(describe(geometryOf(s)));
    case FieldGroup::Fetch:
        return fmt::format("{}<{}>, {}", keyOf(s.fetch.function), keyOf(s.fetch.type),
                           s.fetch.points.empty() ? shortExtent(resultShape(s))
                                                  : counted(s.fetch.points.size(), "point"));
    case FieldGroup::Transform: return partsOf(s.fetch.transform);
    case FieldGroup::Surface: return std::string(keyOf(s.surface.function));
    case FieldGroup::Mipmaps:
        return hasMipLevels(s) ? counted(hostLevels(s).size(), "level") : changedFields(group, s, "none");
    case FieldGroup::Upload: return changedFields(group, s, "one plain copy");
    case FieldGroup::Launch:
        return s.kernel.square ? "squares the result"
                               : fmt::format("blocks of {}", shortExtent(launchFor(s.kernel, resultShape(s)).block));
    case FieldGroup::About: return printable(s.title);
    default: return changedFields(group, s, "none");
    }
}

} // namespace texelscope
