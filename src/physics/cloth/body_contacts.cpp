#include "physics/cloth/body_contacts.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kClothMargin = 0.02f;  ///< Metres that springs may pull a particle off its course in one period.
constexpr float kMaxEscapeSpeed = 2;   ///< m/s at which a particle that starts inside a body comes out.
constexpr float kStillShare = 0.1f;    ///< Of the thickness: a motion that leaves contacts as good as they were.

}  // namespace

Isometry place_during_step(const Body& body, float share, const dvec3& origin) {
    const float side = dot(body.previous_rotation, body.rotation) < 0 ? -1.0f : 1.0f;
    const bool turned = body.previous_rotation != body.rotation;
    return {turned ? mat3_cast(normalize(body.previous_rotation * (side * (1 - share)) + body.rotation * share))
                   : body.axes,
            vec3(body.previous_position - origin + (body.position - body.previous_position) * double{share})};
}

/// Finds the contacts of one tile after another.
class BodyContacts::Finder {
public:
    Finder(const BodyContacts& contacts, const Sheet& sheet, const Bodies& bodies, const Period& period)
        : contacts_(contacts),
          sheet_(sheet),
          bodies_(bodies),
          period_(period),
          substeps_(static_cast<float>(period.substeps)) {}

    /// Returns false if the tile has moved too far for its contacts to be kept.
    bool keep(const Tile& tile, TileContacts& found) const {
        if (found.found_at.empty()) return false;
        const float limit = kStillShare * sheet_.thickness;
        for (size_t each = 0; each < tile.corners.size(); ++each) {
            const uint32_t particle = tile.corners[each];
            const vec3 end =
                position_of(sheet_.particles.now[particle]) + vec3(sheet_.particles.strides[particle]) * substeps_;
            if (length_squared(end - found.found_at[each]) > limit * limit) return false;
        }
        for (LocalContact& contact : found.local) contact.plane.ascent = 0;
        for (SharedContact& contact : found.shared) contact.plane.ascent = 0;
        return true;
    }

    void find(const Tile& tile, TileContacts& found) {
        found_ = &found;
        found.local.clear();
        found.shared.clear();
        const auto box_of = [&](uint32_t particle) {
            const vec3 motion = vec3(sheet_.particles.strides[particle]) * substeps_;
            const float reach = sheet_.thickness + kClothMargin + max_component(abs(motion));
            return Aabb::around(position_of(sheet_.particles.now[particle]), vec3(reach)).swept(motion);
        };
        Aabb whole;
        found.found_at.clear();
        for (const uint32_t particle : tile.corners) {
            whole.include(box_of(particle));
            found.found_at.push_back(position_of(sheet_.particles.now[particle]));
        }
        near_.clear();
        contacts_.tree_.query(whole, [&](uint32_t index) { near_.push_back(index); });
        if (near_.empty()) return;
        particle_boxes_.resize(tile.particles.size());
        std::ranges::transform(tile.particles, particle_boxes_.begin(), box_of);
        facet_boxes_.clear();
        std::ranges::sort(near_);
        for (const uint32_t index : near_) {
            index_ = index;
            collider_ = &contacts_.colliders[index];
            shape_ = bodies_[collider_->body].shape;
            const Aabb& body_box = contacts_.boxes_[index];
            for (size_t each = 0; each < tile.particles.size(); ++each) {
                if (particle_boxes_[each].overlaps(body_box)) face_particle(tile.particles[each]);
            }
            if (!may_slip_through(whole)) continue;
            for (size_t each = facet_boxes_.size(); each < tile.facets.size(); ++each) {
                Aabb& box = facet_boxes_.emplace_back();
                for (int corner = 0; corner < 3; ++corner) box.include(box_of(tile.facets[each].corners[corner]));
            }
            face_facets(tile, body_box);
        }
    }

private:
    /// In the body's frame.
    ParticlePath path_of(uint32_t particle) const {
        const vec3 start = collider_->from.unapply(position_of(sheet_.particles.now[particle]) - collider_->shift);
        const vec3 motion =
            (vec3(sheet_.particles.strides[particle]) - collider_->stride) * substeps_ - collider_->slip.apply(start);
        return {start, motion * collider_->from.axes, sheet_.thickness + kClothMargin + max_component(abs(motion))};
    }

    SharedContact contact_at(const ClothPoint& point, const Facing& facing) const {
        const vec3 position = point.position(sheet_.particles) - collider_->shift;
        const vec3 surface_motion = collider_->slip.apply(collider_->from.unapply(position));
        const vec3 normal = collider_->from.axes * facing.normal;
        const float clearance = facing.height - sheet_.thickness;
        const float escape = std::clamp(-clearance, 0.0f, kMaxEscapeSpeed * period_.seconds);
        return {{normal, dot(position, normal) - std::max(clearance, 0.0f), surface_motion / substeps_,
                 (dot(surface_motion, normal) + escape) / substeps_, index_},
                point,
                position - collider_->from.origin - normal * facing.height};
    }

