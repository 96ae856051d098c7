#include "cli/patched_files.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/streams.hpp"
#include "program/compiler_input.hpp"

#include <unistd.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

fs::path wholePath(const fs::path& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool isSameFile(const fs::path& first, const fs::path& second) {
    std::error_code ignored;
    return fs::equivalent(first, second, ignored);
}

bool isBrokenLink(const fs::path& path) {
    std::error_code ignored;
    return fs::is_symlink(path, ignored) && !fs::exists(path, ignored);
}

[[noreturn]] void refuseOccupied(const fs::path& target, const std::string& name) {
    refuse("{} is there already, and holds something other than {}, so nothing was written. Remove it, or name "
           "another folder",
           target.string(), name);
}

void makeFolderFor(const fs::path& file) {
    std::error_code error;
    if (file.has_parent_path()) fs::create_directories(file.parent_path(), error);
    if (error) refuse("cannot make {}: {}", file.parent_path().string(), error.message());
}

/// Whether it has most of the source's lines.
bool isVersionOf(std::string_view bytes, std::string_view source) {
    const std::vector<std::string_view> lines = split(source, '\n');
    const auto isKept = [&](std::string_view line) { return bytes.find(line) != std::string_view::npos; };
    return bytes.size() <= mostSourceBytes && 2 * std::ranges::count_if(lines, isKept) > std::ssize(lines);
}

} // namespace

PatchedFiles::PatchedFiles(BuildOptions build, Sources sources, fs::path output)
    : build_(std::move(build)), output_(std::move(output)) {
    // Another compiler, or other flags, may need a header that this build skipped.
    const std::vector<fs::path> paths = reachablePaths(build_);
    for (const fs::path& path : paths) sources.add(path.string());
    original_ = sources.texts();
    for (const fs::path& path : paths) {
        const std::string name = sources.nameOf(path).value_or("");
        if (original_.contains(name) && wholePath(name) != wholePath(path)) otherNames_[path.string()] = name;
    }
    if (output_ == standardStream || isFolder()) return;
    std::vector<fs::path> inputs;
    for (const auto& [name, text] : original_) {
        if (name != build_.files[0]) inputs.emplace_back(name);
    }
    refuseToReplace(output_, inputs);
    if (!fs::is_regular_file(output_)) return;
    replaced_ = readFile(output_, limits::dataBytes);
    // It may well be the program's own data.
    if (!isSourceFile(output_) && !replaced_->empty() &&
        !isVersionOf(*replaced_, bytesOf(build_.files[0], original_.at(build_.files[0]))))
        refuse("{} is there already, and is no source file. Remove it, or give another name", output_.string());
}

std::string PatchedFiles::bytesOf(const std::string& name, const std::string& text) const {
    return asSavedIn(name, text, build_.encodings);
}

/// The current folder if the program lies in it, widened until it holds all that must go with the sources. A header
/// that is unchanged, and found through -I, can stay where it is.
fs::path PatchedFiles::rootOf(const std::vector<std::string>& changed) const {
    const fs::path first = wholePath(build_.files[0]);
    fs::path root = isWithin(first, fs::current_path()) ? fs::current_path() : first.parent_path();
    const auto include = [&](const fs::path& path, const std::string& name) {
        const auto findsIt = [&](const std::string& folder) { return isWithin(path, wholePath(folder)); };
        const bool mayStay = std::ranges::count(changed, name) + std::ranges::count(build_.files, name) == 0 &&
                             std::ranges::any_of(build_.includeFolders, findsIt);
        while (!mayStay && !isWithin(path, root)) root = root.parent_path();
    };
    for (const auto& [name, text] : original_) include(wholePath(name), name);
    for (const auto& [other, name] : otherNames_) include(wholePath(other), name);
    return root;
}

