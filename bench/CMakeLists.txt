# dewdrop_benchmark(NAME library...) makes the program NAME_bench from every .cpp in the current folder.
function(dewdrop_benchmark name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_bench ${sources})
    target_link_libraries(${name}_bench PRIVATE ${ARGN} fmt::fmt TBB::tbb)
    dewdrop_compile_options(${name}_bench)
endfunction()

dewdrop_add_folders(bench ${DEWDROP_LAYERS} ${DEWDROP_CLIENTS})
