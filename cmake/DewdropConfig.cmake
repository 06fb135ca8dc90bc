# Read by find_package(Dewdrop). It defines the target Dewdrop::dewdrop.

include(CMakeFindDependencyMacro)
if(NOT TARGET glm::glm)
    find_dependency(glm)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/DewdropTargets.cmake)
