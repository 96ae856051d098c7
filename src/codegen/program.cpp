#include "base/files.hpp"
#include "codegen/code_writer.hpp"
#include "scenario/data/data_source.hpp"

namespace texelscope {

bool CodeLine::comesFrom(FieldId field) const { return std::ranges::find(fields, field) != fields.end(); }

std::string Program::text() const {
    std::string joined;
    for (const CodeLine& line : lines) joined.append(line.text).push_back('\n');
    return joined;
}

std::string stringLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (c == '"' || c == '\\' || c == '?') literal += '\\';
        // Octal, since a hexadecimal escape would swallow a following digit.
        literal += byte < 0x20 || byte >= 0x7F ? fmt::format("\\{:03o}", byte) : std::string(1, c);
    }
    return literal + '"';
}

Program generateProgram(const Scenario& scenario, std::string_view dataFileName) {
    CodeWriter code;
    // On one line and in quotes, so that a title can neither end the comment nor continue it with a backslash.
    if (!scenario.title.empty()) code.from({FieldId::Title}, "// \"{}\"", printable(scenario.title));
    code.add("// Written by Texelscope. Build it with nvcc 12 or 13: nvcc -std=c++17 this.cu\n");
    if (scenario.lab == Lab::Texture) writeTextureProgram(scenario, dataFileName, code);
    else writeLabProgram(scenario, code);
    return std::move(code.program);
}

Program generateScript(const Scenario& scenario, std::string_view dataFileName) {
    CodeWriter code;
    // Python looks for an encoding in the first two lines, so the title comes third.
    code.add("# Written by Texelscope. It needs CuPy 13 or later.\n#");
    if (!scenario.title.empty()) code.from({FieldId::Title}, "# \"{}\"", printable(scenario.title));
    writeCupyScript(scenario, dataFileName, code);
    return std::move(code.program);
}

std::vector<std::filesystem::path> exportProgram(const Scenario& scenario, const std::filesystem::path& path) {
    const std::filesystem::path dataPath = path.string() + ".bin";
    const auto generate = lowerCase(path.extension().string()) == ".py" ? generateScript : generateProgram;
    const Program program = generate(scenario, dataPath.filename().string());
    refuseToReplace(path, filesRead(scenario));
    if (!program.dataFile.empty()) refuseToReplace(dataPath, filesRead(scenario));
    std::vector written{path};
    if (!program.dataFile.empty()) {
        writeFileAtomically(dataPath,
                            {reinterpret_cast<const char*>(program.dataFile.data()), program.dataFile.size()});
        written.push_back(dataPath);
    }
    writeFileAtomically(path, program.text());
    return written;
}

} // namespace texelscope
