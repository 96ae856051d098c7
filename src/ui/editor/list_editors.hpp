#pragma once

#include "ui/editor/field_widgets.hpp"

#include <map>

namespace texelscope {

/// The rows for fields that are lists of any length.
class ListEditors {
public:
    void drawContents(const Form& form);
    void drawCoordinates(const Form& form);
    void drawWritePlaces(const Form& form);
    void drawWriteValues(const Form& form);

private:
    /// The text that is being typed. While it is unusable it stays, until the list is changed in another way.
    struct Draft {
        std::string text;
        std::string problem;
        std::string usable; ///< the scenario's own list, when the text became unusable
    };

    void numberBox(Workspace& workspace, FieldId field, const std::string& current,
                   Scenario (*parse)(Scenario, const std::string&));

    std::map<FieldId, Draft> drafts_;
};

void drawConversions(const Form& form);

} // namespace texelscope
