find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
drydock_executable(drydock_tests ${sources})
target_link_libraries(drydock_tests PRIVATE GTest::gtest_main)
set_source_files_properties(support/host.cc PROPERTIES
  COMPILE_DEFINITIONS DRYDOCK_SOURCE="${PROJECT_SOURCE_DIR}")
target_precompile_headers(drydock_tests PRIVATE <gtest/gtest.h>)
# The tests' own code takes far longer to optimise than to run.
target_compile_options(drydock_tests PRIVATE -O0)
add_dependencies(drydock_tests drydock_data)

gtest_discover_tests(drydock_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
