#pragma once

namespace texelscope::kernels {

/// How a launch's threads find their fetch's arguments.
struct ArgumentLayout {
    float matrix[3][4];
    unsigned moved;        ///< how many of the first arguments the matrix moves
    unsigned thirdIsLayer; ///< so it is an int, and is rounded down again
    unsigned listWidth;    ///< 0 for a grid
    unsigned listHeight;
};

/// The values that each of a fetch's arguments takes, as float bits. In a list, each sample has an entry in every
/// table. In a grid, x and y choose the first two arguments, and z counts through the combinations of the rest.
template <unsigned Most> struct ArgumentTables {
    const float* values[Most];
    unsigned counts[Most];
    unsigned used; ///< how many arguments the function takes
    ArgumentLayout layout;

    __device__ void at(unsigned x, unsigned y, unsigned z, float (&arguments)[Most]) const {
        const unsigned rowStart = (z * layout.listHeight + y) * layout.listWidth;
        for (unsigned k = 0; k < Most; ++k) {
            if (k == 0 || (layout.listWidth != 0 && k < used)) {
                arguments[k] = values[k][rowStart + x];
                continue;
            }
            arguments[k] = k < used ? values[k][k == 1 ? y : z % counts[k]] : 0;
            if (k > 1 && k < used) z /= counts[k];
        }
        if (layout.moved != 0) transform(arguments);
    }

    /// Fused in a fixed order, so that the model gets the same bits.
    __device__ void transform(float (&arguments)[Most]) const {
        float from[Most] = {arguments[0], layout.moved > 1 ? arguments[1] : 0, layout.moved > 2 ? arguments[2] : 0};
        if (layout.thirdIsLayer != 0) from[2] = static_cast<float>(__float_as_int(from[2]));
        for (unsigned k = 0; k < 3; ++k) {
            const float (&row)[4] = layout.matrix[k];
            if (k < layout.moved)
                arguments[k] = fmaf(row[0], from[0], fmaf(row[1], from[1], fmaf(row[2], from[2], row[3])));
        }
        if (layout.thirdIsLayer != 0) arguments[2] = __int_as_float(__float2int_rd(arguments[2]));
    }
};

} // namespace texelscope::kernels
