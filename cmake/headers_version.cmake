# Names the API headers by their contents, so that a module built with others is refused.

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE headers ${FOLDER}/*.h)
  set(hashes)
  foreach(header IN LISTS headers)
    file(SHA256 ${header} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 version ${hashes})
  string(SUBSTRING ${version} 0 16 version)
  file(WRITE ${OUTPUT} "#include \"kernel/module/module_file.h\"
const char* const drydock::kHeadersVersion = \"drydock-${version}\";\n")
  return()
endif()

file(GLOB_RECURSE DRYDOCK_HEADERS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernel/include/*.[ch])
set(DRYDOCK_HEADERS_VERSION ${PROJECT_BINARY_DIR}/headers_version.cc)
add_custom_command(OUTPUT ${DRYDOCK_HEADERS_VERSION}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/kernel/include
          -DOUTPUT=${DRYDOCK_HEADERS_VERSION} -P ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${DRYDOCK_HEADERS} ${CMAKE_CURRENT_LIST_FILE}
  VERBATIM)
