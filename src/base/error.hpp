#pragma once

#include <fmt/format.h>
#include <stdexcept>

namespace texelscope {

/// Input that cannot be used. The message is shown as it is, so it names the cause and the place.
class UserError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args> [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
    throw UserError(fmt::format(format, std::forward<Args>(args)...));
}

} // namespace texelscope
