#pragma once

#include "codegen/code_writer.hpp"
#include "scenario/fetches/coordinates.hpp"

namespace texelscope {

/// The device code that the CUDA program and the CuPy script share: `sample`, the result's size, and `sweep`, which
/// takes the handle, a table for each argument and the output.
void writeSweepKernel(const Scenario& scenario, const Coordinates& coordinates, CodeWriter& code);

/// How a grid's argument `k` follows from `i`, in doubles. It reads the same in C++ and in Python.
std::string gridFormula(const FullGrid& grid, std::size_t k);

} // namespace texelscope
