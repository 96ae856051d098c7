#include "formats/lessons/lesson_bundle.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/zip_archive.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "formats/scenarios/side_files.hpp"
#include "scenario/data/data_source.hpp"

namespace texelscope {

namespace {

constexpr std::string_view bundledLesson = "lesson.toml";
constexpr std::size_t mostBundledFiles = 4096;

/// Without its folders, and without what a Mac adds.
std::vector<ZipEntry> filesIn(const ZipArchive& archive) {
    std::vector<ZipEntry> files = archive.entries();
    std::erase_if(
        files, [](const ZipEntry& entry) { return entry.name.ends_with('/') || entry.name.starts_with("__MACOSX/"); });
    return files;
}

bool isTomlEntry(const ZipEntry& entry) { return lowerCase(entry.name).ends_with(".toml"); }

/// People also zip a folder of their own, in which the lesson has any name.
std::string lessonAmong(std::vector<ZipEntry> files) {
    std::erase_if(files, [](const ZipEntry& entry) { return !isTomlEntry(entry); });
    if (files.size() > 1)
        std::erase_if(
            files, [](const ZipEntry& entry) { return std::filesystem::path(entry.name).filename() != bundledLesson; });
    if (files.size() != 1) refuse("it must hold one .toml file, or one that is called {}", bundledLesson);
    return files[0].name;
}

void unpackInto(const std::filesystem::path& folder, const ZipArchive& archive, const std::vector<ZipEntry>& files,
                Progress* progress) {
    if (files.size() > mostBundledFiles)
        refuse("its {} files are over the limit of {}", files.size(), mostBundledFiles);
    std::uint64_t room = limits::dataBytes;
    for (const ZipEntry& file : files) {
        if (!staysInside(file.name)) refuse("its entry {} lies outside the bundle", printable(file.name));
        if (file.size > room)
            refuse("it unpacks to more than the limit of {} MiB", limits::dataBytes / limits::mebibyte);
        room -= file.size;
    }
    for (const ZipEntry& file : files) {
        std::error_code ignored; // writing says what is wrong
        std::filesystem::create_directories((folder / file.name).parent_path(), ignored);
        writeFileAtomically(folder / file.name, archive.unpack(file, progress));
    }
}

Lesson readUnpacked(const std::filesystem::path& folder, const std::string& name) {
    Lesson lesson =
        readLesson(readFile(folder / name, limits::documentBytes), folder / name, AllowedFiles::InOwnFolder);
    for (Scenario* scenario : scenariosOf(lesson)) {
        // A data file's header may name further files.
        for (const std::filesystem::path& file : filesRead(*scenario)) {
            if (!staysInside(std::filesystem::weakly_canonical(file).lexically_relative(folder)))
                refuse("a data file in it names {}, which lies outside the bundle",
                       printable(file.filename().string()));
        }
        if (!scenario->data.files.empty()) scenario->data = detached(scenario->data);
        scenario->fetch.pointFile = {};
    }
    return lesson;
}

} // namespace

bool hasBundleEnding(const std::filesystem::path& path) { return lowerCase(path.extension().string()) == ".zip"; }

void requireBundleEnding(const std::filesystem::path& path) {
    if (!hasBundleEnding(path)) refuse("{}: a bundle's name must end in .zip, or it would not open", path.string());
}

bool isBundle(const std::filesystem::path& path) {
    try {
        return hasBundleEnding(path) &&
               std::ranges::any_of(filesIn(ZipArchive(readFile(path, limits::dataBytes))), isTomlEntry);
    } catch (const UserError&) {
        return true; // reading it then says what is wrong
    }
}

Lesson readBundle(const std::filesystem::path& path, Progress* progress) {
    const std::string content = readFile(path, limits::dataBytes, progress);
    const TemporaryFolder scratch;
    const std::filesystem::path folder = std::filesystem::canonical(scratch.path());
    try {
        const ZipArchive archive(content);
        const std::vector<ZipEntry> files = filesIn(archive);
        const std::string name = lessonAmong(files);
        unpackInto(folder, archive, files, progress);
        return readUnpacked(folder, name);
    } catch (const UserError& error) {
        std::string message = error.what();
        const std::string prefix = (folder / "").string();
        for (std::size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix))
            message.erase(at, prefix.size());
        refuse("{}: {}", path.string(), message);
    }
}

std::string writeBundle(Lesson lesson) {
    const TemporaryFolder folder;
    std::map<std::filesystem::path, std::size_t> sizes;
    for (Scenario* scenario : scenariosOf(lesson)) {
        scenario->fetch.pointFile = {};
        if (scenario->data.files.empty() && !needsSideFile(*scenario)) continue;
        const std::filesystem::path file = writeSideFile(scenario->data.values, folder.path() / "data");
        sizes[file] = scenario->data.values.size();
        scenario->data = storedIn(scenario->data, file);
    }
    const std::string text = writeLesson(lesson, folder.path());
    std::size_t total = text.size();
    for (const auto& [file, size] : sizes) total += size;
    if (total > limits::dataBytes || text.size() > limits::documentBytes)
        refuse("the lesson is too large for a bundle, which holds {} MiB of data and {} MiB of text",
               limits::dataBytes / limits::mebibyte, limits::documentBytes / limits::mebibyte);
    writeFileAtomically(folder.path() / bundledLesson, text);
    return zipFiles(folder.path());
}

} // namespace texelscope
