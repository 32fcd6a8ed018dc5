# What the program finds at run time, in share/drydock beside it: the API headers, the SDK, the
# templates, the report's page, the lessons, the board and the built-in drivers.

set(data ${PROJECT_BINARY_DIR}/share/drydock)
file(MAKE_DIRECTORY ${data}/modules ${data}/unchecked-modules)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/kernel/include ${data}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/soc/boards ${data}/boards SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tools/linux-names.txt.gz ${data}/linux-names.txt.gz SYMBOLIC)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tools/debugger/drydock.py ${data}/gdb.py SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/templates ${data}/templates SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tools/drydock/report/page ${data}/report SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/drivers/lessons ${data}/lessons SYMBOLIC)

# Users' models are compiled against these headers, and link to this layer as they load.
file(MAKE_DIRECTORY ${data}/sdk)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/soc ${data}/sdk/soc SYMBOLIC)
set_target_properties(drydock_soc PROPERTIES CXX_VISIBILITY_PRESET default)

file(GLOB boards CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/soc/boards/*.dts*)
set(outputs)
foreach(board IN ITEMS default network)
  # Only the default board takes overlays, which need its labels.
  add_custom_command(OUTPUT ${data}/${board}.dtb
    COMMAND ${CMAKE_C_COMPILER} -E -nostdinc -undef -x assembler-with-cpp -I ${data}/include
            -o ${board}.dts ${data}/boards/${board}.dts
    COMMAND ${DTC} $<$<STREQUAL:${board},default>:-@> -o ${data}/${board}.dtb ${board}.dts
    DEPENDS ${boards} ${DRYDOCK_HEADERS}
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND outputs ${data}/${board}.dtb)
endforeach()

# Each folder under drivers/ that has a Kbuild file is one module, built as a user's would be.
file(GLOB_RECURSE kbuild_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/drivers/Kbuild)
list(FILTER kbuild_files EXCLUDE REGEX /drivers/lessons/)
foreach(kbuild IN LISTS kbuild_files)
  cmake_path(GET kbuild PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*)
  set(build ${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
            $<TARGET_FILE:drydock> build ${folder})
  add_custom_command(OUTPUT ${data}/modules/${name}.ko ${data}/unchecked-modules/${name}.ko
    COMMAND ${build} --checks off -o ${data}/unchecked-modules/${name}.ko
    COMMAND ${build} -o ${data}/modules/${name}.ko
            --compile-commands ${PROJECT_BINARY_DIR}/drivers/${name}/compile_commands.json
            $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:--werror>
    DEPENDS drydock ${sources}
    COMMENT "Building driver ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/drivers/${name})
  list(APPEND outputs ${data}/modules/${name}.ko)
endforeach()

add_custom_target(drydock_data ALL DEPENDS ${outputs})

# Never built. It tells the linter and editors how the templates' models are compiled.
file(GLOB template_models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/models/*.cc
     ${PROJECT_SOURCE_DIR}/examples/*/*.cc)
add_library(template_models OBJECT EXCLUDE_FROM_ALL ${template_models})
target_include_directories(template_models PRIVATE ${PROJECT_SOURCE_DIR})
