# Runs at install time: copies the conda environment's libraries that the program needs, with their licences.
cmake_policy(VERSION 3.25...4.3)
set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")

# Opened at run time, so no dependency scan finds them.
file(GLOB opened "${libraries}/libSDL3.so.0" "${libraries}/libnvrtc.so.1[23]" "${libraries}/libnvrtc-builtins.so.1[23].[0-9]"
  "${libraries}/libcupti.so.1[23]" "${libraries}/libtbbmalloc.so.2" "${libraries}/libomp.so")
set(names "")
# Leaves out what an earlier call has copied. The other arguments are those of GET_RUNTIME_DEPENDENCIES.
function(copy_libraries folder extra)
  file(GET_RUNTIME_DEPENDENCIES ${ARGN} DIRECTORIES "${libraries}"
    RESOLVED_DEPENDENCIES_VAR needed CONFLICTING_DEPENDENCIES_PREFIX twice
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util|cuda)\\.so")
  foreach(name IN LISTS twice_FILENAMES)
    list(APPEND needed "${libraries}/${name}")
  endforeach()
  file(MAKE_DIRECTORY "${folder}")
  foreach(library IN LISTS needed extra)
    cmake_path(GET library FILENAME name)
    string(REPLACE "+" "\\+" pattern "lib/${name}")
    if(NOT pattern IN_LIST names)
      file(REAL_PATH "${library}" real)
      file(COPY_FILE "${real}" "${folder}/${name}")
      list(APPEND names "${pattern}")
    endif()
  endforeach()
  set(names "${names}" PARENT_SCOPE)
endfunction()
copy_libraries("${prefix}/lib/texelscope" "${opened}" EXECUTABLES "${program}" LIBRARIES ${opened} "${runtime}")
# Apart, or the system's Mesa would load this LLVM in place of its own.
copy_libraries("${prefix}/lib/texelscope/llvm" "" EXECUTABLES "${compiler}")
file(RPATH_SET FILE "${prefix}/lib/texelscope/texelscope-nvcc" NEW_RPATH "$ORIGIN/llvm:$ORIGIN")
file(RPATH_SET FILE "${prefix}/bin/texelscope" NEW_RPATH "$ORIGIN/../lib/texelscope")
file(RPATH_SET FILE "${prefix}/lib/texelscope/libtexelscope-runtime.so" NEW_RPATH "$ORIGIN")

file(RPATH_REMOVE FILE "${prefix}/lib/texelscope/texelscope-scratch")
if(EXISTS "${prefix}/lib/texelscope/libtexelscope-capture.so")
  file(RPATH_REMOVE FILE "${prefix}/lib/texelscope/libtexelscope-capture.so")
endif()

# These are compiled into the program.
list(APPEND names "libcudart_static" "IBMPlexSans-Regular" "DejaVuSansMono" "toml\\+\\+/toml.h" "nlohmann/json.hpp" "CLI/CLI.hpp"
  "magic_enum.hpp" "liblldELF" "lib/clang/21/include/stddef.h")
list(JOIN names "|" pattern)
file(GLOB records "${libraries}/../conda-meta/*.json")
foreach(record IN LISTS records)
  file(READ "${record}" json)
  if(NOT json MATCHES "${pattern}")
    continue()
  endif()
  string(JSON package GET "${json}" name)
  string(JSON licence ERROR_VARIABLE none GET "${json}" license)
  string(JSON unpacked ERROR_VARIABLE none GET "${json}" extracted_package_dir)
  set(folder "${prefix}/share/doc/texelscope/licences/${package}")
  file(WRITE "${folder}/SPDX" "${licence}\n")
  if(EXISTS "${unpacked}/info/licenses")
    file(COPY "${unpacked}/info/licenses/" DESTINATION "${folder}")
  else()
    message(STATUS "The package cache has no licence text for ${package}; only its name, ${licence}, is recorded")
  endif()
endforeach()
