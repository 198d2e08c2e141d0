# Scripts run in a program of their own, so assay loads neither libffi nor anyone's stubs.
pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)

assay_layer(formats/ddtt/language USES sys)
assay_layer(formats/ddtt/protocol USES formats_ddtt_language)
assay_layer(formats/ddtt/host USES formats_ddtt_protocol LIBRARIES PkgConfig::ffi Threads::Threads)
target_include_directories(assay_formats_ddtt_host PUBLIC ${PROJECT_SOURCE_DIR}/include)

# assay finds it at ../libexec/assay, in the build tree as when installed.
add_executable(assay-ddtt-host formats/ddtt/host/main.cpp)
target_link_libraries(assay-ddtt-host PRIVATE assay_formats_ddtt_host)
# An RPATH of the old kind, which some compilers write, would beat a script's library path.
target_link_options(assay-ddtt-host PRIVATE LINKER:--enable-new-dtags)
set_target_properties(assay-ddtt-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                 ${PROJECT_BINARY_DIR}/libexec/assay)
install(TARGETS assay-ddtt-host DESTINATION libexec/assay)
cmake_language(DEFER CALL add_dependencies assay assay-ddtt-host)

target_link_libraries(assay_formats_ddtt PUBLIC assay_formats_ddtt_protocol)
assay_embed(assay_formats_ddtt formats/ddtt/skeleton.cpp.in)
