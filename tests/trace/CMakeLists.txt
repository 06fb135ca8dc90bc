find_package(embree 3 REQUIRED)

dewdrop_tests(trace TOGETHER dewdrop_trace dewdrop_sim dewdrop_io embree)
