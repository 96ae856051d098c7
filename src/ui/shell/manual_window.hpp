#pragma once

#include "formats/pages/manual.hpp"
#include "workspace/dialogue.hpp"

namespace texelscope {

/// The dialog that shows the place in the manual which `dialogue.manualPlace` asks for.
class ManualWindow {
public:
    void draw(Dialogue& dialogue);

private:
    void drawContents(Dialogue& dialogue);
    void drawPage(Dialogue& dialogue);

    std::string place_;
    std::string page_;
    std::vector<ManualBlock> blocks_;
    int framesToScroll_ = 0; ///< a page that has just appeared does not know its height yet
};

} // namespace texelscope
