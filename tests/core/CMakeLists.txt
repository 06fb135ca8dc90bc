dewdrop_tests(core dewdrop_core)

dewdrop_worker(faulty FOR core_tests SOURCES worker/*.cpp)
