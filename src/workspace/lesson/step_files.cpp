#include "workspace/lesson/step_files.hpp"

#include "base/error.hpp"
#include "program/included_names.hpp"

namespace texelscope {

namespace {

/// Only a build finds a program's headers.
bool includesUnreadHeader(const ProgramText& program) {
    for (const auto& [name, text] : program.texts()) {
        if (!program.hasFile(name)) continue;
        for (const std::string_view included : includedNamesIn(text).written) {
            const std::filesystem::path header = std::filesystem::path(name).parent_path() / included;
            std::error_code ignored;
            const auto isHeader = [&](const auto& file) {
                return std::filesystem::equivalent(file.first, header, ignored);
            };
            if (std::filesystem::is_regular_file(header, ignored) && std::ranges::none_of(program.texts(), isHeader))
                return true;
        }
    }
    return false;
}

/// A step's files lie in or under the first one's folder. A source from elsewhere moves there, with the headers beside
/// it.
void requireOneFolder(ProgramDocument& program) {
    const std::vector<std::string>& given = program.options().build.files;
    const auto folderOf = [](const std::filesystem::path& file) { return file.lexically_normal().parent_path(); };
    std::map<std::string, std::string> named;
    for (const auto& [name, text] : program.text().texts()) {
        const std::string inStep = nameInProgram(name, given[0]);
        if (const auto [other, isNew] = named.try_emplace(inStep, name); !isNew)
            refuse("a step keeps a program's files in one folder, where {} and {} would both be {}", other->second,
                   name, inStep);
        const bool stays = (folderOf(given[0]) / inStep) == std::filesystem::path(name).lexically_normal();
        const auto isSourceBeside = [&](const std::string& file) {
            return isSourceFile(file) && folderOf(file) == folderOf(name);
        };
        if (!stays && std::ranges::none_of(given, isSourceBeside))
            refuse("a step keeps a program's files in one folder, and {} lies outside that of {}", name, given[0]);
    }
}

std::vector<std::string> namesOnlyIn(const ProgramFiles& files, const ProgramFiles& other) {
    std::vector<std::string> names;
    for (const auto& [name, text] : files) {
        if (!other.contains(name)) names.push_back(name);
    }
    return names;
}

} // namespace

void requireFitForStep(ProgramDocument& program) {
    if (program.isRecording())
        refuse("a trace cannot be a step. Open the program's source, or one of its textures as a scenario");
    const CheckOptions& options = program.options();
    if (!options.arguments.empty() || !options.build.definitions.empty() || !options.build.includeFolders.empty() ||
        options.build.relaxesConstexpr || options.build.usesOpenMp || !options.input.value_or("").empty())
        refuse("a step keeps a program's files, but not its arguments, flags, macros, header folders or input. Write "
               "those "
               "into the source");
    if (!program.isCurrent() && includesUnreadHeader(program.text()))
        refuse("a step keeps the program's headers too, so run it first to find them");
    requireOneFolder(program);
}

ProgramFiles filesOf(ProgramDocument& program) {
    ProgramFiles files;
    for (const auto& [name, text] : program.text().texts())
        files[nameInProgram(name, program.options().build.files[0])] = text;
    return files;
}

ProgramFiles namedLike(ProgramFiles files, const ProgramFiles& other) {
    const std::vector<std::string> own = namesOnlyIn(files, other);
    const std::vector<std::string> wanted = namesOnlyIn(other, files);
    const auto endingOf = [](const std::filesystem::path& name) { return name.extension(); };
    if (own.size() != 1 || wanted.size() != 1 || !isSourceFile(own[0]) || endingOf(own[0]) != endingOf(wanted[0]))
        return files;
    auto file = files.extract(own[0]);
    file.key() = wanted[0];
    files.insert(std::move(file));
    return files;
}

} // namespace texelscope
