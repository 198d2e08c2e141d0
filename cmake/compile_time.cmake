# Reading headers takes longer than compiling most of assay's files, so a build reads them seldom:
# it either joins files into units, or precompiles the headers.
include(${CMAKE_CURRENT_LIST_DIR}/units.cmake)

# assay_precompile(TARGET [HEADER...]): the common headers, and any further ones.
function(assay_precompile target)
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common_code.hpp ${ARGN})
  set(holder ${CMAKE_CURRENT_BINARY_DIR}/${target}_shared_code.cpp)
  file(CONFIGURE OUTPUT ${holder} CONTENT "")
  target_sources(${target} PRIVATE ${holder})
  if(ASSAY_SHARE_INLINE_CODE)
    target_compile_options(${target} PRIVATE -fpch-codegen -ffunction-sections)
    set_source_files_properties(${holder} PROPERTIES COMPILE_OPTIONS "-Xclang;-building-pch-with-obj")
  endif()
endfunction()

if(NOT CMAKE_UNITY_BUILD)
  add_library(assay_precompiled STATIC)
  target_link_libraries(assay_precompiled PRIVATE fmt::fmt Threads::Threads)
  target_include_directories(assay_precompiled PRIVATE ${PROJECT_SOURCE_DIR}/src)
  assay_precompile(assay_precompiled)
endif()

# Any further arguments are large headers that most files of the target include.
function(assay_shorten_compile target)
  if(CMAKE_UNITY_BUILD)
    assay_keep_clashes_apart(${target})
  elseif(ARGN)
    assay_precompile(${target} ${ARGN})
  else()
    target_link_libraries(${target} PRIVATE assay_precompiled Threads::Threads)
    target_precompile_headers(${target} REUSE_FROM assay_precompiled)
  endif()
endfunction()
