#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace texelscope {

/// A modal dialog for choosing files. No packaged C++ library offers one.
class FileDialog {
public:
    using Paths = std::vector<std::filesystem::path>;

    /// With a `suggestedName` it is for saving. `endings` filter the list; empty shows every file.
    FileDialog(std::string title, const std::filesystem::path& folder, std::vector<std::string> endings,
               std::string suggestedName, std::function<void(const Paths&)> chosen);

    /// Returns false once it has closed. What to do with the choice is then in `takeResult`.
    bool draw();
    std::function<void()> takeResult() { return std::move(result_); }

private:
    struct Entry {
        std::string name;
        bool folder = false;
        bool selected = false;
    };

    void enter(const std::filesystem::path& folder);
    bool drawList();
    void accept();

    std::string title_;
    std::vector<std::string> endings_;
    bool saving_;
    std::string name_;
    std::function<void(const Paths&)> chosen_;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string problem_;
    std::filesystem::path replacing_;
    std::function<void()> result_;
};

} // namespace texelscope
