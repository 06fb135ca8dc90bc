# How the folders under src/ become targets.

# For the sources that are called only where the processor has AVX2.
set(DEWDROP_AVX2 -O2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -fno-tree-vectorize)

# Applies the project's warnings and floating-point rules to one of its own targets.
function(dewdrop_compile_options target)
    # Contraction is off so that results do not depend on which multiplications the compiler chose to fuse.
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
        -ffp-contract=off -fno-math-errno
        $<$<BOOL:${DEWDROP_WERROR}>:-Werror>)
endfunction()

# dewdrop_layer(NAME [USES layer...] [LINKS library...])
#
# Makes the library dewdrop_NAME from every .cpp below the current folder, but for those in a folder named worker.
# Its headers are reached as "NAME/file.hpp"
# through a folder that holds nothing else, so including a layer that is not named in USES fails to compile.
function(dewdrop_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    list(FILTER sources EXCLUDE REGEX "(^|/)worker/")
    add_library(dewdrop_${name} STATIC ${sources})

    set(headers ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
    target_include_directories(dewdrop_${name} PUBLIC
        $<BUILD_INTERFACE:${headers}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

    list(TRANSFORM arg_USES PREPEND dewdrop_)
    target_link_libraries(dewdrop_${name} PUBLIC ${arg_USES} glm::glm PRIVATE ${arg_LINKS} fmt::fmt TBB::tbb)
    dewdrop_compile_options(dewdrop_${name})
    # Layers end up in a shared library. Nothing replaces its functions, so calls between them can still be inlined.
    set_target_properties(dewdrop_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(dewdrop_${name} PRIVATE -fno-semantic-interposition)
endfunction()

# dewdrop_worker(NAME FOR target SOURCES pattern... LINKS library...)
#
# Makes the program NAME-worker, which that target starts at run time from a folder beside the shared library.
function(dewdrop_worker name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOR" "SOURCES;LINKS")
    set(target dewdrop_${name}_worker)
    file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
    add_executable(${target} ${sources})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/layers/${folder})
    target_link_libraries(${target} PRIVATE ${arg_LINKS} dewdrop_core fmt::fmt)
    dewdrop_compile_options(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}-worker
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/dewdrop-${PROJECT_VERSION})
    add_dependencies(${arg_FOR} ${target})
endfunction()

# dewdrop_add_folders(PARENT name...) adds those of the folders PARENT/name that there are.
function(dewdrop_add_folders parent)
    foreach(name IN LISTS ARGN)
        set(folder ${PROJECT_SOURCE_DIR}/${parent}/${name})
        if(EXISTS ${folder}/CMakeLists.txt)
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()
