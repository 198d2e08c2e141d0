# The parts of assay that switch off when something that they need is missing. For each part NAME
# that is off, ASSAY_WITHOUT_NAME holds what to tell a user who asks for it: as a variable here, and
# as a macro of "build_parts.hpp".
set(macros)

macro(assay_part name found what needs package)
  if(NOT ${found})
    set(ASSAY_WITHOUT_${name} "assay was built without ${what}, which needs ${needs}: install that \
(${package} in Debian), then configure and build assay again")
    string(APPEND macros "#define ASSAY_WITHOUT_${name} \"${ASSAY_WITHOUT_${name}}\"\n")
    message(NOTICE "Switched off: ${what}, which needs ${needs} (${package} in Debian)")
  endif()
endmacro()

pkg_check_modules(curl QUIET libcurl)
pkg_check_modules(udev QUIET libudev)
pkg_check_modules(evdev QUIET IMPORTED_TARGET libevdev)
pkg_check_modules(iscsi QUIET IMPORTED_TARGET libiscsi)
find_program(LOWDOWN lowdown)

assay_part(SMTP curl_FOUND "mail over SMTP" libcurl libcurl4-openssl-dev)
assay_part(USB udev_FOUND "the search for boards on USB" libudev libudev-dev)
assay_part(KEYBOARD evdev_FOUND "the stubs of KEYBOARD.GRA" libevdev libevdev-dev)
assay_part(ISCSI iscsi_FOUND "iSCSI for SCSI.GRA" libiscsi libiscsi-dev)
assay_part(MANUAL LOWDOWN "section 7 of the manual pages" lowdown lowdown)

file(CONFIGURE OUTPUT generated/build_parts.hpp CONTENT "#pragma once\n@macros@" @ONLY)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)
