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
