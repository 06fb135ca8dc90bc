dewdrop_tests(sim dewdrop_sim dewdrop_io)
