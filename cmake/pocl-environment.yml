# OpenCL on the CPU with no checks, which the benchmarks time beside `check`. Only `./dev bench` makes it: it brings
# another LLVM than the program's, and nothing in the build uses it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pocl-cpu=7.1
  - ocl-icd=2.3
  - opencl-headers=2025.06.13