    void face_particle(uint32_t particle) {
        const ParticlePath path = path_of(particle);
        const Aabb box = path.box();
        if (!box.overlaps(shape_->bounds) || sheet_.particles.now[particle].inverse_mass == 0) return;
        const auto add = [&](const Facing& facing) {
            const SharedContact contact = contact_at({glm::uvec3(particle), {1, 0, 0}}, facing);
            if (collider_->inverse_mass > 0) return found_->shared.push_back(contact);
            found_->local.push_back({contact.plane, particle});
        };
        if (shape_->surface) {
            for (const Facing& facing : path.facings(*shape_->surface)) add(facing);
        }
        for (size_t part = 0; part < shape_->parts.size(); ++part) {
            if (!box.overlaps(box_of_part(part))) continue;
            if (const std::optional<Facing> facing = path.facing(shape_->parts[part])) add(*facing);
        }
    }

    Aabb box_of_part(size_t part) const {
        return Aabb::around(shape_->parts[part].place.origin, vec3(shape_->part_radii[part]));
    }

    bool is_thin(float inner_radius) const { return 2 * inner_radius < sheet_.weave.spacing; }

    /// For a surface, it also lists the creases that are near.
    bool may_slip_through(const Aabb& tile_box) {
        creases_.clear();
        if (!shape_->surface) return is_thin(shape_->least_inner_radius);
        const Surface& surface = *shape_->surface;
        if (surface.is_ground()) return false;
        const Aabb box = tile_box.grown(length(collider_->slip.origin)).moved(collider_->from.inverse());
        surface.query(box, [&](uint32_t index) {
            const Triangle corners = surface.triangle(index);
            const Wings wings = surface.wings(index);
            for (int side = 0; side < 3; ++side) {
                const vec3 &from = corners[side], &to = corners[(side + 1) % 3];
                if (box.overlaps({glm::min(from, to), glm::max(from, to)}) &&
                    is_crease(corners, wings, side, sheet_.weave.spacing))
                    creases_.emplace_back(from, to);
            }
        });
        return !creases_.empty();
    }

    void face_facets(const Tile& tile, const Aabb& body_box) {
        for (size_t each = 0; each < tile.facets.size(); ++each) {
            if (!facet_boxes_[each].overlaps(body_box)) continue;
            const auto& [corners, own_edges] = tile.facets[each];
            const ParticlePath paths[] = {path_of(corners.x), path_of(corners.y), path_of(corners.z)};
            FacetProbe probe({paths[0].start, paths[1].start, paths[2].start}, own_edges,
                             std::max({paths[0].reach, paths[1].reach, paths[2].reach}));
            for (size_t part = 0; part < shape_->parts.size(); ++part) {
                if (!is_thin(shape_->part_inner_radii[part]) || !probe.box.overlaps(box_of_part(part))) continue;
                if (is_thin(shape_->part_radii[part])) {
                    probe.face_small_part(shape_->parts[part]);
                } else {
                    probe.face_long_part(shape_->parts[part]);
                }
            }
            for (const auto& [from, to] : creases_) {
                if (probe.box.overlaps({glm::min(from, to), glm::max(from, to)})) probe.face_crease(from, to);
            }
            for (const auto& [facing, weights] : probe.finds) {
                const ClothPoint point{corners, weights};
                if (facing.height < kHuge && can_move(point)) found_->shared.push_back(contact_at(point, facing));
            }
        }
    }

    /// To move a point that is next to a pin would take a huge motion of the other corners.
    bool can_move(const ClothPoint& point) const {
        constexpr float kLeastFreeWeight = 0.2f;
        return point.blend([&](uint32_t corner) { return vec3(sheet_.particles.now[corner].inverse_mass > 0 ? 1 : 0); })
                   .x > kLeastFreeWeight;
    }

    const BodyContacts& contacts_;
    const Sheet& sheet_;
    const Bodies& bodies_;
    const Period& period_;
    float substeps_;

    // Of the tile and the collider in hand.
    TileContacts* found_ = nullptr;
    uint32_t index_ = 0;
    const Collider* collider_ = nullptr;
    const ShapeData* shape_ = nullptr;
    std::vector<uint32_t> near_;
    std::vector<Aabb> particle_boxes_;
    std::vector<Aabb> facet_boxes_;
    std::vector<std::pair<vec3, vec3>> creases_;
};

void BodyContacts::build_tree(const Bodies& bodies, const dvec3& origin) {
    boxes_.resize(colliders.size());
    if (!yielding_.empty()) landmarks_.clear();
    yielding_.clear();
    for (uint32_t index = 0; index < colliders.size(); ++index) {
        boxes_[index] = Aabb::around(vec3(bodies[colliders[index].body].position - origin), vec3(0));
        if (colliders[index].inverse_mass > 0) yielding_.push_back(index);
    }
    tree_.build(boxes_);
}

