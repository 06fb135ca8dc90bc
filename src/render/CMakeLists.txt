dewdrop_layer(render USES scene gpu shading)
# A software driver simplifies every shader each time a process starts, even with its cache warm. This does most of that
# once, here.
dewdrop_shaders(dewdrop_render -Os)
