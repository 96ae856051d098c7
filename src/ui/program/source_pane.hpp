#pragma once

#include "ui/program/program_scene.hpp"
#include "ui/widgets/code_editor.hpp"

namespace texelscope {

/// The program's text, with the buttons that run it.
class SourcePane {
public:
    void draw(const ProgramScene& scene);

private:
    void chooseFile(const ProgramScene& scene);
    void drawFileList(const ProgramText& files, float width);

    std::string file_;
    std::map<std::string, CodeEditor> editors_;
};

} // namespace texelscope
