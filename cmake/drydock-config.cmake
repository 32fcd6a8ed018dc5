# find_package(drydock) gives drydock::drydock, drydock::testing and drydock_add_module().

find_package(GTest REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/add_module.cmake)
