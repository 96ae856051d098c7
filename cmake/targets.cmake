add_library(texelscope_options INTERFACE)
target_compile_options(texelscope_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wold-style-cast;-Wnon-virtual-dtor;-Wformat=2>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>"
  # The model must round each operation as written.
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
if(TEXELSCOPE_WERROR)
  target_compile_options(texelscope_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                                                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()
if(TEXELSCOPE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(texelscope_options INTERFACE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
  target_link_options(texelscope_options INTERFACE ${sanitizers})
endif()

# A unity build parses these once for each folder anyway.
if(CMAKE_UNITY_BUILD OR NOT TEXELSCOPE_PCH)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
set(TEXELSCOPE_COMMON_HEADERS <algorithm> <chrono> <cmath> <condition_variable> <deque> <filesystem> <functional> <map>
  <memory> <optional> <set> <span> <thread> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)

# One library, ts_NAME, for each folder of src. It sees only the headers of the folders that it links, through a
# folder of links, so that a wrong dependency fails to compile.
function(texelscope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${name}/*.cpp")
  foreach(pattern IN LISTS arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "/src/${name}/${pattern}")
  endforeach()
  set(headers "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${name}" "${headers}/${name}" SYMBOLIC)
  add_library(ts_${name} STATIC ${sources})
  target_include_directories(ts_${name} PUBLIC "${headers}")
  target_link_libraries(ts_${name} PUBLIC ${arg_PUBLIC} PRIVATE texelscope_options ${arg_PRIVATE})
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  elseif(name STREQUAL base)
    target_precompile_headers(ts_base PRIVATE ${TEXELSCOPE_COMMON_HEADERS})
  else()
    target_precompile_headers(ts_${name} REUSE_FROM ts_base)
  endif()
endfunction()
