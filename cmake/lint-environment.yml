# Apart from environment.yml, because clang and Mesa need different versions of LLVM.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=21
  - clang=21
