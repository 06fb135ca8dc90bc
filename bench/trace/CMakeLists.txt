find_package(embree 3 REQUIRED)

dewdrop_benchmark(trace dewdrop_trace dewdrop_sim dewdrop_io embree)
target_include_directories(trace_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests/trace)
target_compile_definitions(trace_bench PRIVATE DEWDROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
