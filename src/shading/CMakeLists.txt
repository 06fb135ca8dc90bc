dewdrop_layer(shading USES scene shader gpu)
