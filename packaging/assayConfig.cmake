# find_package(assay) gives the program assay::assay, the header targets assay::test and
# assay::ddtt, and assay_add_suite(). assay-ci(7) describes them.
get_filename_component(_assay_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_assay_prefix "${_assay_prefix}/../../.." ABSOLUTE)
if(NOT TARGET assay::assay)
  add_executable(assay::assay IMPORTED)
  set_target_properties(assay::assay PROPERTIES IMPORTED_LOCATION "${_assay_prefix}/bin/assay")
  add_library(assay::test INTERFACE IMPORTED)
  add_library(assay::ddtt INTERFACE IMPORTED)
  set_target_properties(assay::test assay::ddtt PROPERTIES INTERFACE_INCLUDE_DIRECTORIES
                                                           "${_assay_prefix}/include")
endif()
unset(_assay_prefix)

function(assay_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SUITE;WORKING_DIRECTORY" "PATHS;PROGRAMS;LIBRARIES;ARGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "assay_add_suite(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(folder "${arg_WORKING_DIRECTORY}/." ABSOLUTE)
  if(NOT arg_WORKING_DIRECTORY)
    set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()

  set(flags --state-dir "${CMAKE_CURRENT_BINARY_DIR}/assay-state/${name}")
  if(arg_SUITE)
    list(APPEND flags --suite "${arg_SUITE}")
  endif()
  foreach(target IN LISTS arg_PROGRAMS)
    list(APPEND flags --path "$<TARGET_FILE_DIR:${target}>")
  endforeach()
  foreach(target IN LISTS arg_LIBRARIES)
    list(APPEND flags --lib-path "$<TARGET_FILE_DIR:${target}>")
  endforeach()
  add_test(NAME "${name}" COMMAND assay::assay run ${arg_PATHS} ${flags} ${arg_ARGS}
           WORKING_DIRECTORY "${folder}")
  # So that it never takes this build folder for its tests.
  set_property(TEST "${name}" APPEND PROPERTY ENVIRONMENT "ASSAY_RUNNING_FOLDERS=${CMAKE_BINARY_DIR}")
endfunction()
