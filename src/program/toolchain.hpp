#pragma once

#include "program/supervised_run.hpp"

namespace texelscope {

using Command = std::vector<std::string>;

enum class Language : std::uint8_t { Cuda, Cpp, C };

/// The C++ compiler, and what Texelscope brings to compile with.
class Toolchain {
public:
    /// Takes $CXX, the compiler that built this program, g++ or clang++. Refuses if there is none, or it is too old.
    Toolchain(std::string standard, const RunLimits& limits);

    [[nodiscard]] const std::filesystem::path& headers() const { return headers_; }
    /// Lets device code fuse a multiplication and an addition, as nvcc does, where this processor can.
    [[nodiscard]] static std::string deviceAttribute();
    /// That attribute and `mutable`, which the two compilers want in opposite orders.
    [[nodiscard]] std::string lambdaSpecifiers() const;

    // These lack only the user's flags and the files.
    [[nodiscard]] Command preprocessor(Language language) const;
    [[nodiscard]] Command compiler(Language language) const;
    [[nodiscard]] Command linker(const std::vector<std::filesystem::path>& objects,
                                 const std::filesystem::path& program) const;

    /// With plain English messages. Refuses if it passes the limits.
    [[nodiscard]] RunEnd run(const Command& command) const;

    /// Precompiles the header that precedes every .cu file, in the user's cache, unless that has been done.
    void precompile();

private:
    [[nodiscard]] Command withSharedFlags(Language language) const;
    [[nodiscard]] Command headerFlags(Language language) const;
    void identify();

    Command driver_;
    bool isClang_ = false;
    int version_ = 0;
    std::string identity_;
    std::string standard_;
    RunLimits limits_;
    std::filesystem::path runtime_;
    std::filesystem::path headers_;
    std::filesystem::path prelude_;
};

} // namespace texelscope
