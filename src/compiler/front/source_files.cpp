#include "compiler/front/source_files.hpp"

#include <llvm/Support/xxhash.h>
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

SourceFiles::SourceFiles(const Job& job) : ProxyFileSystem(vfs::getRealFileSystem()), toolchain_(job.toolchain) {
    for (const auto& [file, text] : job.request.edited) texts_[identityOf(file)] = text;
    for (const auto& [file, name] : job.request.encodings) {
        if (file.empty()) encodings_.forAll = encodingCalled(name);
        else encodings_.choose(file, encodingCalled(name));
    }
}

const std::string* SourceFiles::textOf(const std::string& path) {
    if (toolchain_.holds(path)) return nullptr;
    const std::filesystem::path identity = identityOf(path);
    if (std::error_code ignored; !texts_.contains(identity) && std::filesystem::is_regular_file(path, ignored)) {
        try {
            std::string text = readSource(path, encodings_).text;
            texts_[identity] = std::move(text);
        } catch (const UserError& error) {
            failure_ = error.what();
        }
    }
    return texts_.contains(identity) ? &texts_.at(identity) : nullptr;
}

llvm::ErrorOr<vfs::Status> SourceFiles::status(const llvm::Twine& path) {
    const std::string* const text = textOf(path.str());
    if (!failure_.empty()) return std::make_error_code(std::errc::io_error);
    llvm::ErrorOr<vfs::Status> onDisk = ProxyFileSystem::status(path);
    if (text == nullptr) return onDisk;
    if (onDisk) return vfs::Status::copyWithNewSize(*onDisk, text->size());
    return vfs::Status(path, {0, llvm::xxh3_64bits(identityOf(path.str()).string())}, {}, 0, 0, text->size(),
                       llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read);
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> SourceFiles::openFileForRead(const llvm::Twine& path) {
    const std::string* const text = textOf(path.str());
    if (!failure_.empty()) return std::make_error_code(std::errc::io_error);
    if (text == nullptr) return ProxyFileSystem::openFileForRead(path);
    return std::make_unique<TextFile>(*status(path), *text);
}

void SourceFiles::apply(const std::set<Respelling>& respellings) {
    // From the back, so that the other offsets stay right.
    for (const Respelling& change : std::views::reverse(respellings))
        texts_.at(identityOf(change.file)).replace(change.offset, change.length, change.text);
}

} // namespace texelscope::compiler
