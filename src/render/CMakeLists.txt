dewdrop_layer(render USES scene gpu shading)
dewdrop_shaders(dewdrop_render)
