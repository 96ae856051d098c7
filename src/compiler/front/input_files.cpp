#include "compiler/front/input_files.hpp"

#include "base/files.hpp"

#include <fmt/ranges.h>
#include <llvm/Support/xxhash.h>

namespace texelscope::compiler {

std::string digestOf(llvm::StringRef bytes) {
    const llvm::XXH128_hash_t hash = llvm::xxh3_128bits({bytes.bytes_begin(), bytes.size()});
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

InputFiles::InputFiles(const Request& request, const Toolchain& toolchain) : toolchain_(toolchain) {
    for (const auto& [file, text] : request.edited) edited_[identityOf(file)] = text;
    for (const auto& [file, name] : request.encodings) {
        if (file.empty()) encodings_.forAll = encodingCalled(name);
        else encodings_.choose(file, encodingCalled(name));
    }
}

InputFile InputFiles::read(const std::string& path) const {
    InputFile file{.status = llvm::vfs::getRealFileSystem()->status(path)};
    const bool isUsers = !toolchain_.holds(path);
    if (isUsers) file.identity = identityOf(path);
    try {
        if (edited_.contains(file.identity)) file.text = edited_.at(file.identity);
        else if (file.status && file.status->isRegularFile())
            file.text = isUsers ? readSource(path, encodings_).text : readFile(path, mostSourceBytes);
    } catch (const UserError& error) {
        file.failure = error.what();
    }
    if (!file.text) {
        file.digest = file.status ? fmt::format("kind {}", fmt::underlying(file.status->getType()))
                                  : fmt::format("error {}", file.status.getError().value());
        return file;
    }
    file.digest = digestOf(*file.text);
    file.status = file.status ? llvm::vfs::Status::copyWithNewSize(*file.status, file.text->size())
                              : llvm::vfs::Status(path, {0, llvm::xxh3_64bits(file.identity.string())}, {}, 0, 0,
                                                  file.text->size(), llvm::sys::fs::file_type::regular_file,
                                                  llvm::sys::fs::all_read);
    return file;
}

const InputFile& InputFiles::at(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    const auto known = files_.find(path);
    return (known != files_.end() ? known : files_.emplace(path, read(path)).first)->second;
}

const std::set<std::string>& InputFiles::namesIn(const std::string& folder) {
    const std::scoped_lock lock(mutex_);
    const auto [listing, isNew] = listings_.try_emplace(folder);
    if (std::error_code ignored; isNew) {
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
            listing->second.insert(entry.path().filename());
    }
    return listing->second;
}

std::string InputFiles::digestOfAnswers(const Lookups& lookups) {
    std::string answers;
    // Which names are one file matters to #pragma once, and which are one folder to the search for headers.
    std::map<llvm::sys::fs::UniqueID, std::size_t> numbers;
    for (const std::string& path : lookups.paths) {
        const InputFile& file = at(path);
        const std::size_t number =
            file.status ? numbers.try_emplace(file.status->getUniqueID(), numbers.size()).first->second : 0;
        answers += fmt::format("{}{}{} {}\n", path, '\0', file.digest, number);
    }
    for (const std::string& folder : lookups.listedFolders) answers += fmt::format("{:?}{}", folder, namesIn(folder));
    return digestOf(answers);
}

} // namespace texelscope::compiler
