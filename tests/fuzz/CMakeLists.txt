add_executable(fuzz_readers fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE dewdrop_io fmt::fmt)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
dewdrop_compile_options(fuzz_readers)
