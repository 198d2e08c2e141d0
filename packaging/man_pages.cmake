# Makes TO/assay-NAME.7 of each FROM/NAME.md.
file(GLOB pages ${FROM}/*.md)
file(MAKE_DIRECTORY ${TO})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(REGEX MATCH "^# ([^\n]+)" heading "${text}")
  string(REPLACE "\n${heading}\n" "\n## NAME\n\nassay-${name} - ${CMAKE_MATCH_1}\n\n## DESCRIPTION\n"
                 text "\n${text}")
  # A link to another page becomes that page's name, and any other link its text.
  string(REGEX REPLACE "\\[([^]]+)\\]\\(([a-z-]+)\\.md[^)]*\\)" "\\1 (**assay-\\2**(7))" text "${text}")
  string(REGEX REPLACE "!?\\[([^]]+)\\]\\((\\.\\./|#|[a-z]+\\.png)[^)]*\\)" "\\1" text "${text}")
  string(REGEX REPLACE "\n#(#+ )" "\n\\1" text "${text}")
  file(WRITE ${TO}/page.md "${text}")
  execute_process(
    COMMAND ${LOWDOWN} -s -Tman --out-no-smarty --parse-no-intraemph --parse-no-super
            -M title=assay-${name} -M section=7 -M "source=assay ${VERSION}" -M "volume=assay manual"
            -o ${TO}/assay-${name}.7 ${TO}/page.md COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(REMOVE ${TO}/page.md)
