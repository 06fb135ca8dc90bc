# Only the headers: the loader is opened at run time, so that everything but Vulkan works on a machine without one.
find_package(Vulkan 1.3 REQUIRED)

# The same goes for CUDA, whose types these declare without its toolkit.
find_path(DEWDROP_CUDA_HEADERS ffnvcodec/dynlink_cuda.h REQUIRED)

dewdrop_layer(gpu USES core LINKS Vulkan::Headers ${CMAKE_DL_LIBS})
target_include_directories(dewdrop_gpu SYSTEM PRIVATE ${DEWDROP_CUDA_HEADERS})
dewdrop_shaders(dewdrop_gpu -Os)
target_compile_definitions(dewdrop_gpu PRIVATE VULKAN_HPP_NO_CONSTRUCTORS VULKAN_HPP_NO_SETTERS
                           VULKAN_HPP_NO_SMART_HANDLE VULKAN_HPP_NO_SPACESHIP_OPERATOR)
# Vulkan-Hpp takes far longer to compile than this layer's own code, so it is read once for all of the files.
set_target_properties(dewdrop_gpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
