# How the folders under src/ become targets.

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
# Makes the library dewdrop_NAME from every .cpp below the current folder. Its headers are reached as "NAME/file.hpp"
# through a folder that holds nothing else, so including a layer that is not named in USES fails to compile.
function(dewdrop_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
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

# dewdrop_add_folders(PARENT name...) adds those of the folders PARENT/name that there are.
function(dewdrop_add_folders parent)
    foreach(name IN LISTS ARGN)
        set(folder ${PROJECT_SOURCE_DIR}/${parent}/${name})
        if(EXISTS ${folder}/CMakeLists.txt)
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()
