dewdrop_tests(io dewdrop_io)
