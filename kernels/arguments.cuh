#pragma once

namespace texelscope::kernels {

/// The values that each of a fetch's arguments takes, as float bits. In a list, sample x takes entry x of every table.
/// In a grid, x and y choose the first two arguments, and z counts through the combinations of the rest.
template <unsigned Most> struct ArgumentTables {
    const float* values[Most];
    unsigned counts[Most];
    unsigned used; ///< how many arguments the function takes
    bool list;

    /// The arguments of N samples of one row, at the columns `x`.
    template <unsigned N>
    __device__ void at(const unsigned (&x)[N], unsigned y, unsigned z, float (&arguments)[N][Most]) const {
        for (unsigned k = 0; k < Most; ++k) {
            if (k == 0 || (list && k < used)) {
                for (unsigned i = 0; i < N; ++i) arguments[i][k] = values[k][x[i]];
                continue;
            }
            const float ofRow = k < used ? values[k][k == 1 ? y : z % counts[k]] : 0;
            if (k > 1 && k < used) z /= counts[k];
            for (unsigned i = 0; i < N; ++i) arguments[i][k] = ofRow;
        }
    }
};

} // namespace texelscope::kernels
