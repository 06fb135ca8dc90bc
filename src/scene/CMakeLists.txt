dewdrop_layer(scene USES core)
