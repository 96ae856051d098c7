#pragma once

#include "program/tokens.hpp"

#include <string>
#include <string_view>

namespace texelscope {

struct RewriteOptions {
    std::string ownHeaders;                   ///< the folder of the stand-in headers
    std::string deviceAttribute;              ///< goes on each function that only the device runs
    std::string lambdaSpecifiers = "mutable"; ///< of the lambda that holds a kernel's body
    bool sharesVariables = false;             ///< device variables are linked between files, as with nvcc -rdc
};

struct Rewritten {
    std::string text;
    UserLines userFiles;
};

/// Turns a preprocessed .cu file into C++, with every line where it was. What it does not understand, it leaves for the
/// compiler to complain of.
Rewritten rewriteCuda(std::string_view preprocessed, const RewriteOptions& options);

/// Whether it declares a device variable that another file defines.
bool namesOthersVariables(std::string_view preprocessed, std::string_view ownHeaders);

} // namespace texelscope
