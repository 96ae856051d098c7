#pragma once

#include "base/files.hpp"
#include "base/process.hpp"
#include "workspace/dialogue.hpp"

namespace texelscope {

/// The desktop's own file dialog, through kdialog or zenity. It is closed if its owner goes first.
class DesktopDialog {
public:
    /// Null where neither is installed.
    static std::unique_ptr<DesktopDialog> start(const FileRequest& request);

    explicit DesktopDialog(const std::vector<std::string>& command);

    struct Answer {
        Paths paths; ///< none if the user cancelled
        bool failed = false;
    };
    /// Nothing while it is open.
    std::optional<Answer> poll();

private:
    TemporaryFolder folder_;
    std::optional<ChildProcess> child_;
};

} // namespace texelscope
