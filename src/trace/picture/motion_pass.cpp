#include "trace/picture/motion_pass.hpp"

#include <map>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <dewdrop/rays.hpp>

#include "scene/animation/deform.hpp"
#include "scene/crowd/playback.hpp"
#include "scene/stage/predecessors.hpp"
#include "shading/camera_model.hpp"
#include "trace/checks.hpp"

namespace dewdrop::trace {
namespace {

/// A drawable that may have moved, in its exact pose at both times.
using Mover = std::function<std::pair<Drawable, Drawable>()>;

struct Movers {
    DrawableList seen;  ///< As rays see them.
    std::vector<Mover> then_and_now;
};

void add_moved_drawables(const DrawableList& earlier, const DrawableList& now, Movers& movers) {
    check_drawables(earlier);
    const DrawableList before = predecessors_in(earlier, now);
    for (size_t index = 0; index < now.size(); ++index) {
        movers.seen.push_back(now[index]);
        Mover& mover = movers.then_and_now.emplace_back();
        if (before[index] != now[index])
            mover = [then = before[index], own = now[index]] { return std::pair(*then, *own); };
    }
}

std::pair<Drawable, Drawable> character_then_and_now(const Crowd& crowd, const Character& character, const Part& part,
                                                     const glm::dvec2& times) {
    const auto at = [&](double time) {
        return Drawable{part.mesh,
                        part.material,
                        std::make_shared<const Pose>(pose_of(crowd, character, time)),
                        {glm::dmat4x3(placement_of(crowd, character, time).matrix())}};
    };
    std::pair pair(at(times[0]), at(times[1]));
    // One that left the area has come back on the far side, and has not crossed the picture to get there.
    const glm::dvec3 area(crowd.area.x, 0, crowd.area.y);
    glm::dvec3& earlier = pair.first.transforms[0][3];
    earlier += area * glm::round((pair.second.transforms[0][3] - earlier) / glm::max(area, 1e-20));
    return pair;
}

void add_characters(const Crowd& crowd, const glm::dvec2& times, Movers& movers) {
    const double steps = shared_poses_per_clip(crowd);
    std::map<std::pair<uint32_t, double>, std::shared_ptr<const Pose>> poses;
    for (const Character& character : crowd.characters) {
        double share = clip_share_of(crowd, character, times[1]);
        if (steps > 0) share = (std::min(std::floor(share * steps), steps - 1) + 0.5) / steps;
        std::shared_ptr<const Pose>& pose = poses[{character.clip, share}];
        if (!pose) pose = std::make_shared<const Pose>(pose_in(crowd.model->clips[character.clip], share));
        const glm::dmat4x3 transform(placement_of(crowd, character, times[1]).matrix());
        for (const Part& part : crowd.model->parts) {
            movers.seen.push_back(
                std::make_shared<const Drawable>(Drawable{part.mesh, part.material, pose, {transform}}));
            movers.then_and_now.emplace_back(
                [&crowd, &character, &part, times] { return character_then_and_now(crowd, character, part, times); });
        }
    }
}

/// Adds `sign` times where each hit is on the drawable to its place in `sums`.
void add_positions(const Drawable& drawable, const std::vector<std::pair<size_t, RayHit>>& hits, double sign,
                   std::vector<glm::dvec3>& sums) {
    const Mesh& mesh = *drawable.mesh;
    const std::vector<glm::vec3> posed =
        drawable.pose ? deform_positions(mesh, *drawable.pose) : std::vector<glm::vec3>();
    for (const auto& [place, hit] : hits) {
        const auto corner = [&, first = size_t{3} * hit.triangle](size_t index) {
            return glm::dvec3((drawable.pose ? posed : mesh.positions)[mesh.indices[first + index]]);
        };
        const glm::dvec3 point =
            glm::dmat2x3(corner(1) - corner(0), corner(2) - corner(0)) * glm::dvec2(hit.weights) + corner(0);
        sums[place] += sign * (drawable.transforms[hit.copy] * glm::dvec4(point, 1));
    }
}

/// For each ray, the way from what it hits back to where that was.
std::vector<glm::dvec3> ways_back(const Snapshot& snapshot, const Snapshot& before, std::span<const Ray> rays) {
    Movers movers;
    if (snapshot.drawables && before.drawables && snapshot.drawables != before.drawables)
        add_moved_drawables(*before.drawables, *snapshot.drawables, movers);
    for (const auto& crowd : snapshot.crowds) {
        if (!before.crowds.empty() && before.time != snapshot.time)
            add_characters(*crowd, {before.time, snapshot.time}, movers);
    }
    std::vector<glm::dvec3> ways(rays.size(), glm::dvec3(0));
    if (movers.seen.empty()) return ways;

    const std::vector<std::optional<RayHit>> hits = RayCaster(movers.seen).closest_hits(rays);
    std::map<uint32_t, std::vector<std::pair<size_t, RayHit>>> by_drawable;
    for (size_t place = 0; place < hits.size(); ++place) {
        const std::optional<RayHit>& hit = hits[place];
        if (hit && movers.then_and_now[hit->drawable]) by_drawable[hit->drawable].emplace_back(place, *hit);
    }
    tbb::parallel_for_each(by_drawable, [&](const auto& entry) {
        const auto [then, now] = movers.then_and_now[entry.first]();
        add_positions(then, entry.second, 1, ways);
        add_positions(now, entry.second, -1, ways);
    });
    return ways;
}

}  // namespace

Image motion_pass(const Snapshot& snapshot, const Snapshot& before, const Image& depth) {
    const glm::dvec2 size(depth.width, depth.height);
    const shading::precise::CameraModel camera = shading::model_of(snapshot.camera, size);
    const shading::precise::CameraModel camera_before = shading::model_of(before.camera, size);
    const auto center_of = [&](size_t place) {
        return glm::dvec2(glm::u64vec2(place % depth.width, place / depth.width)) + 0.5;
    };
    // Each ray spans only the surface that was seen, and so passes whatever had a hole in front of that.
    constexpr double kSlack = 1e-3;
    std::vector<Ray> rays(depth.values.size());
    tbb::parallel_for(size_t{0}, rays.size(), [&](size_t place) {
        const shading::precise::CameraRay ray = ray_through_pixel(camera, center_of(place));
        const double distance = depth.values[place] / depth_per_metre(camera, ray.direction);
        rays[place] = {ray.origin, ray.direction, distance * (1 - kSlack), distance * (1 + kSlack)};
    });
    const std::vector<glm::dvec3> ways = ways_back(snapshot, before, rays);

    Image motion{depth.width, depth.height, 2, std::vector<float>(2 * rays.size())};
    tbb::parallel_for(size_t{0}, rays.size(), [&](size_t place) {
        const Ray& ray = rays[place];
        const glm::dvec3 point = ray.origin + ray.direction * ((ray.near + ray.far) / 2) + ways[place];
        const shading::precise::ImagePoint was = pixel_of_offset(camera_before, point - camera_before.position);
        if (depth.values[place] == 0 || !was.is_in_image) return;
        glm::dvec2 moved = center_of(place) - was.place;
        if (camera.type == shading::kPanoramaCamera) moved.x = std::remainder(moved.x, size.x);
        motion.values[2 * place] = float(moved.x);
        motion.values[2 * place + 1] = float(moved.y);
    });
    return motion;
}

}  // namespace dewdrop::trace
