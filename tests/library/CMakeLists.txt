dewdrop_tests(library Dewdrop::dewdrop)

# These build examples/library as a user would, with this build's compiler and flags.
set(as_this_build CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}"
                  CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
if(DEWDROP_INSTALL)
    add_test(NAME library.ExamplesRunAgainstAnInstall
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(library.ExamplesRunAgainstAnInstall PROPERTIES ENVIRONMENT "${as_this_build}" TIMEOUT 600)
endif()
add_test(NAME library.AParentProjectGetsOnlyAnOptimisedLibrary
         COMMAND ${CMAKE_COMMAND} --fresh -S ${CMAKE_CURRENT_SOURCE_DIR}/parent -B parent -G ${CMAKE_GENERATOR}
                 -DFETCHCONTENT_SOURCE_DIR_DEWDROP=${PROJECT_SOURCE_DIR})
