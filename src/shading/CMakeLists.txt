dewdrop_layer(shading USES scene gpu)
