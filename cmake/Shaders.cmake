# How GLSL gets into the binary.

find_program(DEWDROP_GLSLANG glslangValidator REQUIRED)

# Compiles `shader` for `target`. C++ includes "NAME.STAGE.hpp" and finds the SPIR-V in dewdrop::spirv::NAME_STAGE.
# Shaders include files by their path from src/, as C++ does. Further arguments go to glslang.
function(dewdrop_shader target name shader)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
    string(REPLACE "." "_" symbol ${name})
    add_custom_command(
        OUTPUT ${folder}/${name}.inc
        COMMAND ${DEWDROP_GLSLANG} --quiet --target-env vulkan1.3 ${ARGN} -I${PROJECT_SOURCE_DIR}/src
                -x -o ${folder}/${name}.inc --depfile ${folder}/${name}.d ${shader}
        DEPENDS ${shader}
        DEPFILE ${folder}/${name}.d
        COMMENT "Compiling shader ${name}"
        VERBATIM)
    file(CONFIGURE OUTPUT ${folder}/${name}.hpp CONTENT [[
#pragma once
#include <cstdint>
namespace dewdrop::spirv {
inline constexpr uint32_t @symbol@[] = {  // NOLINT(readability-identifier-naming)
#include "@name@.inc"
};
}
]] @ONLY)
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
    target_include_directories(${target} PRIVATE ${folder})
endfunction()

# The same for every NAME.STAGE.glsl below the current folder.
function(dewdrop_shaders target)
    file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.comp.glsl *.vert.glsl *.frag.glsl)
    foreach(shader IN LISTS shaders)
        cmake_path(GET shader STEM LAST_ONLY name)
        dewdrop_shader(${target} ${name} ${shader} ${ARGN})
    endforeach()
endfunction()

# dewdrop_glsl_text(TARGET NAME file...)
#
# Keeps the text of files, named from src/, for compiling at run time. "NAME.inc" lists pairs of a path and a text.
function(dewdrop_glsl_text target name)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/glsl_text)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteGlslText.cmake)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE paths)
    add_custom_command(
        OUTPUT ${folder}/${name}.inc
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${folder}/${name}.inc -DROOT=${PROJECT_SOURCE_DIR}/src "-DFILES=${ARGN}"
                -P ${script}
        DEPENDS ${paths} ${script}
        COMMENT "Keeping the text of ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
