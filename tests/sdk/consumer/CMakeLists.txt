# A user's project. With -DDRYDOCK_URL it fetches drydock, and otherwise it finds an installed one.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(DRYDOCK_URL)
  include(FetchContent)
  FetchContent_Declare(drydock GIT_REPOSITORY ${DRYDOCK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(drydock)
else()
  find_package(drydock REQUIRED)
endif()
find_package(GTest REQUIRED)

drydock_add_module(hello hello.c)

add_executable(hello_test hello_test.cpp)
target_link_libraries(hello_test PRIVATE drydock::testing GTest::gtest_main)
target_compile_definitions(hello_test PRIVATE HELLO="$<TARGET_PROPERTY:hello,MODULE_FILE>")
add_dependencies(hello_test hello)
