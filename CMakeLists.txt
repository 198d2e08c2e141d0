cmake_minimum_required(VERSION 3.25)
project(assay VERSION 0.1.0 DESCRIPTION "fast runner for regression tests" LANGUAGES CXX)

option(ASSAY_BUILD_TESTS "Build the unit tests" OFF)
option(ASSAY_BUILD_FUZZERS "Build the fuzz targets, with clang" OFF)
option(ASSAY_SHARE_INLINE_CODE "With Clang, compile what is in precompiled headers only once" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
# A new Clang blames its callers for what an older libstdc++ uses inside std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)

# Makes the target PkgConfig::NAME. Each shared library costs every run 0.1 ms or more.
function(assay_prefer_static name module)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${module})
  list(GET ${name}_LIBRARIES 0 library)
  find_library(${name}_FILE NAMES lib${library}.a ${library} NAMES_PER_DIR
               HINTS ${${name}_LIBDIR} REQUIRED)
  set_property(TARGET PkgConfig::${name} PROPERTY INTERFACE_LINK_LIBRARIES ${${name}_FILE})
endfunction()
assay_prefer_static(pcre2 libpcre2-8)
assay_prefer_static(pugixml pugixml)
assay_prefer_static(sqlite sqlite3)
assay_prefer_static(utf8proc libutf8proc)
assay_prefer_static(yaml yaml-0.1)

# Only their headers: like libcurl and libudev, they are loaded when a run first needs them.
pkg_check_modules(archive REQUIRED libarchive)
pkg_check_modules(dw REQUIRED libdw)
pkg_check_modules(elf REQUIRED libelf)
pkg_check_modules(seccomp REQUIRED libseccomp)
pkg_check_modules(sndfile REQUIRED sndfile)
pkg_check_modules(xxhash REQUIRED libxxhash) # its header holds all of it
include(cmake/parts.cmake)
include(cmake/compile_time.cmake)

add_subdirectory(src)
add_subdirectory(devices)
add_subdirectory(packaging)

# The program finds the helpers at ../include, in the build tree as when installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

if(ASSAY_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(ASSAY_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
