#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/scene.hpp>

namespace dewdrop {

/// A bool is a uint8.
enum class ScalarType : uint8_t { uint8, int32, int64, float32, float64 };

/// The caller's numbers, with no gaps and the last axis varying fastest. They are read before the call returns.
struct ArrayView {
    const void* data = nullptr;
    ScalarType type = ScalarType::float32;
    std::vector<size_t> shape;
    std::optional<int> cuda_device;  ///< Unset is the host's memory.
};

/// A result of a batch. Nothing overwrites it while a copy of this is held, and it may outlive its batch.
class Tensor {
public:
    ScalarType type() const;
    const std::vector<size_t>& shape() const;
    size_t bytes() const;

    /// Unset if it is in the host's memory.
    std::optional<int> cuda_device() const;
    /// Waits for the result, and gives its address with no copy. Once the last copy of this has gone, the memory is
    /// used again, but only after what the program has put on its CUDA streams by then has run.
    void* data() const;
    /// Waits for the result, and copies it to `bytes()` bytes of the host's memory.
    void read(void* destination) const;

    class Storage;
    explicit Tensor(std::shared_ptr<Storage> storage);

private:
    std::shared_ptr<Storage> storage_;
};

struct BatchOptions {
    uint32_t worlds = 1;
    uint32_t width = 64;
    uint32_t height = 64;
    std::vector<Pass> passes;  ///< Any of depth, normal, albedo, position, motion, id, instance, part and class_id.

    /// The names of the scene's cameras that each world has; an empty name is Scene::camera. With that one
    /// alone, each world has as many like it as BatchState::camera_to_world last gave.
    std::vector<std::string> cameras{""};
    /// What can be posed, by the names of objects, copies or links. Unset is everything. The rest is held once.
    std::optional<std::vector<std::string>> bodies;
    std::vector<std::shared_ptr<const Bitmap>> textures;  ///< For BatchState::textures to choose from,
    std::vector<Environment> environments;                ///< and for BatchState::environments.

    uint32_t samples = 1;    ///< For each pixel of the colour, up to 1,024.
    float detail_error = 0;  ///< Pixels by which a detail level may differ from the full mesh, in the passes too.
    bool shadows = true;
    bool global_illumination = false;
    uint32_t bounces = 4;                   ///< With that, the most times that light scatters.
    std::optional<DisplayOptions> display;  ///< Unset is the scene's.

    RendererOptions renderer;  ///< The device, and where warnings go.
};

/// What changes in a batch. What is not given stays as it was, which at first is as in the scene. The first axis of
/// each array is for the worlds that are drawn; leave it out, or give it a length of 1, for one value in them all.
struct BatchState {
    std::optional<std::vector<uint32_t>> worlds;  ///< Those to change and draw, each once. Unset is all.

    std::optional<ArrayView> positions;  ///< [worlds, bodies, 3], in the world.
    std::optional<ArrayView> rotations;  ///< [worlds, bodies, 4] as x y z w, or [worlds, bodies, 3, 3] row by row.
    std::optional<ArrayView> scales;     ///< [worlds, bodies, 3], along the body's axes, on top of the scene's.
    std::optional<ArrayView> visible;    ///< [worlds, bodies]. What is hidden casts no shadow either.

    std::optional<ArrayView> camera_to_world;  ///< [worlds, cameras, 4, 4], row by row; it looks along -Z with +Y up.
    std::optional<ArrayView> intrinsics;       ///< [worlds, cameras, 4]: fx, fy, cx and cy, as in Intrinsics.

    std::optional<ArrayView> light_positions;   ///< [worlds, lights, 3]
    std::optional<ArrayView> light_directions;  ///< [worlds, lights, 3]: the way the light travels.
    std::optional<ArrayView> light_colors;      ///< [worlds, lights, 3]: colour times intensity.

    std::optional<ArrayView> environments;        ///< [worlds]: index into BatchOptions', or -1 for the scene's.
    std::optional<ArrayView> environment_colors;  ///< [worlds, 3]: multiplies its light and the background.

    std::optional<ArrayView> colors;    ///< [worlds, materials, 3], in place of Material::color.
    std::optional<ArrayView> textures;  ///< [worlds, materials]: index into BatchOptions', or -1 for its own.

    uintptr_t cuda_stream = 0;  ///< The CUstream on which arrays on a GPU are ready.
};

/// Each is [worlds, cameras, height, width], and then its channels if it has several.
struct BatchImages {
    Tensor color;                   ///< uint8 sRGB and alpha.
    std::map<Pass, Tensor> passes;  ///< Ids are int32, and the others float32. Motion is since a world was last drawn.
};

struct Lidar {
    ArrayView directions;       ///< [rays, 3] in the sensor's frame, of any length.
    ArrayView sensor_to_world;  ///< [worlds, sensors, 4, 4], row by row.
    float near = 0;             ///< Metres.
    float far = 1000;
};

/// Each is [worlds, sensors, rays], and 0 where nothing is hit.
struct LidarScan {
    Tensor distance;  ///< float32 metres.
    Tensor id;        ///< int32, as in the id pass.
    Tensor normal;    ///< float32, with a last axis of 3: the triangle's, toward the sensor and in the world.
};

/// Many worlds that share one scene's meshes and textures, drawn together. Use it from one thread at a time.
///
/// A call throws Error, and changes nothing, for an array of the wrong shape or on the wrong device, or with a number
/// that is not finite or out of range.
class Batch {
public:
    /// Throws if the scene or an option is not valid, or if the worlds cannot fit on the device.
    Batch(const Scene& scene, const BatchOptions& options);
    ~Batch();
    Batch(Batch&&) noexcept;
    Batch& operator=(Batch&&) noexcept;

    /// What can be posed: objects, copies such as "crate.3", and a robot's links such as "arm.wrist".
    const std::vector<std::string>& bodies() const;
    /// Where each is in the scene.
    const std::vector<Transform>& rest_poses() const;
    /// Those of each object: its name if it has one material, or else such as "arm.steel".
    const std::vector<std::string>& materials() const;
    /// The scene's, those of its models included.
    const std::vector<Light>& lights() const;
    const std::vector<Camera>& cameras() const;

    /// The GPU whose arrays it takes and gives, if it is one that CUDA knows.
    std::optional<int> cuda_device() const;
    uint64_t memory_in_use() const;

    /// Waits for the arrays to be read and checked, but not for the images.
    BatchImages render(const BatchState& state = {});
    /// Casts rays in each world, at full detail.
    LidarScan scan(const Lidar& lidar, const BatchState& state = {});

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
