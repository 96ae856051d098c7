#include "ui/platform/desktop_dialog.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fcntl.h>

namespace texelscope {

namespace {

std::vector<std::string> dialogCommand(bool forKde, const FileRequest& request) {
    const bool saves = !request.suggestedName.empty();
    const std::string start =
        (std::filesystem::absolute(request.folder.empty() ? "." : request.folder) / request.suggestedName).string();
    std::string patterns;
    for (const std::string& ending : request.endings)
        patterns += fmt::format("{}*{}", patterns.empty() ? "" : " ", ending);
    if (patterns.empty()) patterns = "*";
    if (forKde && saves) return {"kdialog", "--title", request.title, "--getsavefilename", start, patterns};
    if (forKde)
        return {"kdialog", "--title", request.title, "--getopenfilename",
                start,     patterns,  "--multiple",  "--separate-output"};
    return {"zenity",
            "--file-selection",
            "--title=" + request.title,
            "--filename=" + start,
            "--file-filter=" + patterns,
            saves ? "--save" : "--multiple",
            saves ? "--confirm-overwrite" : "--separator=\n"};
}

} // namespace

std::unique_ptr<DesktopDialog> DesktopDialog::start(const FileRequest& request) {
    const char* desktop = std::getenv("XDG_CURRENT_DESKTOP");
    const bool isKde = desktop != nullptr && std::string_view(desktop).find("KDE") != std::string_view::npos;
    for (const bool forKde : {isKde, !isKde}) {
        try {
            return std::make_unique<DesktopDialog>(dialogCommand(forKde, request));
        } catch (const UserError&) {
            continue; // it is not installed
        }
    }
    return nullptr;
}

DesktopDialog::DesktopDialog(const std::vector<std::string>& command) {
    const FileDescriptor output(::creat((folder_.path() / "chosen").c_str(), S_IRUSR | S_IWUSR));
    child_.emplace(command, ProcessOptions{.outputDescriptor = output.number()});
}

std::optional<DesktopDialog::Answer> DesktopDialog::poll() {
    constexpr int cancelled = 1;
    const std::optional<ProcessEnd> end = child_->poll();
    if (!end) return std::nullopt;
    Answer answer{.failed = end->exitCode != 0 && end->exitCode != cancelled};
    const std::string printed = end->exitCode == 0 ? readFile(folder_.path() / "chosen", limits::mebibyte) : "";
    for (const std::string_view line : split(printed, '\n')) {
        if (line.starts_with('/')) answer.paths.emplace_back(line);
    }
    return answer;
}

} // namespace texelscope
