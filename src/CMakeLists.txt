# One library per folder. USES names the folders below it, and LIBRARIES those from outside.
# HEADERS are worth precompiling for this folder.
function(assay_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;HEADERS")
  string(REPLACE "/" "_" name "assay_${folder}")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(main|registry)\\.cpp$")
  add_library(${name} STATIC ${sources})
  list(TRANSFORM arg_USES PREPEND assay_)
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC fmt::fmt ${arg_USES} PRIVATE ${arg_LIBRARIES})
  assay_shorten_compile(${name} ${arg_HEADERS})
endfunction()

# Makes each file a string literal, which a source of the target includes as "PATH.inc".
function(assay_embed target)
  file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT embedded/${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# The layer of formats/NAME. If the folder has a NAME.cmake, that adds whatever else it needs.
function(assay_format name)
  assay_layer(formats/${name} USES formats ${ARGN})
  target_link_libraries(assay_registry PUBLIC assay_formats_${name})
  include(formats/${name}/${name}.cmake OPTIONAL)
endfunction()

assay_layer(model LIBRARIES nlohmann_json::nlohmann_json)
assay_layer(sys USES model LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
assay_layer(match USES sys LIBRARIES PkgConfig::pcre2)
target_include_directories(assay_match SYSTEM PRIVATE ${sndfile_INCLUDE_DIRS})
assay_layer(settings USES match)
target_link_libraries(assay_settings PUBLIC tomlplusplus::tomlplusplus)
assay_layer(formats USES settings)
add_library(assay_registry STATIC formats/registry.cpp)
target_link_libraries(assay_registry PUBLIC assay_formats)

assay_format(tap LIBRARIES PkgConfig::yaml)
assay_format(golden)
assay_format(list)
assay_format(board LIBRARIES nlohmann_json::nlohmann_json)
assay_format(ddtt)
assay_format(exit)
assay_format(cram)

assay_layer(suite USES registry)
assay_layer(run USES registry)
assay_layer(cluster USES run LIBRARIES nlohmann_json::nlohmann_json)
assay_layer(vcs USES sys)
assay_layer(store USES sys LIBRARIES PkgConfig::sqlite)
assay_embed(assay_store store/schema/*.sql)
assay_layer(report USES settings LIBRARIES nlohmann_json::nlohmann_json PkgConfig::utf8proc
            pugixml::pugixml)
assay_layer(report/html USES report match LIBRARIES nlohmann_json::nlohmann_json)
assay_embed(assay_report_html report/html/page/*)

assay_layer(accept USES suite run store report)
assay_layer(coverage USES registry report
            LIBRARIES nlohmann_json::nlohmann_json PkgConfig::elf)
assay_layer(lookup USES suite store vcs report)
assay_layer(session USES accept cluster vcs report_html coverage)
assay_layer(init USES suite)
assay_embed(assay_init init/parts.toml)
assay_layer(revisions USES suite store vcs report)
assay_layer(revisions/daily USES revisions)
target_include_directories(assay_revisions_daily SYSTEM PRIVATE ${curl_INCLUDE_DIRS})
assay_layer(standin/prove USES suite run report LIBRARIES PkgConfig::yaml)
assay_layer(standin/engine USES session LIBRARIES nlohmann_json::nlohmann_json)

assay_layer(cli USES lookup init revisions_daily standin_engine standin_prove
            LIBRARIES CLI11::CLI11 HEADERS <CLI/CLI.hpp>)
assay_embed(assay_cli cli/assay.1.in)

foreach(target assay_cli assay_cluster)
  target_compile_definitions(${target} PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
endforeach()

add_executable(assay cli/main.cpp)
target_link_libraries(assay PRIVATE assay_cli)
