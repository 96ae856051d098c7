# From the bottom up: each folder may use those that it links, and nothing else.
texelscope_library(base PUBLIC fmt::fmt tomlplusplus::tomlplusplus magic_enum::magic_enum Threads::Threads
  PRIVATE third_party::uv third_party::uchardet Iconv::Iconv)
# On its own, so that what needs only the rest of the folder does not load those two libraries.
set_source_files_properties(base/encoding.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB assets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/presets/*.toml" "${PROJECT_SOURCE_DIR}/assets/lessons/*.toml"
  "${PROJECT_SOURCE_DIR}/assets/explanations/*.toml" "${PROJECT_SOURCE_DIR}/assets/programs/*.cu"
  "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/shaders/*" "${PROJECT_SOURCE_DIR}/kernels/labs/*" "${PROJECT_SOURCE_DIR}/kernels/arguments.cuh")
texelscope_embed("${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp" ${assets} ${TEXELSCOPE_FONTS})
target_sources(ts_base PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp")

texelscope_library(scenario PUBLIC ts_base PRIVATE Imath::Imath TBB::tbb)
texelscope_library(outcome PUBLIC ts_scenario)
texelscope_library(formats PUBLIC ts_outcome
  PRIVATE PNG::PNG JPEG::JPEG TIFF::TIFF third_party::zip third_party::zstd OpenEXR::OpenEXR ZLIB::ZLIB nlohmann_json::nlohmann_json
  Boost::headers)

texelscope_library(model PUBLIC ts_outcome PRIVATE hwy::hwy TBB::tbb)
# Highway includes these files once for each instruction set.
set_source_files_properties(model/simd/lanes.cpp model/quick/routines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TEXELSCOPE_SANITIZE)
  # The tests spend far longer in the model than the optimizer does.
  target_compile_options(ts_model PRIVATE -O1)
endif()

texelscope_library(diagnose PUBLIC ts_model)
texelscope_library(labs PUBLIC ts_diagnose lab_headers)
if(NVRTC_INCLUDE_DIR)
  texelscope_library(codegen PUBLIC ts_labs PRIVATE ${CMAKE_DL_LIBS} EXCLUDE no_nvrtc)
  target_include_directories(ts_codegen SYSTEM PRIVATE "${NVRTC_INCLUDE_DIR}")
else()
  texelscope_library(codegen PUBLIC ts_labs EXCLUDE nvrtc)
endif()

if(TEXELSCOPE_HAS_CUDA)
  texelscope_library(gpu PUBLIC ts_outcome lab_headers PRIVATE kernels EXCLUDE no_cuda)
else()
  texelscope_library(gpu PUBLIC ts_outcome lab_headers EXCLUDE arguments backend device interop upload surfaces lab_runs route_timing)
endif()

texelscope_library(trace PUBLIC ts_diagnose ts_formats PRIVATE nlohmann_json::nlohmann_json Boost::headers TBB::tbb)
texelscope_library(capture PUBLIC ts_trace nlohmann_json::nlohmann_json
  PRIVATE third_party::lz4 third_party::zstd cpptrace::cpptrace ${CMAKE_DL_LIBS} EXCLUDE inject/)
texelscope_library(program PUBLIC ts_trace PRIVATE nlohmann_json::nlohmann_json Boost::headers TBB::tbb EXCLUDE scratch/)
# For compiler/protocol.hpp.
target_include_directories(ts_program PRIVATE "${PROJECT_BINARY_DIR}/include/compiler")
texelscope_library(patch PUBLIC ts_program)
texelscope_library(debug PUBLIC ts_program PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
# For compiler/probe_table.hpp.
target_include_directories(ts_debug PRIVATE "${PROJECT_BINARY_DIR}/include/compiler")
texelscope_library(engine PUBLIC ts_labs ts_gpu ts_codegen ts_program PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
texelscope_library(workspace PUBLIC ts_engine ts_patch ts_debug PRIVATE nlohmann_json::nlohmann_json)
texelscope_library(ui PUBLIC ts_workspace imgui::imgui third_party::implot glad::glad glfw)
if(DEFINED ENV{TEXELSCOPE_SOFTWARE_GL} AND NOT TEXELSCOPE_BUNDLE)
  set(TEXELSCOPE_SOFTWARE_GL "$ENV{TEXELSCOPE_SOFTWARE_GL}" CACHE FILEPATH "An EGL vendor file, for a system with no Mesa")
endif()
target_compile_definitions(ts_ui PRIVATE TEXELSCOPE_SOFTWARE_GL="${TEXELSCOPE_SOFTWARE_GL}")

texelscope_library(cli PUBLIC ts_ui ts_capture ts_program nlohmann_json::nlohmann_json EXCLUDE main)
add_executable(texelscope cli/main.cpp)
target_compile_definitions(texelscope PRIVATE TEXELSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(texelscope PRIVATE ts_cli CLI11::CLI11 texelscope_options)

if(TEXELSCOPE_HAS_CUDA AND CUPTI_INCLUDE_DIR)
  # It is loaded into other people's programs, so it brings its own C++ runtime and exports one name.
  file(GLOB injected CONFIGURE_DEPENDS capture/inject/*.cpp)
  add_library(texelscope-capture MODULE ${injected})
  target_include_directories(texelscope-capture SYSTEM PRIVATE "${CUPTI_INCLUDE_DIR}" ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(texelscope-capture PRIVATE nlohmann_json::nlohmann_json texelscope_options ${CMAKE_DL_LIBS})
  target_link_options(texelscope-capture PRIVATE -static-libstdc++ -static-libgcc
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/capture/inject/exports.map")
  add_dependencies(texelscope texelscope-capture)
endif()

# A program of its own, since a process with threads cannot enter new namespaces.
add_executable(texelscope-scratch program/scratch/main.cpp program/scratch/layered_root.cpp)
target_include_directories(texelscope-scratch PRIVATE "${PROJECT_BINARY_DIR}/include/program" "${PROJECT_BINARY_DIR}/include/base")
target_link_libraries(texelscope-scratch PRIVATE texelscope_options)
if(NOT TEXELSCOPE_SANITIZE)
  target_link_options(texelscope-scratch PRIVATE -static-libstdc++ -static-libgcc)
endif()
set_target_properties(texelscope-scratch PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(texelscope texelscope-scratch)

# Without api/, which replaces malloc and handles signals, so that the tests can link the rest.
texelscope_library(emulator PUBLIC ts_trace Boost::context EXCLUDE api/)
target_include_directories(ts_emulator SYSTEM PUBLIC compiler/include)
set_target_properties(ts_emulator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Users' programs are linked with this. A sanitized copy could not be loaded by them.
if(NOT TEXELSCOPE_SANITIZE)
  file(GLOB_RECURSE runtime CONFIGURE_DEPENDS emulator/*.cpp)
  add_library(texelscope-runtime SHARED ${runtime})
  target_include_directories(texelscope-runtime PRIVATE "${PROJECT_BINARY_DIR}/include/emulator")
  target_include_directories(texelscope-runtime SYSTEM PRIVATE compiler/include)
  target_link_libraries(texelscope-runtime PRIVATE ts_trace Boost::context texelscope_options)
  # Aligned, or the speed of the checks on each access depends on where the linker happens to put them.
  # Small structs that are packed into vectors stall on the stores of their members.
  target_compile_options(texelscope-runtime PRIVATE
    -fvisibility=hidden -ftls-model=initial-exec -fno-plt -falign-functions=64 -fno-tree-slp-vectorize)
  target_link_options(texelscope-runtime PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/emulator/api/exports.map,--as-needed,--gc-sections,--no-undefined")
  # As one unit, so that the checks on each access are inlined across its files.
  set_target_properties(texelscope-runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/compiler/include" "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/include" SYMBOLIC)
  add_dependencies(texelscope texelscope-runtime)
endif()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/compiler")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/compiler" "${PROJECT_BINARY_DIR}/include/compiler/compiler" SYMBOLIC)
# A program of its own, since Mesa brings another LLVM into the window's process.
if(TARGET texelscope-runtime)
  file(GLOB_RECURSE compiler CONFIGURE_DEPENDS compiler/*.cpp)
  add_executable(texelscope-nvcc ${compiler})
  # Clang and LLVM have types of the same names, so a unity build keeps the folders apart.
  set_target_properties(texelscope-nvcc PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(file IN LISTS compiler)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${file}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  target_include_directories(texelscope-nvcc PRIVATE "${PROJECT_BINARY_DIR}/include/compiler")
  target_include_directories(texelscope-nvcc SYSTEM PRIVATE compiler/include)
  target_link_libraries(texelscope-nvcc PRIVATE ts_base third_party::clang nlohmann_json::nlohmann_json texelscope_options ${CMAKE_DL_LIBS})
  # Its time goes in Clang's and LLVM's libraries, and its own build's in their headers.
  target_compile_options(texelscope-nvcc PRIVATE -O1)
  target_link_options(texelscope-nvcc PRIVATE "LINKER:--as-needed")
  # A package must not name the machine that it was built on.
  if(NOT TEXELSCOPE_BUNDLE AND EXISTS "$ENV{CONDA_PREFIX}/x86_64-conda-linux-gnu/sysroot")
    set(TEXELSCOPE_CONDA_PREFIX "$ENV{CONDA_PREFIX}" CACHE PATH "The environment whose C++ library users' programs get")
  endif()
  target_compile_definitions(texelscope-nvcc PRIVATE TEXELSCOPE_CONDA_PREFIX="${TEXELSCOPE_CONDA_PREFIX}")
  set_target_properties(texelscope-nvcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
  file(CREATE_LINK "${CLANG_RESOURCE_FOLDER}" "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clang" SYMBOLIC)
  add_dependencies(texelscope texelscope-nvcc)
endif()
