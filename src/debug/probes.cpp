#include "debug/probes.hpp"

#include "compiler/probe_table.hpp"

namespace texelscope {

static_assert(static_cast<int>(ValueKind::Array) == static_cast<int>(compiler::TypeKind::Array));

SourceProbes::SourceProbes(std::span<const std::string> tables, const Sources& sources) : files_(tables.size()) {
    for (std::size_t i = 0; i < tables.size(); ++i) add(tables[i], sources, files_[i]);
}

void SourceProbes::add(const std::string& table, const Sources& sources, File& file) {
    const compiler::ProbeTable listed = nlohmann::json::parse(table);
    file.types.resize(listed.types.size());
    for (std::size_t i = 0; i < listed.types.size(); ++i) {
        const compiler::ProbedType& type = listed.types[i];
        file.types[i] = {static_cast<ValueKind>(type.kind), type.bytes, &file.types.at(type.element)};
        for (const compiler::ProbedMember& member : type.members)
            file.types[i].members.push_back({member.name, &file.types.at(member.type), member.firstBit, member.bits});
    }
    file.scopes.resize(listed.outerScopes.size());
    const auto scopeAt = [&](std::uint32_t index) { return index != 0 ? &file.scopes.at(index) : nullptr; };
    for (std::size_t i = 0; i < file.scopes.size(); ++i) file.scopes[i].outer = scopeAt(listed.outerScopes[i]);
    for (const compiler::ProbedVariable& variable : listed.variables)
        file.variables.push_back(
            {variable.name, &file.types.at(variable.type), scopeAt(variable.scope), variable.isResult});

    std::vector<std::string> names;
    names.reserve(listed.files.size());
    for (const std::vector<char>& letters : listed.files) {
        const std::string path(letters.begin(), letters.end());
        names.push_back(sources.nameOf(path).value_or(path));
    }
    for (const compiler::ProbedPlace& place : listed.probes) {
        SourceProbe probe{.line = place.line != 0 ? SourceLine{names.at(place.file), place.line} : SourceLine(),
                          .scope = scopeAt(place.scope),
                          .mayBeSame = place.mayBeSame,
                          .bytes = place.bytes};
        const auto& [number, text] =
            lines_.try_emplace(probe.line, lines_.size() + 1, sources.textAt(probe.line)).first->second;
        probe.lineNumber = number;
        probe.text = text;
        probe.column = place.column;
        probe.isAtClosingBrace = place.column != 0 && place.column <= text.size() && text[place.column - 1] == '}';
        using enum compiler::ProbedPlace::Subject;
        if (place.subjectKind == Function) probe.function = listed.functions.at(place.subject);
        if (place.subjectKind == Access) probe.accessed = &file.types.at(place.subject);
        if (place.subjectKind == Variable) {
            probe.variable = &file.variables.at(place.subject);
            file.variables[place.subject].setters.push_back(static_cast<std::uint32_t>(probes_.size()));
        }
        probes_.push_back(std::move(probe));
    }
}

const SourceType* SourceProbes::globalType(std::string_view name, std::size_t bytes) const {
    for (const File& file : files_) {
        for (const SourceVariable& variable : file.variables) {
            if (variable.scope == nullptr && variable.name == name && variable.type->bytes == bytes)
                return variable.type;
        }
    }
    return nullptr;
}

std::vector<const SourceVariable*> SourceProbes::dynamicArrays() const {
    std::vector<const SourceVariable*> arrays;
    for (const File& file : files_) {
        for (const SourceVariable& variable : file.variables) {
            if (variable.scope == nullptr && variable.type->bytes == 0) arrays.push_back(&variable);
        }
    }
    return arrays;
}

} // namespace texelscope
