add_executable(fuzz main.cpp channels.cpp definitions.cpp outputs.cpp)
target_link_libraries(fuzz PRIVATE assay_suite assay_cluster assay_workflow_coverage
                      assay_workflow_prove)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
