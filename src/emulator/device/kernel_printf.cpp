#include "emulator/device/kernel_printf.hpp"

#include "base/numbers.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace texelscope::emulator {

namespace {

class Arguments {
public:
    explicit Arguments(const std::byte* first) : first_(first) {}

    template <class Value> Value next() {
        Value value{};
        offset_ = roundUp(offset_, sizeof(Value));
        if (first_ != nullptr) std::memcpy(static_cast<void*>(&value), first_ + offset_, sizeof(Value));
        offset_ += sizeof(Value);
        ++count_;
        return value;
    }
    [[nodiscard]] int count() const { return count_; }

private:
    const std::byte* first_;
    std::size_t offset_ = 0;
    int count_ = 0;
};

/// From the % to the letter of the conversion. Empty for one that a GPU does not know.
std::string_view conversionAt(std::string_view format) {
    std::size_t end = 1;
    const auto skipAll = [&](std::string_view letters) {
        end = std::min(format.find_first_not_of(letters, end), format.size());
    };
    const auto skip = [&](std::string_view text) {
        const bool isThere = format.substr(end).starts_with(text);
        if (isThere) end += text.size();
        return isThere;
    };
    skipAll("#0- +");
    if (!skip("*")) skipAll("0123456789");
    if (skip(".")) skipAll("0123456789");
    if (!skip("ll") && !skip("l")) skip("h");
    constexpr std::string_view known = "cdiouxXpeEfFgGaAs";
    return end < format.size() && known.find(format[end]) != std::string_view::npos ? format.substr(0, end + 1) : "";
}

template <class Value> std::string printOne(const std::string& conversion, Value value) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    std::string text(static_cast<std::size_t>(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0)), ' ');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
#pragma GCC diagnostic pop
    return text;
}

std::string convert(std::string conversion, Arguments& arguments) {
    if (const std::size_t star = conversion.find('*'); star != std::string::npos)
        conversion.replace(star, 1, std::to_string(arguments.next<int>()));
    const char letter = conversion.back();
    if (letter == 's' || letter == 'p') return printOne(conversion, arguments.next<const char*>());
    if (std::strchr("eEfFgGaA", letter) != nullptr) return printOne(conversion, arguments.next<double>());
    if (conversion.find('l') != std::string::npos) return printOne(conversion, arguments.next<long long>());
    return printOne(conversion, arguments.next<int>());
}

} // namespace

Printed formatInKernel(std::string_view format, const std::byte* packed) {
    Printed printed;
    Arguments arguments(packed);
    while (!format.empty()) {
        const std::string_view conversion = format[0] == '%' ? conversionAt(format) : "";
        if (!conversion.empty()) {
            printed.text += convert(std::string(conversion), arguments);
            format.remove_prefix(conversion.size());
            continue;
        }
        const bool isPercentSign = format.starts_with("%%");
        const std::size_t letter = format[0] == '%' ? format.find_first_not_of("#0-+*.123456789hlLzjt'", 1) : 0;
        if (letter > 1 && letter < format.size() && printed.unknownConversion.empty())
            printed.unknownConversion = format.substr(0, letter + 1);
        printed.text += format[0];
        format.remove_prefix(isPercentSign ? 2 : 1);
    }
    printed.arguments = arguments.count();
    return printed;
}

} // namespace texelscope::emulator
