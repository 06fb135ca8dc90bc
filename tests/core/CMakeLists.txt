dewdrop_tests(core dewdrop_core)
