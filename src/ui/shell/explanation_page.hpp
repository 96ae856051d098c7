#pragma once

#include "diagnose/explanation.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// The dialog that shows the page which `dialogue.explained` asks for.
class ExplanationPage {
public:
    void draw(Workspace& workspace);

private:
    std::optional<Explanation> page_;
};

} // namespace texelscope
