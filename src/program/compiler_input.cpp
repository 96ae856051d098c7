#include "program/compiler_input.hpp"

#include "program/included_names.hpp"

#include <algorithm>
#include <array>
#include <fstream>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

/// Copies lie as their files do, so that they find each other.
fs::path mirrorOf(const fs::path& path, const fs::path& folder) {
    return folder / "copies" / fs::absolute(path).lexically_normal().relative_path();
}

/// A compiler ignores -I for these, and would take copies of their headers for the user's own.
bool isSystemFolder(const fs::path& folder) {
    constexpr std::array<std::string_view, 3> known{"/usr/include/", "/usr/local/include/",
                                                    "/usr/include/x86_64-linux-gnu/"};
    return std::ranges::count(known, (folder / "").lexically_normal().string()) > 0;
}

/// A program's files, and every header that they may include. A compiler cannot be asked for those, since it does
/// not see the includes of a file that it cannot read.
class ReachedFiles {
public:
    explicit ReachedFiles(const BuildOptions& options) : options_(options) {
        for (const auto& [name, text] : options.edited) files_[identityOf(name)] = {name, text};
        for (const auto& [name, text] : options.edited) reach(name);
        for (const std::string& file : options.files) reach(file);
        for (const std::string& definition : options.definitions) noteMacroNames(fileNamesIn(definition));
        for (std::size_t scanned = 0; scanned < paths_.size();) {
            while (scanned < paths_.size()) scan(fs::path(paths_[scanned++]));
            for (const fs::path& folder : foldersWithMacroIncludes_) {
                for (const std::string& name : namesInMacros_) lookFor(name, folder);
            }
        }
    }

    [[nodiscard]] bool needCopies() const { return hasForeignText_ || !options_.edited.empty(); }
    [[nodiscard]] const std::set<fs::path>& foldersWithMacroIncludes() const { return foldersWithMacroIncludes_; }
    [[nodiscard]] const std::vector<fs::path>& paths() const { return paths_; }

    void copyInto(const fs::path& folder) const {
        // A path such as a/../b needs a too.
        for (const fs::path& passed : passedFolders_) fs::create_directories(mirrorOf(passed, folder));
        std::map<fs::path, fs::path> copies;
        for (const fs::path& path : paths_) {
            const fs::path place = mirrorOf(path, folder);
            const fs::path identity = identityOf(path);
            fs::create_directories(place.parent_path());
            const auto [first, isFirst] = copies.try_emplace(identity, files_.contains(identity) ? place : identity);
            // One file under two names must stay one, for #pragma once.
            if (isFirst && files_.contains(identity)) write(files_.at(identity), place, folder);
            else fs::create_symlink(first->second, place);
        }
    }

private:
    struct File {
        std::string name;
        std::string text;
    };

    static void write(const File& file, const fs::path& place, const fs::path& folder) {
        if (file.name.find_first_of("\"\\\n") != std::string::npos)
            refuse("{} has a quote, a backslash or a line break in its name, so it compiles only unedited and as plain "
                   "UTF-8",
                   file.name);
        std::ofstream copy(place, std::ios::binary);
        copy << "#line 1 \"" << file.name << "\"\n";
        std::string_view rest = file.text;
        for (const std::string_view name : includedNamesIn(file.text).written) {
            if (std::error_code ignored; !name.starts_with('/') || !fs::exists(name, ignored)) continue;
            const auto start = static_cast<std::size_t>(name.data() - rest.data());
            copy << rest.substr(0, start) << mirrorOf(name, folder).string();
            rest.remove_prefix(start + name.size());
        }
        if (!(copy << rest << std::flush)) refuse("cannot write {}", place.string());
    }

    void reach(const fs::path& path) {
        for (fs::path passed; const fs::path& part : fs::absolute(path)) {
            if (part == "..") passedFolders_.insert(passed);
            passed /= part;
        }
        if (places_.insert(fs::absolute(path).lexically_normal()).second) paths_.push_back(path);
    }

    void lookFor(std::string_view name, const fs::path& includersFolder) {
        const auto lookIn = [&](const fs::path& folder) {
            std::error_code ignored;
            const fs::path path = folder / name;
            if (fs::is_regular_file(path, ignored) || files_.contains(identityOf(path))) reach(path);
        };
        lookIn(includersFolder);
        for (const std::string& folder : options_.includeFolders) {
            if (!isSystemFolder(folder)) lookIn(folder);
        }
    }

    void noteMacroNames(const std::vector<std::string_view>& names) {
        for (const std::string_view name : names) namesInMacros_.emplace(name);
    }

    void scan(const fs::path& path) {
        const fs::path identity = identityOf(path);
        if (!files_.contains(identity)) {
            try {
                DecodedText source = readSource(path, options_.encodings);
                hasForeignText_ = hasForeignText_ || source.text != source.bytes;
                files_[identity] = {path.string(), std::move(source.text)};
            } catch (const UserError&) {
                return; // the compiler says what is wrong, if it comes to that file
            }
        }
        const IncludedNames names = includedNamesIn(files_.at(identity).text);
        for (const std::string_view name : names.written) lookFor(name, path.parent_path());
        noteMacroNames(names.inMacros);
        if (names.includesByMacro) foldersWithMacroIncludes_.insert(path.parent_path());
    }

    const BuildOptions& options_;
    std::map<fs::path, File> files_; ///< by identity
    std::vector<fs::path> paths_;    ///< as a compiler spells them
    std::set<fs::path> places_;      ///< the same, in full
    std::set<fs::path> passedFolders_;
    std::set<std::string> namesInMacros_;
    std::set<fs::path> foldersWithMacroIncludes_;
    bool hasForeignText_ = false;
};

} // namespace

CompilerInput prepareInput(const BuildOptions& options, const fs::path& folder) {
    const ReachedFiles reached(options);
    const bool usesCopies = reached.needCopies();
    CompilerInput input;
    for (const std::string& file : options.files) {
        // A compiler would take a name that starts with one of these for an option.
        const std::string plain = file.starts_with('-') || file.starts_with('@') ? "./" + file : file;
        input.files[file] = usesCopies ? mirrorOf(file, folder).string() : plain;
    }
    for (const std::string& included : options.includeFolders) {
        if (usesCopies) {
            fs::create_directories(mirrorOf(included, folder));
            input.flags.push_back("-I" + mirrorOf(included, folder).string());
        }
        input.flags.push_back("-I" + included);
    }
    if (usesCopies) {
        reached.copyInto(folder);
        // A name that a macro pastes together has no copy.
        for (const fs::path& own : reached.foldersWithMacroIncludes())
            input.flags.insert(input.flags.end(),
                               {"-I", mirrorOf(own / ".", folder).string(), "-I", fs::absolute(own / ".").string()});
    }
    for (const std::string& definition : options.definitions) input.flags.push_back("-D" + definition);
    return input;
}

std::vector<fs::path> reachablePaths(const BuildOptions& options) { return ReachedFiles(options).paths(); }

} // namespace texelscope
