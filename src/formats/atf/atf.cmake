# The static library is preferred: loading one more would slow the start of every run.
find_path(LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 lua54 REQUIRED)
find_library(LUA_LIBRARY NAMES liblua5.4.a liblua.a lua5.4 lua54 lua NAMES_PER_DIR REQUIRED)
target_include_directories(assay_formats_atf SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(assay_formats_atf PRIVATE ${LUA_LIBRARY} ${CMAKE_DL_LIBS})
assay_embed(assay_formats_atf formats/atf/*.lua)
