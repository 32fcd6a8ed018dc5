cmake_minimum_required(VERSION 3.25)
project(drydock VERSION 0.1.0 LANGUAGES C CXX)

option(DRYDOCK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
include(cmake/headers_version.cmake)

# Each layer may use only those before it.
drydock_layer(soc soc LIBRARIES fdt PkgConfig::deflate spdlog::spdlog)
drydock_layer(kernel kernel LIBRARIES Boost::context PkgConfig::dw SOURCES ${DRYDOCK_HEADERS_VERSION})
drydock_layer(fs fs)
drydock_layer(frameworks drivers/frameworks)
drydock_layer(net net)
drydock_layer(tools tools/drydock LIBRARIES PkgConfig::pcap ZLIB::ZLIB PkgConfig::xxhash
              nlohmann_json::nlohmann_json CLI11::CLI11)
drydock_check_layers()

drydock_executable(drydock tools/main.cc)
set_source_files_properties(tools/drydock/command_line.cc PROPERTIES
  COMPILE_DEFINITIONS DRYDOCK_VERSION="${PROJECT_VERSION}")

set_source_files_properties(tools/drydock/board/debugger.cc PROPERTIES
  COMPILE_OPTIONS -g SKIP_PRECOMPILE_HEADERS ON)
add_executable(drydock::drydock ALIAS drydock)

set(DRYDOCK_HOME lib/drydock)
include(cmake/data.cmake)
include(cmake/arm.cmake)
include(cmake/add_module.cmake)
include(cmake/testing_library.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(DRYDOCK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  include(cmake/fuzz.cmake)
endif()
