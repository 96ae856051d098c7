# Apart from environment.yml, so that building and running need no clang.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=21
  - clang=21
