#include "compiler/linker.hpp"

#include "base/text.hpp"
#include "compiler/passes/marks.hpp"

#include <fmt/format.h>
#include <lld/Common/Driver.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

LLD_HAS_DRIVER(elf)

namespace texelscope::compiler {

namespace {

/// One error, as in "undefined symbol: f()\n>>> referenced by a.cu:3 (/home/a.cu:3)\n".
struct Complaint {
    llvm::StringRef headline;
    Line line;

    explicit Complaint(llvm::StringRef text) : headline(text.split('\n').first) {
        static const llvm::Regex place(R"(>>> (referenced by|defined at) ([^()]+):([0-9]+)( \((.+):[0-9]+\))?$)",
                                       llvm::Regex::Newline);
        llvm::SmallVector<llvm::StringRef> parts;
        if (place.match(text, &parts) && !parts[3].getAsInteger(10, line.number))
            line.file = parts[parts[5].empty() ? 2 : 5];
    }
};

std::string nameOf(llvm::StringRef symbol) {
    std::string name = llvm::demangle(symbol);
    if (const std::size_t stub = name.find(marks::stubPrefix); stub != std::string::npos)
        name.erase(stub, marks::stubPrefix.size());
    return name;
}

Message undefinedSymbol(llvm::StringRef symbol, const Line& line) {
    const bool isDevices =
        symbol.consume_front(marks::deviceSymbolPrefix) || symbol.consume_front(marks::managedSymbolPrefix);
    const std::string name = nameOf(symbol);
    if (name == "main")
        return {.text = "the program has no main function, so there is nothing to run",
                .advice = "Name the file that has it too, or add a main that launches the kernel."};
    return {Message::Kind::UnknownName, line,
            fmt::format("{} is declared, but none of the files defines it{}", name, isDevices ? " for the device" : ""),
            isDevices ? "Name every .cu file of the program, and write __device__ before the definition too."
                      : "Name every source file of the program.",
            name};
}

Report runLinker(const Words& arguments) {
    std::vector<const char*> words{"ld.lld"};
    for (const std::string& word : arguments) words.push_back(word.c_str());
    std::string errors;
    llvm::raw_string_ostream stream(errors);
    Report report;
    if (lld::lldMain(words, llvm::nulls(), stream, {{lld::Gnu, &lld::elf::link}}).retCode == 0) return report;
    llvm::SmallVector<llvm::StringRef> texts;
    llvm::StringRef(errors).split(texts, "ld.lld: error: ");
    for (const llvm::StringRef text : llvm::drop_begin(texts)) {
        auto [headline, line] = Complaint(text);
        if (headline.consume_front("undefined symbol: ") || headline.consume_front("undefined hidden symbol: "))
            report.messages.push_back(undefinedSymbol(headline, line));
        else if (headline.consume_front("duplicate symbol: "))
            report.messages.push_back({Message::Kind::Error, line,
                                       fmt::format("{} is defined in more than one file", nameOf(headline)),
                                       "If one of the files includes another, name only the first."});
        else if (report.messages.empty() && report.failure.empty()) report.failure = "cannot link: " + headline.str();
    }
    if (!report.hasErrors()) report.failure = "cannot link: " + errors;
    return report;
}

} // namespace

Report link(const Toolchain& toolchain, const Words& inputs, const std::string& output, bool isLibrary) {
    return runLinker(toolchain.linkerArguments(inputs, output, isLibrary));
}

Report joinObjects(const Words& objects, const std::string& output) {
    Words arguments{"--relocatable", "--no-mmap-output-file", "-o", output};
    append(arguments, objects);
    return runLinker(arguments);
}

} // namespace texelscope::compiler
