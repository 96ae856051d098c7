# The labs' settings are plain C++, which the model needs even where there is no CUDA.
add_library(lab_headers INTERFACE)
target_include_directories(lab_headers INTERFACE labs)
if(NOT TEXELSCOPE_HAS_CUDA)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_library(kernels STATIC ${sources})
target_include_directories(kernels PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(kernels PRIVATE -Wno-deprecated-gpu-targets)
target_link_libraries(kernels PUBLIC CUDA::cudart_static PRIVATE texelscope_options)
set_target_properties(kernels PROPERTIES UNITY_BUILD OFF)
target_include_directories(kernels PUBLIC "${PROJECT_BINARY_DIR}/include/scenario")
