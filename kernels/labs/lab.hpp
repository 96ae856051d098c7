#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <variant>
#include <vector>

/// The labs' settings and results. With one of the .cuh files beside it, this is a whole program but for main().
namespace lab {

struct Table {
    enum class Method : unsigned char { Objects, Layered, Ldg };
    int rows, columns, length;
    bool equalLengths, doubles;
    Method method;
    bool runTimeIndex, hostBuffers;

    [[nodiscard]] int lengthOf(int buffer) const {
        return equalLengths ? length : length - static_cast<int>(1LL * buffer * length / (2LL * rows * columns));
    }

    /// The last term is too small for a float, so it shows whether all of a double came through.
    [[nodiscard]] double valueOf(int buffer, int k) const {
        return 100.0 * buffer + k / 16.0 + (doubles ? 0x1p-30 : 0);
    }
};

struct Pitched {
    enum class Indexing : unsigned char { DoubleSubscript, Width, Pitch };
    enum class Part : unsigned char { Byte, Ushort, Int, Float, Double };
    Part part; ///< an element is `parts` values of this type
    int parts, width, height;
    bool rowPointers;
    Indexing indexing;

    [[nodiscard]] std::size_t partBytes() const {
        if (part == Part::Byte) return 1;
        if (part == Part::Ushort) return 2;
        return part == Part::Double ? sizeof(double) : sizeof(float);
    }
    [[nodiscard]] std::size_t elementBytes() const { return static_cast<std::size_t>(parts) * partBytes(); }
    [[nodiscard]] std::size_t rowValues() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(parts);
    }
    [[nodiscard]] std::size_t rowBytes() const { return rowValues() * partBytes(); }

    /// The kernel reads every row, and the report lists the first ones: about a million values, and at least two rows.
    [[nodiscard]] std::size_t listedRows() const {
        constexpr std::size_t mostValues = std::size_t{1} << 20;
        return std::min(static_cast<std::size_t>(height), std::max<std::size_t>(mostValues / rowValues(), 2));
    }

    /// Part `p` of element (i, j). Small integers start again from 1, so that no value looks like cleared padding.
    [[nodiscard]] double valueOf(int i, int j, int p) const {
        constexpr int largestByte = 255;
        constexpr int largestUshort = 65535;
        const int first = 10 * (i + 1) + j;
        if (part == Part::Byte) return 1 + (first + p - 1) % largestByte;
        if (part == Part::Ushort) return 1 + (first + p - 1) % largestUshort;
        // The imaginary part of a complex number.
        if (part == Part::Double && p == 1) return -first;
        return first + p / 4.0;
    }
};

struct Shared {
    bool intPointers;
    int threads, arraySize, offset;
    bool guard, barrierAfterFill, barrierAfterRead;
    int dynamicBytes;
};

using Settings = std::variant<Table, Pitched, Shared>;

struct Access {
    int thread, phase, index, write;
};

struct Report {
    struct Call {
        std::string name, status;
    };
    struct Timing {
        std::string method;
        double milliseconds;
        bool agrees;
    };
    std::vector<Call> calls;
    std::vector<double> values;
    std::vector<Timing> timings;
    std::vector<std::size_t> localBytes;
    std::size_t pitch = 0;
    bool roundTripMatches = false;
    std::vector<Access> accesses;
    std::vector<double> inputsAsRead;
};

Report run(const Table& table);
Report run(const Pitched& pitched);
Report run(const Shared& shared);

} // namespace lab
