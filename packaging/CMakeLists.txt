# What is installed beside the programs, and the Debian package. assay finds its parts from its own
# path, so the folders below the prefix are fixed, and the whole tree can be moved.
install(TARGETS assay DESTINATION bin)
install(DIRECTORY ../include/assay DESTINATION include)
install(FILES ../share/assay.schema.json DESTINATION share/assay)
install(FILES ../share/completions/assay.bash DESTINATION share/bash-completion/completions
        RENAME assay)
install(FILES ../share/completions/_assay DESTINATION share/zsh/site-functions)
install(FILES ../README.md DESTINATION share/doc/assay)
install(FILES ../LICENSE DESTINATION share/doc/assay RENAME copyright)
install(DIRECTORY ../docs DESTINATION share/doc/assay)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(assayConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
configure_file(assay.pc.in assay.pc @ONLY)
install(FILES assayConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/assayConfigVersion.cmake
        DESTINATION lib/cmake/assay)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/assay.pc DESTINATION lib/pkgconfig)

# The commands' pages come from their flags, and the others from docs/. The target `product` is all
# that can be installed; `manual` fails unless that includes every page.
set(man ${PROJECT_BINARY_DIR}/share/man)
add_custom_command(
  OUTPUT ${man}/man1/assay.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${man}/man1
  COMMAND assay manual ${man}/man1
  DEPENDS assay
  COMMENT "Writing the commands' manual pages"
  VERBATIM)
add_custom_target(product ALL DEPENDS ${man}/man1/assay.1)
if(ASSAY_WITHOUT_MANUAL)
  add_custom_target(manual COMMAND ${CMAKE_COMMAND} -E echo "${ASSAY_WITHOUT_MANUAL}"
                    COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
else()
  file(GLOB pages CONFIGURE_DEPENDS ../docs/*.md)
  add_custom_command(
    OUTPUT ${man}/man7/assay-running.7
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${man}/man7
    COMMAND ${CMAKE_COMMAND} -DLOWDOWN=${LOWDOWN} -DFROM=${PROJECT_SOURCE_DIR}/docs -DTO=${man}/man7
            -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/man_pages.cmake
    DEPENDS ${pages} man_pages.cmake
    COMMENT "Writing the other manual pages"
    VERBATIM)
  target_sources(product PRIVATE ${man}/man7/assay-running.7)
  add_custom_target(manual)
  add_dependencies(manual product)
endif()
install(DIRECTORY ${man} DESTINATION share)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The assay maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "assay runs the tests that a project already has: those of CTest, Meson,
Automake, GoogleTest, Catch2, doctest, Kyua, prove and cram, golden-output
tests, and more. It shows why a test failed, and makes the next step one
command.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded on first use, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libarchive13, libcurl4, libdw1, libelf1, libseccomp2, libsndfile1, libudev1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, git, openssh-client, perl, python3, slurm-client, subversion, xvfb")
include(CPack)
