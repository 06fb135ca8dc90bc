dewdrop_layer(core)
