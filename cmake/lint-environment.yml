# Apart from environment.yml, so that formatting needs nothing else.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=21
  - clang=21
