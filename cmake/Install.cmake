# What cmake --install lays out. It works from wherever it is moved to.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS dewdrop_engine EXPORT DewdropTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS dewdrop_assimp_worker dewdrop_glslang_worker
        RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/dewdrop-${PROJECT_VERSION})
install(DIRECTORY include/dewdrop TYPE INCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Dewdrop)
install(EXPORT DewdropTargets NAMESPACE Dewdrop:: DESTINATION ${config_folder})
write_basic_package_version_file(DewdropConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/DewdropConfig.cmake ${PROJECT_BINARY_DIR}/DewdropConfigVersion.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH library_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program dewdrop dewdrop-view)
    if(TARGET ${program})
        set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/${library_from_programs})
        install(TARGETS ${program})
    endif()
endforeach()

install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/dewdrop)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/dewdrop)
