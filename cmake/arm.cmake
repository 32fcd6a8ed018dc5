# The ARM CPU, as a plug-in: dynarmic brings LLVM with it, which takes far longer to load than a run
# without ARM code takes altogether.

find_library(DYNARMIC dynarmic REQUIRED)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)

file(GLOB arm_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/soc/cpu/plug_in/*.cc)
add_library(drydock_arm MODULE ${arm_sources})
target_link_libraries(drydock_arm PRIVATE drydock_options ${DYNARMIC} PkgConfig::capstone)
set_target_properties(drydock_arm PROPERTIES PREFIX "" OUTPUT_NAME arm
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/share/drydock)
add_dependencies(drydock_data drydock_arm)
