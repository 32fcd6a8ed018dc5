# Only the preset "fuzz" builds this. Otherwise it tells the linter how its files are compiled.

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/fuzz/*.cc)
drydock_executable(drydock_fuzz EXCLUDE_FROM_ALL ${sources})
add_dependencies(drydock_fuzz drydock_data)
# The board has to be booted first, so main() is ours and not libFuzzer's.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-x86_64.a
                OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
target_link_libraries(drydock_fuzz PRIVATE ${library})
