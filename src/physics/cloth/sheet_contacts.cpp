#include "physics/cloth/sheet_contacts.hpp"

#include "physics/collision/separation.hpp"

namespace dewdrop::physics {

// Only the nearest triangle on each side counts: the planes of its neighbours' edges would snag a cloth that slides.
void SheetContacts::find_for(uint32_t particle, const Period& period, std::vector<Contact>& found) const {
    constexpr float kMargin = 0.01f;      // Metres that springs may pull the two off their courses.
    constexpr float kEscapeSpeed = 0.5f;  // m/s.
    constexpr float kNoSide = 1e-6f;      // Metres; cloths that are put in one place stay as one.
    const Particles& others = holder_->particles();
    const auto substeps = static_cast<float>(period.substeps);
    const float thickness = std::max(held_->thickness(), holder_->thickness());
    const vec3 position = position_of(held_->particles().now[particle]) + offset();
    const vec3 motion = vec3(held_->particles().strides[particle]) * substeps;

    constexpr Contact kNone{.gap = kHuge};
    Contact nearest[2] = {kNone, kNone};
    holder_->triangle_tree().query(
        Aabb::around(position, vec3(thickness + kMargin)).swept(motion), [&](uint32_t index) {
            const glm::uvec3& corners = holder_->weave().triangles[index];
            const auto toward = [&](uint32_t corner) { return position_of(others.now[corner]) - position; };
            const ClothPoint point{corners, nearest_weights(toward(corners.x), toward(corners.y), toward(corners.z))};
            const vec3 away = -point.blend(toward);
            const float distance = length(away);
            const vec3 approach =
                point.blend([&](uint32_t corner) { return vec3(others.strides[corner]); }) * substeps - motion;
            if (distance > thickness + kMargin + length(approach)) return;
            const Contact contact{particle, point, away / std::max(distance, kNoSide), distance, 0};
            const int side = dot(contact.normal, nearest[0].normal) < 0 ? 1 : 0;
            if (distance < nearest[side].gap) nearest[side] = contact;
        });
    if (std::min(nearest[0].gap, nearest[1].gap) < kNoSide) return;
    for (Contact& contact : nearest) {
        constexpr float kLeastInverseMass = 0.01f;  // As a share of a free particle's; less is all but pinned.
        const float inverse_masses = held_->particles().now[particle].inverse_mass + contact.point.inverse_mass(others);
        if (contact.gap == kHuge ||
            inverse_masses * holder_->weave().masses[contact.point.corners.x] < kLeastInverseMass)
            continue;
        contact.ascent = std::clamp(thickness - contact.gap, 0.0f, kEscapeSpeed * period.seconds) / substeps;
        contact.gap = std::min(contact.gap, thickness);
        found.push_back(contact);
    }
}

void SheetContacts::find(const Period& period, Team& team) {
    constexpr uint32_t kPiece = 128;
    const uint32_t count = held_->weave().size();
    std::vector<std::vector<Contact>> pieces((count + kPiece - 1) / kPiece);
    team.for_each(pieces.size(), 1, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (uint32_t particle = begin * kPiece; particle < std::min(end * kPiece, count); ++particle)
            find_for(particle, period, pieces[particle / kPiece]);
    });
    contacts_.clear();
    for (const std::vector<Contact>& piece : pieces) contacts_.insert(contacts_.end(), piece.begin(), piece.end());
}

void SheetContacts::solve() {
    Particles& own = held_->particles();
    Particles& others = holder_->particles();
    const float friction = std::sqrt(held_->fabric().friction * holder_->fabric().friction);
    const vec3 shift = offset();
    for (Contact& contact : contacts_) {
        contact.gap += contact.ascent;
        Particle& particle = own.now[contact.particle];
        const float depth =
            contact.gap - dot(position_of(particle) + shift - contact.point.position(others), contact.normal);
        if (depth <= 0) continue;
        vec3 slide = own.progress(contact.particle) - contact.point.progress(others);
        slide -= contact.normal * dot(slide, contact.normal);
        const vec3 impulse = (contact.normal * depth - clamp_length(slide, friction * depth)) /
                             (particle.inverse_mass + contact.point.inverse_mass(others));
        set_position(particle, position_of(particle) + impulse * particle.inverse_mass);
        contact.point.push(others, -impulse);
    }
}

}  // namespace dewdrop::physics
