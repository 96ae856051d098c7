# Everything that ./dev needs to build, test and benchmark. The linters have cmake/lint-environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  # CUDA 12 reaches older cards and drivers than 13 does.
  - cuda-version=12.9
  - cuda-nvcc=12.9
  - cuda-cudart-static=12.9
  - cuda-nvrtc-dev=12.9
  - cuda-cupti-dev=12.9
  # For the compiler of users' programs.
  - clangdev=21
  - llvmdev=21
  - lld=21
  - imgui=1.92.3
  - implot=0.17
  - glfw=3.5
  - glad=0.1.36
  - libgl-devel=1.7
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - cli11=2.7
  - fmt=12.2
  - magic_enum=0.9
  - libuv=1
  - uchardet=0.0.8
  - libiconv=1.18
  - cpptrace=1.0
  - libboost-devel=1.91
  - libpng=1.6
  - zlib=1.3
  - libjpeg-turbo=3.2
  - openexr=3.4
  - libtiff=4.7
  - libzip=1
  - lz4-c=1.10
  - zstd=1.5
  - libhwy=1.4
  - tbb-devel=2023
  - font-ttf-ibm-plex-sans=1.1
  - font-ttf-dejavu=2.37
  - gtest=1.17
  - rapidcheck=2023.4.13
  - benchmark=1.9
  - libegl-devel=1.7
