# A command that only writes down its call: its name, its folder, the number of its arguments, and
# at least that many fields. assay repeats this text for each command, and fills in the words
# between percent signs. One macro for all would make the listing take half as long again.
function(%COMMAND%)
  set_property(GLOBAL APPEND_STRING PROPERTY _assay_records "%START%%NAME%%|%${_assay_folder}%|%\
${ARGC}%|%${ARGV0}%|%${ARGV1}%|%${ARGV2}%|%${ARGV3}%|%${ARGV4}%|%${ARGV5}%|%")
  # A loop is slow, so it is only for arguments after the sixth.
  if(ARGC GREATER 6)
    foreach(i RANGE 6 ${ARGC})
      set_property(GLOBAL APPEND_STRING PROPERTY _assay_records "${ARGV${i}}%|%")
    endforeach()
  endif()
endfunction()
