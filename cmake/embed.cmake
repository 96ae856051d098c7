# Writes a source file that defines allAssets(). The assembler includes the files, which is far quicker than
# compiling them as arrays.
function(texelscope_embed output)
  set(blobs "")
  set(entries "")
  set(index 0)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(name MATCHES "\\.ttf$")
      set(folder fonts)
    endif()
    set(symbol texelscope_asset_${index})
    string(APPEND blobs "asm(R\"asset(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end: .byte 0\n.popsection)asset\");\n"
                        "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "        {\"${folder}/${name}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT "#include \"base/assets.hpp\"\n\n@blobs@
std::span<const texelscope::Asset> texelscope::allAssets() {
    static const Asset assets[] = {\n@entries@    };
    return assets;
}\n")
  set_source_files_properties("${output}" PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
