# Dewdrop::dewdrop: every layer in one shared library, so that its users need none of the layers' -dev packages.

# Writes a linker script that exports the types and functions that the public headers name, and hides all else: the
# layers' own functions, and libraries that are compiled in, of which a user's program may have other versions.
function(dewdrop_write_exports script)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/dewdrop/*.hpp)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    set(exports "")
    foreach(header IN LISTS headers)
        file(STRINGS ${header} lines REGEX "^[^ /#]")
        foreach(line IN LISTS lines)
            if(line MATCHES "^namespace (dewdrop[a-z:]*)")
                set(namespace ${CMAKE_MATCH_1})
            elseif(line MATCHES "^(class|struct) ([A-Za-z]+) .*{")
                string(APPEND exports "        ${namespace}::${CMAKE_MATCH_2}::*;\n")
            elseif(line MATCHES "^[^=(]* ([a-z_0-9]+)\\(")
                string(APPEND exports "        ${namespace}::${CMAKE_MATCH_1}*;\n")
            endif()
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT ${script} CONTENT [[
{
    global: extern "C++" {
@exports@    };
    _ZT?N7dewdrop5ErrorE;
    local: *;
};
]] @ONLY)
endfunction()

add_library(dewdrop_engine SHARED)
add_library(Dewdrop::dewdrop ALIAS dewdrop_engine)
# A minor release may add fields to structs, so programs are built again for it.
set_target_properties(dewdrop_engine PROPERTIES OUTPUT_NAME dewdrop EXPORT_NAME dewdrop
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(dewdrop_engine INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(dewdrop_engine INTERFACE cxx_std_20)
target_link_libraries(dewdrop_engine INTERFACE glm::glm)
foreach(layer IN LISTS DEWDROP_LAYERS)
    target_sources(dewdrop_engine PRIVATE $<TARGET_OBJECTS:dewdrop_${layer}>)
    target_link_libraries(dewdrop_engine PRIVATE dewdrop_${layer})
endforeach()

dewdrop_write_exports(${PROJECT_BINARY_DIR}/exports.map)
target_link_options(dewdrop_engine PRIVATE
    LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map LINKER:-Bsymbolic-functions LINKER:--as-needed)
set_target_properties(dewdrop_engine PROPERTIES LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.map)
