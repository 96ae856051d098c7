texelscope_library(scenario
  PUBLIC fmt::fmt tomlplusplus::tomlplusplus
  PRIVATE PNG::PNG JPEG::JPEG OpenEXR::OpenEXR Imath::Imath TBB::tbb)
file(GLOB assets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/presets/*.toml" "${PROJECT_SOURCE_DIR}/assets/lessons/*.toml"
  "${PROJECT_SOURCE_DIR}/shaders/*" "${PROJECT_SOURCE_DIR}/kernels/labs/*")
texelscope_embed("${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp" ${assets} ${TEXELSCOPE_FONTS})
target_sources(ts_scenario PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp")
target_include_directories(ts_scenario PUBLIC "${PROJECT_SOURCE_DIR}/kernels/labs")

texelscope_library(model PUBLIC ts_scenario PRIVATE hwy::hwy TBB::tbb)
# Highway includes this file once for each instruction set.
set_source_files_properties(model/lanes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TEXELSCOPE_HAS_CUDA)
  texelscope_library(gpu PUBLIC ts_scenario PRIVATE kernels EXCLUDE no_cuda)
else()
  texelscope_library(gpu PUBLIC ts_scenario EXCLUDE backend device interop upload lab_runs)
endif()

texelscope_library(diagnose PUBLIC ts_scenario ts_model)
if(TEXELSCOPE_SANITIZE)
  # The tests spend far longer in the model than the optimizer does.
  target_compile_options(ts_model PRIVATE -O1)
endif()
texelscope_library(labs PUBLIC ts_diagnose)
texelscope_library(codegen PUBLIC ts_scenario PRIVATE ${CMAKE_DL_LIBS})
texelscope_library(capture PUBLIC ts_scenario nlohmann_json::nlohmann_json
  PRIVATE third_party::lz4 third_party::zstd ${CMAKE_DL_LIBS} EXCLUDE inject/)
texelscope_library(app PUBLIC ts_labs ts_gpu ts_codegen ts_capture Threads::Threads PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB TBB::tbb)
texelscope_library(ui PUBLIC ts_app imgui::imgui third_party::implot glad::glad glfw)

texelscope_library(cli PUBLIC ts_ui nlohmann_json::nlohmann_json EXCLUDE main)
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
