#pragma once

#include "ui/program/debug/thread_session.hpp"
#include "ui/widgets/code_editor.hpp"

namespace texelscope {

/// The program's text, with the buttons that run it, and a thread's values beside their lines.
class SourcePane {
public:
    void draw(const ProgramScene& scene, const ThreadSession& session);

private:
    void chooseFile(const ProgramScene& scene);
    void drawFileList(const ProgramText& files, float width);

    std::string file_;
    std::map<std::string, CodeEditor> editors_;
};

} // namespace texelscope
