#include "compiler/debug_lines.hpp"

#include "base/error.hpp"
#include "compiler/code_lines.hpp"

#include <cstring>
#include <fstream>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace texelscope::compiler {

namespace {

/// Gathers the spans of one side of one source.
class UnitSpans {
public:
    UnitSpans(llvm::DWARFUnit& unit, const llvm::DWARFDebugLine::LineTable& table, const Toolchain& toolchain,
              CodeLines& lines)
        : unit_(unit), table_(table), toolchain_(toolchain), lines_(lines) {}

    void addAll() {
        for (std::size_t i = 1; i < table_.Rows.size(); ++i) {
            const llvm::DWARFDebugLine::Row& row = table_.Rows[i - 1];
            if (!row.EndSequence) add({row.Address.Address, table_.Rows[i].Address.Address}, row.File, row.Line);
        }
        unit_.getUnitDIE(false);
        // A call is listed before those inside it.
        for (unsigned index = unit_.getNumDIEs(); index-- > 0;) addIfInlinedCall(unit_.getDIEAtIndex(index));
    }

private:
    void addIfInlinedCall(const llvm::DWARFDie& entry) {
        if (entry.getTag() != llvm::dwarf::DW_TAG_inlined_subroutine) return;
        const std::uint64_t file = llvm::dwarf::toUnsigned(entry.find(llvm::dwarf::DW_AT_call_file), 0);
        const std::uint64_t line = llvm::dwarf::toUnsigned(entry.find(llvm::dwarf::DW_AT_call_line), 0);
        if (!usersFile(file)) return;
        const auto ranges = llvm::expectedToOptional(entry.getAddressRanges());
        if (!ranges) return;
        for (const llvm::DWARFAddressRange& range : *ranges) add(range, file, static_cast<std::uint32_t>(line));
    }

    void add(const llvm::DWARFAddressRange& range, std::uint64_t file, std::uint32_t line) {
        const std::optional<std::uint32_t> listed = usersFile(file);
        if (listed && line != 0 && range.LowPC < range.HighPC)
            lines_.spans.push_back({range.LowPC, range.HighPC, *listed, line});
    }

    /// Its number in the result, from that in the unit.
    std::optional<std::uint32_t> usersFile(std::uint64_t number) {
        const auto [known, isNew] = files_.try_emplace(number);
        if (std::string path;
            isNew &&
            table_.getFileNameByIndex(number, unit_.getCompilationDir(),
                                      llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path) &&
            !path.empty() && !toolchain_.holds(path)) {
            known->second = static_cast<std::uint32_t>(lines_.files.size());
            lines_.files.push_back(path);
        }
        return known->second;
    }

    llvm::DWARFUnit& unit_;
    const llvm::DWARFDebugLine::LineTable& table_;
    const Toolchain& toolchain_;
    CodeLines& lines_;
    std::map<std::uint64_t, std::optional<std::uint32_t>> files_;
};

} // namespace

void writeCodeLines(const std::string& program, const Toolchain& toolchain) {
    auto linked = llvm::object::ObjectFile::createObjectFile(program);
    if (!linked) refuse("cannot read {}: {}", program, llvm::toString(linked.takeError()));
    const auto debug = llvm::DWARFContext::create(*linked->getBinary());
    CodeLines lines;
    for (const std::unique_ptr<llvm::DWARFUnit>& unit : debug->compile_units()) {
        if (const auto* const table = debug->getLineTableForUnit(unit.get()))
            UnitSpans(*unit, *table, toolchain, lines).addAll();
    }
    const std::filesystem::path file = CodeLines::fileFor(program);
    if (!(std::ofstream(file, std::ios::binary) << lines.toBytes() << std::flush))
        refuse("cannot write {}: {}", file.string(), std::strerror(errno));
}

} // namespace texelscope::compiler
