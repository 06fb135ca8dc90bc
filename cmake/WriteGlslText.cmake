# The script behind dewdrop_glsl_text().

set(pairs "")
foreach(path IN LISTS FILES)
    file(READ ${ROOT}/${path} text)
    string(APPEND pairs "{\"${path}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${pairs}")
