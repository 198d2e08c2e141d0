file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzz ${sources})
set_target_properties(fuzz PROPERTIES UNITY_BUILD ON)
assay_keep_clashes_apart(fuzz)
target_link_libraries(fuzz PRIVATE assay_suite assay_cluster assay_coverage assay_impact assay_standin_prove
                                   nlohmann_json::nlohmann_json)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
