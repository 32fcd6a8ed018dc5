# A layer is a folder of C++ that is built as one object library.

add_library(drydock_options INTERFACE)
# -iquote, not -I: the host's own <linux/...> headers must stay in reach of its C library.
target_compile_options(drydock_options INTERFACE
  "SHELL:-iquote \"${PROJECT_SOURCE_DIR}\"" "SHELL:-iquote \"${PROJECT_SOURCE_DIR}/kernel/include\""
  -Wall -Wextra -Wshadow=local -Wmissing-declarations -Wno-missing-field-initializers -Wno-unused-parameter
  # GCC 12 raises this inside std::optional, depending on what it happens to inline.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  -fno-omit-frame-pointer -momit-leaf-frame-pointer -fno-strict-aliasing -fno-plt
  # Where it knows a bound on a size, GCC copies with "rep movs", which is slow to start.
  $<$<CXX_COMPILER_ID:GNU>:-mstringop-strategy=libcall>)
target_link_libraries(drydock_options INTERFACE fmt::fmt)

# Parsing these would be half of the build.
target_precompile_headers(drydock_options INTERFACE
  <algorithm> <array> <deque> <functional> <map> <memory> <optional> <set> <span> <string> <vector>
  <fmt/core.h>)

set(DRYDOCK_LAYERS)

function(drydock_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "LIBRARIES;SOURCES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/soc/cpu/plug_in/")
  add_library(drydock_${name} OBJECT ${sources} ${layer_SOURCES})
  target_link_libraries(drydock_${name} PUBLIC drydock_options ${layer_LIBRARIES} ${DRYDOCK_LAYERS})
  set(DRYDOCK_LAYERS ${DRYDOCK_LAYERS} drydock_${name} PARENT_SCOPE)
  set(DRYDOCK_LIBRARIES ${DRYDOCK_LIBRARIES} ${layer_LIBRARIES} PARENT_SCOPE)
endfunction()

# All layers may include the C API, so only their symbols show who uses whom.
function(drydock_check_layers)
  set(arguments)
  set(objects)
  foreach(layer IN LISTS DRYDOCK_LAYERS)
    list(APPEND arguments --layer "$<FILTER:$<TARGET_OBJECTS:${layer}>,EXCLUDE,cmake_pch>")
    list(APPEND objects $<TARGET_OBJECTS:${layer}>)
  endforeach()
  set(script ${PROJECT_SOURCE_DIR}/tools/dev/check-layers)
  add_custom_command(OUTPUT layers.checked
    COMMAND ${script} ${arguments}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${script} ${DRYDOCK_LAYERS} ${objects}
    COMMENT "Checking that layers point one way"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(check_layers ALL DEPENDS layers.checked)
endfunction()

# A program that holds the whole simulator and lets modules link to the C API.
function(drydock_executable name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${DRYDOCK_LAYERS})
  set_target_properties(${name} PROPERTIES
    ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
