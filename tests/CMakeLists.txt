include(GoogleTest)

# Shared with the benchmarks.
add_library(test_support STATIC support/support.cpp support/fuzz_targets.cpp)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(test_support PRIVATE TEXELSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ts_workspace ts_capture texelscope_options)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(texelscope_tests ${sources} support/driver.cpp)
target_link_libraries(texelscope_tests PRIVATE test_support ts_cli GTest::gtest_main GTest::gmock rapidcheck hwy::hwy OpenEXR::OpenEXR ZLIB::ZLIB)
# Tests gain nothing from the optimizer, and compile in half the time without it.
target_compile_options(texelscope_tests PRIVATE -O0)
add_dependencies(texelscope_tests texelscope)
# One at a time, and those that fault a kernel last, since that spoils an H100's drawing; see docs/hardware.md.
set(drawing "Monkey.*:Window/EachPath.*")
set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
gtest_discover_tests(texelscope_tests ${discovery} TEST_FILTER "${drawing}" PROPERTIES TIMEOUT 600 RESOURCE_LOCK gpu COST 1000)
gtest_discover_tests(texelscope_tests ${discovery} TEST_FILTER "Gpu.*" PROPERTIES TIMEOUT 600 RESOURCE_LOCK gpu)
gtest_discover_tests(texelscope_tests ${discovery} TEST_FILTER "-${drawing}:Gpu.*" PROPERTIES TIMEOUT 600)

add_executable(texelscope_fuzzer EXCLUDE_FROM_ALL programs/fuzzer.cpp)
target_link_libraries(texelscope_fuzzer PRIVATE test_support)
target_link_options(texelscope_fuzzer PRIVATE -fsanitize=fuzzer)

if(TEXELSCOPE_HAS_CUDA)
  target_compile_definitions(test_support PRIVATE TEXELSCOPE_NVCC="${CMAKE_CUDA_COMPILER}")
  add_executable(capture_subject programs/subject.cu)
  target_compile_options(capture_subject PRIVATE -g -Wno-deprecated-gpu-targets)
  target_link_libraries(capture_subject PRIVATE Threads::Threads)
  set_target_properties(capture_subject PROPERTIES UNITY_BUILD OFF)
endif()
