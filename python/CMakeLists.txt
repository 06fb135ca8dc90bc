# The package is put together in python/dewdrop of the build folder, from which it can be imported.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/dewdrop)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/dewdrop
     dewdrop/*.py dewdrop/*.pyi dewdrop/py.typed)
file(GLOB_RECURSE linked ${package}/*)
foreach(link IN LISTS linked)
    if(NOT EXISTS ${link})
        file(REMOVE ${link})
    endif()
endforeach()
foreach(module IN LISTS modules)
    cmake_path(GET module PARENT_PATH folder)
    file(MAKE_DIRECTORY ${package}/${folder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/dewdrop/${module} ${package}/${module} SYMBOLIC)
endforeach()

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/dewdrop_launcher.py ${CMAKE_CURRENT_BINARY_DIR}/dewdrop_launcher.py SYMBOLIC)
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/dewdrop/*.hpp)
set(structs ${package}/_structs.py ${package}/_physics_structs.py)
add_custom_command(OUTPUT fields.inc ${structs}
    COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate/generate.py
            ${PROJECT_SOURCE_DIR}/include/dewdrop ${package} fields.inc
    DEPENDS generate/generate.py generate/headers.py ${headers})
add_custom_target(dewdrop_python_structs DEPENDS fields.inc)

# With nanobind's own code in the package nanobind-backend, one module serves every Python from 3.11 on.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(dewdrop_python BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend STABLE_ABI_VERSION 3.11
                    NB_DOMAIN dewdrop NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(dewdrop_python PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(dewdrop_python dewdrop_python_structs)
target_link_libraries(dewdrop_python PRIVATE Dewdrop::dewdrop)
dewdrop_compile_options(dewdrop_python)
# The time goes into Python's own calls, so more optimising would only slow the build.
target_compile_options(dewdrop_python PRIVATE -O0)
set_target_properties(dewdrop_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

# What pip installs, beside the package's own files. A wheel holds no links, so the library has only its soname.
if(SKBUILD)
    set_target_properties(dewdrop_engine PROPERTIES VERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    set_target_properties(dewdrop_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
    set_target_properties(dewdrop PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
    install(TARGETS dewdrop_python LIBRARY DESTINATION dewdrop)
    install(TARGETS dewdrop_engine LIBRARY DESTINATION dewdrop/lib NAMELINK_SKIP)
    install(TARGETS dewdrop_assimp_worker dewdrop_glslang_worker RUNTIME DESTINATION dewdrop/lib/dewdrop-${PROJECT_VERSION})
    install(TARGETS dewdrop RUNTIME DESTINATION dewdrop/bin)
    install(FILES ${structs} DESTINATION dewdrop)
    install(FILES dewdrop_launcher.py DESTINATION .)
endif()
