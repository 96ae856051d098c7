#include "ui/widgets/finding_widgets.hpp"

#include "ui/widgets/widgets.hpp"

namespace texelscope {

void drawEffects(const ShownFinding& shown, const std::function<std::string(const SourceLine&)>& nameOf) {
    for (const Finding* symptom : shown.symptoms) {
        paragraph(nameOf ? fmt::format("Effect at {}: {}", nameOf(symptom->place.line()), sentencesOf(*symptom))
                         : fmt::format("Effect: {}", sentencesOf(*symptom)),
                  palette().dim);
        markItem(fmt::format("symptom.{}", keyOf(symptom->id)), symptom->message);
    }
}

bool explainLink(const std::string& label, FindingId id) {
    const bool clicked = ImGui::TextLink(label.c_str());
    markItem(fmt::format("explain.{}", keyOf(id)));
    tooltip(fmt::format("Opens the page on {}, with a wrong and a right example", keyOf(id)));
    return clicked;
}

} // namespace texelscope
