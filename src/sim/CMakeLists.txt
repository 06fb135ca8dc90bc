dewdrop_layer(sim USES scene physics shading)
