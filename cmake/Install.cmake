# Installs the front end, the manual and the recipes, and describes the Debian package.
include(GNUInstallDirs)

# Keeps what a program prints as generated/FILE, and installs it.
function(rocksbench_install_output file destination program)
  set(output ${PROJECT_BINARY_DIR}/generated/${file})
  add_custom_command(OUTPUT ${output} DEPENDS ${program} rocksbench-driver VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env ROCKSBENCH_HOME=${PROJECT_BINARY_DIR}/generated
      $<TARGET_FILE:${program}> ${ARGN} > ${output})
  add_custom_target(generate-${file} ALL DEPENDS ${output})
  install(FILES ${output} DESTINATION ${destination})
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
set(completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
rocksbench_install_output(rocksbench.1 ${CMAKE_INSTALL_MANDIR}/man1 rocksbench generate manual)
rocksbench_install_output(rocksbench-driver.1 ${CMAKE_INSTALL_MANDIR}/man1 rocksbench-driver --manual)
rocksbench_install_output(rocksbench.bash ${completions} rocksbench generate completion)
install(FILES ${PROJECT_BINARY_DIR}/generated/rocksbench.bash
  DESTINATION ${completions} RENAME rocksbench-driver.bash)

install(TARGETS rocksbench)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES docs/rocksbench.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/rocksbench)

file(GLOB recipes CONFIGURE_DEPENDS scripts/*)
list(FILTER recipes EXCLUDE REGEX "/(lint|packages|quickstart|test)\\.sh$")  # They need the checkout.
install(PROGRAMS ${recipes} DESTINATION ${CMAKE_INSTALL_DATADIR}/rocksbench/scripts)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The rocksbench authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Compares RocksDB's options and releases in paired trials, and reads its LOGs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${ROCKSBENCH_DRIVER_PACKAGES}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:16), cmake (>= 4.4), libbenchmark-dev, linux-perf")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, parallel")
include(CPack)