bool BodyContacts::is_scenery_still(const Bodies& bodies, float tolerance) const {
    return yielding_.empty() &&
           std::ranges::equal(colliders, landmarks_, [&](const Collider& collider, const Landmark& landmark) {
               const mat3 turn = collider.from.axes + collider.slip.axes - landmark.place.axes;
               const float shift = length(collider.from.origin + collider.slip.origin - landmark.place.origin);
               const float swing = (length(turn[0]) + length(turn[1])) * bodies[collider.body].shape->outer_radius;
               return landmark.id == id_of(bodies, collider.body) && shift + swing < tolerance;
           });
}

void BodyContacts::find(const Sheet& sheet, const Bodies& bodies, const Period& period, Team& team) {
    constexpr uint32_t kGrain = 8;
    for (size_t index = 0; index < colliders.size(); ++index) {
        Collider& collider = colliders[index];
        const Body& body = bodies[collider.body];
        const Isometry from = collider.from = place_during_step(body, period.begin, sheet.origin);
        const Isometry to = place_during_step(body, period.end, sheet.origin);
        collider.slip = {to.axes - from.axes, to.origin - from.origin};
        const vec3 pushed = collider.shift + collider.stride * static_cast<float>(period.substeps);
        Aabb box = body.shape->bounds.moved(from);
        box.include(body.shape->bounds.moved(to));
        boxes_[index] = box.grown(length(collider.slip.origin) + length(pushed));
    }
    tree_.refit(boxes_);
    // Friction would take a surface that crept to be creeping still, so bodies are allowed far less than the cloth.
    const bool is_still = is_scenery_still(bodies, kStillShare * kStillShare * kStillShare * sheet.thickness);
    if (!is_still) {
        landmarks_.clear();
        for (const Collider& collider : colliders) landmarks_.push_back({id_of(bodies, collider.body), collider.from});
    }

    tiles_.resize(colliders.empty() ? 0 : sheet.weave.tiles.size());
    team.for_each(tiles_.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        Finder finder(*this, sheet, bodies, period);
        for (uint32_t tile = begin; tile < end; ++tile) {
            if (!is_still || !finder.keep(sheet.weave.tiles[tile], tiles_[tile]))
                finder.find(sheet.weave.tiles[tile], tiles_[tile]);
        }
    });
    busy_tiles_.clear();
    shared_tiles_.clear();
    for (uint32_t tile = 0; tile < tiles_.size(); ++tile) {
        if (!tiles_[tile].local.empty()) busy_tiles_.push_back(tile);
        if (!tiles_[tile].shared.empty()) shared_tiles_.push_back(tile);
    }
}

void BodyContacts::solve_shared(SharedContact& contact, Particles& particles) {
    auto& [plane, point, arm] = contact;
    plane.offset += plane.ascent;
    Collider& collider = colliders[plane.collider];
    const bool yields = collider.inverse_mass > 0;
    float depth = plane.offset - dot(point.position(particles), plane.normal);
    if (yields) depth += dot(collider.shift + cross(collider.turn, arm), plane.normal);
    if (depth <= 0) return;

    vec3 slide = point.progress(particles) - plane.stride;
    if (yields) slide -= collider.stride + cross(collider.spin, arm);
    const vec3 correction = plane.correction(depth, slide, collider.friction);
    if (!yields) return point.push(particles, correction / point.inverse_mass(particles));

    const vec3 direction = normalize_or(correction, plane.normal);
    const vec3 lever = cross(arm, direction);
    const vec3 impulse = correction / (point.inverse_mass(particles) + dot(direction, direction * collider.mobility) +
                                       dot(lever, collider.inverse_inertia * lever));
    const vec3 turn = collider.inverse_inertia * cross(arm, impulse);
    point.push(particles, impulse);
    collider.shift -= impulse * collider.mobility;
    collider.stride -= impulse * collider.mobility;
    collider.turn -= turn;
    collider.spin -= turn;
}

void BodyContacts::solve(Particles& particles, Team& team) {
    for (const uint32_t index : yielding_) {
        colliders[index].shift += colliders[index].stride;
        colliders[index].turn += colliders[index].spin;
    }
    for (const uint32_t tile : shared_tiles_) {
        for (SharedContact& contact : tiles_[tile].shared) solve_shared(contact, particles);
    }

    constexpr uint32_t kGrain = 32;
    team.for_each(busy_tiles_.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const uint32_t tile : std::span(busy_tiles_).subspan(begin, end - begin)) {
            for (auto& [plane, particle] : tiles_[tile].local) {
                plane.offset += plane.ascent;
                const vec3 position = position_of(particles.now[particle]);
                const float depth = plane.offset - dot(position, plane.normal);
                if (depth <= 0) continue;
                const vec3 slide = particles.progress(particle) - plane.stride;
                set_position(particles.now[particle],
                             position + plane.correction(depth, slide, colliders[plane.collider].friction));
            }
        }
    });
}

}  // namespace dewdrop::physics