PatchedFiles::Tree PatchedFiles::tree(const Revision& revision) const {
    SourceTexts texts = revision.texts();
    texts.insert(original_.begin(), original_.end());
    const fs::path root = rootOf(revision.changedFiles());
    const bool staysHere = isSameFile(output_, ".") && isWithin(wholePath(build_.files[0]), fs::current_path());
    const auto targetOf = [&](const std::string& name) {
        if (staysHere || !isWithin(wholePath(name), root)) return fs::path(name);
        return (output_ / wholePath(name).lexically_relative(root)).lexically_normal();
    };
    const auto refuseIfOutside = [&](const fs::path& target, const std::string& name) {
        if (wholePath(target) != wholePath(name) && !isWithin(identityOf(target), identityOf(wholePath(output_))))
            refuse("a link leads {} out of {}, so nothing was written. Remove the link, or name another folder",
                   target.string(), output_.string());
    };
    Tree tree;
    for (const auto& [name, text] : texts) {
        if (staysHere && text != original_.at(name) && !isWithin(wholePath(name), fs::current_path()))
            refuse("the patches change {}, which lies outside this folder. To patch in place, give -o {}", name,
                   root.lexically_relative(fs::current_path()).string());
        const fs::path target = targetOf(name);
        const bool isInPlace = isSameFile(target, name);
        if (isInPlace && text == original_.at(name)) continue;
        const std::string& bytes = tree.files[target] = bytesOf(name, text);
        if (isBrokenLink(target)) refuseOccupied(target, name);
        refuseIfOutside(target, name);
        if (!holdsOtherContent(target, bytes) || !holdsOtherContent(target, bytesOf(name, original_.at(name))))
            continue;
        if (isInPlace) refuse("{} was saved while its patches were tried, so nothing was written. Run fix again", name);
        refuseOccupied(target, name);
    }
    // One file under two names must stay one, for #pragma once.
    for (const auto& [other, name] : otherNames_) {
        const fs::path link = targetOf(other);
        if (isSameFile(link, targetOf(name))) continue;
        if (std::error_code ignored; fs::exists(fs::symlink_status(link, ignored))) refuseOccupied(link, other);
        refuseIfOutside(link, other);
        tree.links[link] = identityOf(targetOf(name)).lexically_relative(identityOf(link).parent_path());
    }
    return tree;
}

void PatchedFiles::writeOneFile(const Revision& revision) const {
    const std::string& first = build_.files[0];
    for (const std::string& name : revision.changedFiles()) {
        if (name != first)
            refuse("the patches change {}, so give -o a folder, with a slash at its end, such as fixed/", name);
    }
    const std::string text = revision.texts().at(first);
    if (output_ == standardStream) {
        writeOutput(output_, ::isatty(STDOUT_FILENO) != 0 ? printableLines(text) : bytesOf(first, text));
        return;
    }
    const std::string known = isSameFile(output_, first) ? bytesOf(first, original_.at(first)) : replaced_.value_or("");
    if (holdsOtherContent(output_, known))
        refuse("{} was saved while the patches were tried, so nothing was written. Run fix again", output_.string());
    writeFileAtomically(output_, bytesOf(first, text));
}

std::vector<std::string> PatchedFiles::write(const Revision& revision) const {
    if (output_ == standardStream || !isFolder()) {
        writeOneFile(revision);
        const bool isUntouched = revision.changedFiles().empty() && isSameFile(output_, build_.files[0]);
        return output_ == standardStream || isUntouched ? std::vector<std::string>() : std::vector{output_.string()};
    }
    const auto [files, links] = tree(revision);
    for (const auto& [target, bytes] : files) makeFolderFor(target);
    for (const auto& [link, destination] : links) makeFolderFor(link);
    std::vector<std::string> written;
    for (const auto& [target, bytes] : files) {
        writeFileAtomically(target, bytes);
        written.push_back(target.string());
    }
    for (const auto& [link, destination] : links) {
        std::error_code error;
        fs::create_symlink(destination, link, error);
        if (error) refuse("cannot make the link {}: {}", link.string(), error.message());
        written.push_back(link.string());
    }
    return written;
}

} // namespace texelscope
