# drydock_add_module(NAME SOURCE... [OPTIONS OPTION...])
#
# Builds C files, or a folder that has a Kbuild file, into NAME.ko in the current binary folder. The
# target NAME has that path in its property MODULE_FILE. OPTIONS go to `drydock build`.
function(drydock_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" OPTIONS)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${name}.ko)
  # It runs at every build, since drydock itself knows what has changed.
  add_custom_target(${name} ALL
    COMMAND $<TARGET_FILE:drydock::drydock> build ${module_UNPARSED_ARGUMENTS} ${module_OPTIONS} -o ${file}
    BYPRODUCTS ${file}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  set_target_properties(${name} PROPERTIES MODULE_FILE ${file})
endfunction()
