# drydock::testing: the whole simulator, for a GoogleTest program to link.

find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/testing/*.cc)
add_library(drydock_simulator STATIC ${sources})
set_target_properties(drydock_simulator PROPERTIES EXPORT_NAME simulator)
target_link_libraries(drydock_simulator PRIVATE "$<BUILD_INTERFACE:${DRYDOCK_LAYERS}>"
                                        PUBLIC GTest::gtest ${DRYDOCK_LIBRARIES})
target_compile_options(drydock_simulator PRIVATE -O0)
add_dependencies(drydock_simulator drydock_data)

set(installed $<INSTALL_PREFIX>/${DRYDOCK_HOME}/share/drydock)
add_library(drydock_testing INTERFACE)
add_library(drydock::testing ALIAS drydock_testing)
set_target_properties(drydock_testing PROPERTIES EXPORT_NAME testing)
target_compile_features(drydock_testing INTERFACE cxx_std_20)
target_compile_options(drydock_testing INTERFACE -fno-omit-frame-pointer -fno-strict-aliasing
  "$<BUILD_INTERFACE:-iquote${PROJECT_SOURCE_DIR};-iquote${PROJECT_SOURCE_DIR}/kernel/include>"
  "$<INSTALL_INTERFACE:-iquote${installed}/sdk;-iquote${installed}/include>")
target_include_directories(drydock_testing INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools/testing/include>
  $<INSTALL_INTERFACE:${installed}/sdk/tools/testing/include>)
target_compile_definitions(drydock_testing INTERFACE
  $<BUILD_INTERFACE:DRYDOCK_DATA="${PROJECT_BINARY_DIR}/share/drydock">
  $<INSTALL_INTERFACE:DRYDOCK_DATA="${installed}">)
# Modules link to the kernel as they load, so all of it must be there and be exported.
target_link_libraries(drydock_testing INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<BUILD_INTERFACE:drydock_simulator>$<INSTALL_INTERFACE:drydock::simulator>>")
target_link_options(drydock_testing INTERFACE -rdynamic)
