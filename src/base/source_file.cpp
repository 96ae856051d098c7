#include "base/source_file.hpp"

#include "base/files.hpp"

namespace texelscope {

namespace fs = std::filesystem;

void ChosenEncodings::choose(std::string_view choice) {
    const std::size_t sign = choice.rfind('=');
    if (sign == std::string_view::npos) {
        forAll = encodingCalled(choice);
        return;
    }
    const fs::path file = choice.substr(0, sign);
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        refuse("--encoding {}: there is no such file", choice);
    choose(file, encodingCalled(choice.substr(sign + 1)));
}

void ChosenEncodings::choose(const fs::path& file, Encoding encoding) { byFile[identityOf(file).string()] = encoding; }

std::optional<Encoding> ChosenEncodings::of(const fs::path& file) const {
    const auto found = byFile.find(identityOf(file).string());
    return found != byFile.end() ? found->second : forAll;
}

fs::path identityOf(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

DecodedText readSource(const fs::path& file, const ChosenEncodings& chosen) {
    std::string bytes = readFile(file, mostSourceBytes);
    try {
        return decodeText(std::move(bytes), chosen.of(file));
    } catch (const UserError& error) {
        refuse("{}: {}", file.string(), error.what());
    }
}

std::string asSavedIn(const fs::path& file, const std::string& text, const ChosenEncodings& chosen) {
    const DecodedText original = readSource(file, chosen);
    return encodeText(text, original.encoding, original);
}

} // namespace texelscope
