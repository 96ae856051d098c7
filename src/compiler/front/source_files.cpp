#include "compiler/front/source_files.hpp"

#include <ranges>

namespace texelscope::compiler {

namespace vfs = llvm::vfs;

namespace {

class TextFile : public vfs::File {
public:
    TextFile(vfs::Status status, const std::string& text) : status_(std::move(status)), text_(text) {}

    llvm::ErrorOr<vfs::Status> status() override { return status_; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, std::int64_t /*bytes*/,
                                                                 bool /*terminated*/, bool /*isVolatile*/) override {
        return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
    }
    std::error_code close() override { return {}; }

private:
    vfs::Status status_;
    const std::string& text_;
};

} // namespace

const std::string* SourceFiles::textOf(const std::string& path) {
    lookups_.paths.insert(path);
    const InputFile& file = inputs_.at(path);
    if (!file.failure.empty()) failure_ = file.failure;
    if (!file.text) return nullptr;
    return respelled_.contains(file.identity) ? &respelled_.at(file.identity) : &*file.text;
}

const std::set<std::string>& SourceFiles::namesIn(const std::string& folder) {
    lookups_.listedFolders.insert(folder);
    return inputs_.namesIn(folder);
}

llvm::ErrorOr<vfs::Status> SourceFiles::status(const llvm::Twine& path) {
    const std::string* const text = textOf(path.str());
    if (!failure_.empty()) return std::make_error_code(std::errc::io_error);
    const llvm::ErrorOr<vfs::Status>& found = inputs_.at(path.str()).status;
    return text != nullptr ? vfs::Status::copyWithNewSize(*found, text->size()) : found;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> SourceFiles::openFileForRead(const llvm::Twine& path) {
    const llvm::ErrorOr<vfs::Status> found = status(path);
    if (!found) return found.getError();
    if (const std::string* const text = textOf(path.str())) return std::make_unique<TextFile>(*found, *text);
    // A pipe or a device may give something else each time.
    if (!found->isDirectory() && path.str() != "/dev/null") markUnrepeatable();
    return ProxyFileSystem::openFileForRead(path);
}

void SourceFiles::apply(const std::set<Respelling>& respellings) {
    // From the back, so that the other offsets stay right.
    for (const Respelling& change : std::views::reverse(respellings)) {
        const InputFile& file = inputs_.at(change.file);
        if (!file.text) continue;
        std::string& text = respelled_.try_emplace(file.identity, *file.text).first->second;
        text.replace(change.offset, change.length, change.text);
    }
}

void SourceFiles::addLookups(Lookups more) {
    lookups_.paths.merge(more.paths);
    lookups_.listedFolders.merge(more.listedFolders);
}

} // namespace texelscope::compiler
