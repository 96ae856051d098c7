#pragma once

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
        return equalLengths ? length : length - buffer * length / (2 * rows * columns);
    }

    /// The last term is too small for a float, so it shows whether all of a double came through.
    [[nodiscard]] double valueOf(int buffer, int k) const {
        return 100.0 * buffer + k / 16.0 + (doubles ? 0x1p-30 : 0);
    }
};

struct Pitched {
    enum class Indexing : unsigned char { DoubleSubscript, Width, Pitch };
    int elementBytes, width, height;
    bool rowPointers;
    Indexing indexing;

    /// A complex element has this as its real part and its negative as the imaginary one.
    static double valueOf(int i, int j) { return 10.0 * (i + 1) + j; }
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
