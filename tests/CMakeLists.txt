
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(drydock_tests ${sources})
set_target_properties(drydock_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(drydock_tests PRIVATE drydock::testing drydock_options GTest::gtest_main)
set_source_files_properties(support/host.cc PROPERTIES
  COMPILE_DEFINITIONS DRYDOCK_SOURCE="${PROJECT_SOURCE_DIR}")
target_precompile_headers(drydock_tests PRIVATE <gtest/gtest.h>)
# The tests' own code takes far longer to optimise than to run.
target_compile_options(drydock_tests PRIVATE -O0)
add_dependencies(drydock_tests drydock_data)

gtest_discover_tests(drydock_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)

# A user's own program could not link a simulator that was built with sanitizers.
if(NOT CMAKE_CXX_FLAGS_RELWITHDEBINFO MATCHES sanitize)
  add_test(NAME Installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sdk/installed ${PROJECT_BINARY_DIR})
  set_tests_properties(Installed PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endif()
