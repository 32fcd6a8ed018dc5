# The program and its data go to one folder, as they lie in the build, so the tree can be moved.

install(TARGETS drydock drydock_simulator drydock_testing EXPORT drydock
        RUNTIME DESTINATION ${DRYDOCK_HOME} ARCHIVE DESTINATION ${DRYDOCK_HOME})
install(CODE "
  set(prefix \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")
  file(MAKE_DIRECTORY \"\${prefix}/bin\")
  file(CREATE_LINK ../${DRYDOCK_HOME}/drydock \"\${prefix}/bin/drydock\" SYMBOLIC)
  # The build's data is mostly links into the source, which install(DIRECTORY) would not follow.
  execute_process(COMMAND cp -RL \"${PROJECT_BINARY_DIR}/share\" \"\${prefix}/${DRYDOCK_HOME}\"
                  COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY fs kernel net tools DESTINATION ${DRYDOCK_HOME}/share/drydock/sdk
        FILES_MATCHING PATTERN *.h REGEX "kernel/include|tools/(bench|debugger|dev|fuzz|install)" EXCLUDE)

install(EXPORT drydock NAMESPACE drydock:: FILE targets.cmake DESTINATION lib/cmake/drydock)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(drydock-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/drydock-config.cmake cmake/dependencies.cmake cmake/add_module.cmake
              ${PROJECT_BINARY_DIR}/drydock-config-version.cmake DESTINATION lib/cmake/drydock)

add_custom_command(OUTPUT drydock.1
  COMMAND ${PROJECT_SOURCE_DIR}/tools/install/man-page $<TARGET_FILE:drydock> drydock.1
  DEPENDS drydock ${PROJECT_SOURCE_DIR}/tools/install/man-page
  VERBATIM)
add_custom_target(man_page ALL DEPENDS drydock.1)
install(FILES ${PROJECT_BINARY_DIR}/drydock.1 DESTINATION share/man/man1)
install(FILES tools/install/completion.bash DESTINATION share/bash-completion/completions RENAME drydock)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/drydock)
install(DIRECTORY docs examples DESTINATION share/doc/drydock)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs Linux drivers against an emulated i.MX6UL")
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The drydock project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It compiles its users' drivers, models and device trees, and loads libedit only for a console.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, device-tree-compiler, g++, gcc, libedit2, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc-arm-linux-gnueabihf, gdb, linux-source-6.12")
include(CPack)
