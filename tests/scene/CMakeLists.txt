dewdrop_tests(scene dewdrop_scene)
