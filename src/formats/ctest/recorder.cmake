# ctest reads this in place of a build folder's CTestTestfile.cmake. It reads the real files with
# commands that only write down their arguments. ctest's own listing leaves out properties, takes a
# time that grows with the square of the tests, and overwrites the log of the last run.
#
# _assay_folder and _assay_log are set before it. A record holds the command, its folder, the number
# of its arguments, and at least that many fields.
string(ASCII 31 _assay_field)
string(ASCII 30 _assay_start)

# A loop is slow, so it is only for arguments after the sixth. The macro has an ARGC and an ARGV0
# of its own, so it gets at those of its caller in a roundabout way.
set(_assay_count ARGC)
set(_assay_first ARGV0)
macro(_assay_record command)
  set_property(GLOBAL APPEND_STRING PROPERTY _assay_records "${_assay_start}${command}\
${_assay_field}${_assay_folder}${_assay_field}${${_assay_count}}${_assay_field}${${_assay_first}}\
${_assay_field}${ARGV1}${_assay_field}${ARGV2}${_assay_field}${ARGV3}${_assay_field}${ARGV4}\
${_assay_field}${ARGV5}${_assay_field}")
  if(${_assay_count} GREATER 6)
    foreach(i RANGE 6 ${${_assay_count}})
      set_property(GLOBAL APPEND_STRING PROPERTY _assay_records "${ARGV${i}}${_assay_field}")
    endforeach()
  endif()
endmacro()

function(add_test)
  _assay_record(add_test)
endfunction()

function(set_tests_properties)
  _assay_record(set_tests_properties)
endfunction()

function(set_directory_properties)
  _assay_record(set_directory_properties)
endfunction()

function(_assay_note)
  _assay_record(note)
endfunction()

function(_assay_enter folder)
  get_filename_component(_assay_folder "${folder}" ABSOLUTE BASE_DIR "${_assay_folder}")
  if(EXISTS "${_assay_folder}/CTestTestfile.cmake")
    _include("${_assay_folder}/CTestTestfile.cmake")
  elseif(EXISTS "${_assay_folder}/DartTestfile.txt")
    _include("${_assay_folder}/DartTestfile.txt")
  endif()
  if(CTEST_RESOURCE_SPEC_FILE)
    _assay_note(resources "${CTEST_RESOURCE_SPEC_FILE}")
  endif()
endfunction()

function(subdirs)
  math(EXPR last "${ARGC} - 1")
  foreach(i RANGE ${last})
    _assay_enter("${ARGV${i}}")
  endforeach()
endfunction()

function(add_subdirectory folder)
  _assay_enter("${folder}")
endfunction()

# ctest would be in that folder.
macro(include file)
  if(EXISTS "${_assay_folder}/${file}")
    _include("${_assay_folder}/${file}" ${ARGN})
  else()
    _include("${file}" ${ARGN})
  endif()
endmacro()

# These tests come out in ctest's own listing. They only need to be told their folder.
if(COMMAND discover_tests)
  function(discover_tests)
    set(place "WORKING_DIRECTORY \"\${_assay_folder}\"")
    set(absent DISCOVERY_PROPERTIES TEST_PROPERTIES)
    set(call "")
    math(EXPR last "${ARGC} - 1")
    foreach(i RANGE ${last})
      string(APPEND call " \"\${ARGV${i}}\"")
      if("_${ARGV${i}}" MATCHES "^_(DISCOVERY|TEST)_PROPERTIES$")
        string(APPEND call " ${place}")
        list(REMOVE_ITEM absent "${ARGV${i}}")
      endif()
    endforeach()
    foreach(keyword ${absent})
      string(APPEND call " ${keyword} ${place}")
    endforeach()
    cmake_language(EVAL CODE "_discover_tests(${call})")
  endfunction()
endif()

function(_assay_read_custom_file)
  if(EXISTS "${_assay_folder}/CTestCustom.cmake")
    _include("${_assay_folder}/CTestCustom.cmake")
  elseif(EXISTS "${_assay_folder}/CTestCustom.ctest")
    _include("${_assay_folder}/CTestCustom.ctest")
  endif()
  _assay_note(ignore "${CTEST_CUSTOM_TESTS_IGNORE}")
  _assay_note(before "${CTEST_CUSTOM_PRE_TEST}")
  _assay_note(after "${CTEST_CUSTOM_POST_TEST}")
endfunction()

_assay_read_custom_file()
_assay_enter(.)
get_property(_assay_all GLOBAL PROPERTY _assay_records)
file(WRITE "${_assay_log}" "${_assay_all}")
execute_process(COMMAND env -0 OUTPUT_FILE "${_assay_log}.env")
