# Software OpenGL for the tests and the benchmarks. Among the program's own libraries it would hide the system's
# OpenGL, and this build of it cannot draw on Wayland.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mesa-llvmpipe=26.2
