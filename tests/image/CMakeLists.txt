dewdrop_tests(image dewdrop_image)
