dewdrop_tests(gpu dewdrop_gpu)
dewdrop_shaders(gpu_tests)
