#include "physics/collision/pairs.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kExpiredSlot = ~uint32_t{0};

uint64_t unordered_key(uint32_t first, uint32_t second) {
    return uint64_t{std::min(first, second)} << 32 | std::max(first, second);
}

Pairs::Link link_between(const Bodies& bodies, uint32_t first, uint32_t second) {
    const auto rank = [&](uint32_t index) {
        return std::pair(bodies[index].is_dynamic() ? bodies[index].shape->outer_radius : kHuge, ~index);
    };
    return rank(first) > rank(second) ? Pairs::Link{first, second} : Pairs::Link{second, first};
}

/// The point that touches first in the coming step, if any does. Once touching, a pair may part a little further
/// before it counts as apart, so that events do not flicker.
std::optional<ContactEvent> first_touch(const Pair& pair, const Body& a, const Body& b, bool was_touching,
                                        const StepPlan& plan) {
    std::optional<ContactEvent> touch;
    float least = contact_tolerance(a, b) * (was_touching ? 2.0f : 0.5f);
    for (const Manifold& manifold : pair.manifolds) {
        const vec3 normal = a.axes * manifold.normal;
        for (const Manifold::Point& point : manifold.points) {
            const auto [arm, gap] = pair.live(point, normal, b);
            if (was_touching && gap < least) return ContactEvent{};
            const vec3 a_arm = arm + vec3(b.position - a.position);
            const float speed = dot(a.velocity_at(a_arm) - b.velocity_at(arm), normal);
            const float nearest = gap - std::max(speed, 0.0f) * plan.duration;
            if (nearest >= least) continue;
            least = nearest;
            touch = {
                .point = b.position + dvec3(arm + manifold.lead), .normal = normal, .speed = std::max(speed, 0.0f)};
        }
    }
    return touch;
}

}  // namespace

void Pairs::exclude(uint32_t first, uint32_t second) {
    const uint64_t key = unordered_key(first, second);
    excluded_.insert(std::ranges::upper_bound(excluded_, key), key);
}

void Pairs::allow(uint32_t first, uint32_t second) {
    excluded_.erase(std::ranges::lower_bound(excluded_, unordered_key(first, second)));
}

void Pairs::update(Bodies& bodies, const BroadPhase& broad_phase, const StepPlan& plan, Team& team,
                   std::vector<ContactEvent>& events) {
    constexpr uint32_t kGrain = 64;
    lists_.resize(team.max_threads());
    team.for_each(bodies.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t thread) {
        for (uint32_t index = begin; index < end; ++index) {
            if (broad_phase.has_moved(index)) find_pairs_of(index, bodies, broad_phase, lists_[thread].found);
        }
    });
    add_found();
    team.for_each(links_.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t thread) {
        for (uint32_t index = begin; index < end; ++index) {
            prefetch_after(index, bodies);
            update_link(index, bodies, broad_phase, plan, lists_[thread].notices);
        }
    });
    act_on_notices(bodies, events);
}

// A pair is asked for well ahead, and then, once it has arrived, the manifolds that it points to.
void Pairs::prefetch_after(uint32_t index, const Bodies& bodies) const {
    constexpr uint32_t kAhead = 6;
    if (index + 2 * kAhead >= links_.size()) return;
    const Link& far = links_[index + 2 * kAhead];
    prefetch(&pool_[far.slot]);
    prefetch(&bodies[far.a], kBodyContactBytes);
    prefetch(&bodies[far.b], kBodyContactBytes);
    if (const Link& near = links_[index + kAhead]; near.manifold_count > 0) prefetch(pool_[near.slot].manifolds.data());
}

void Pairs::find_pairs_of(uint32_t index, const Bodies& bodies, const BroadPhase& broad_phase,
                          std::vector<Link>& found) const {
    const Body& body = bodies[index];
    const auto consider = [&](uint32_t other_index) {
        // If both have moved, the one with the lower index reports the pair.
        if (other_index <= index && broad_phase.has_moved(other_index)) return;
        const Body& other = bodies[other_index];
        if (!body.is_dynamic() && !other.is_dynamic()) return;
        if (!(body.layers & other.collides_with) || !(other.layers & body.collides_with)) return;
        const Link link = link_between(bodies, index, other_index);
        if (!std::ranges::binary_search(links_, link.key(), {}, &Link::key)) found.push_back(link);
    };
    broad_phase.moving_tree().query(broad_phase.box(index), consider);
    if (body.is_dynamic()) broad_phase.fixed_tree().query(broad_phase.box(index), consider);
}

void Pairs::add_found() {
    std::vector<Link>& found = lists_[0].found;
    for (ThreadLists& lists : std::span(lists_).subspan(1)) {
        found.insert(found.end(), lists.found.begin(), lists.found.end());
        lists.found.clear();
    }
    std::ranges::sort(found, {}, &Link::key);
    if (const size_t needed = links_.size() + found.size(); needed > pool_.capacity()) {
        pool_.reserve(needed + needed / 8);
    }
    for (Link& link : found) {
        if (free_slots_.empty()) {
            free_slots_.push_back(pool_.size());
            pool_.emplace_back();
        }
        link.slot = free_slots_.back();
        free_slots_.pop_back();
    }
    // Merging from the back needs no second list.
    size_t old = links_.size();
    links_.resize(old + found.size());
    while (!found.empty()) {
        Link& last = links_[old + found.size() - 1];
        if (old > 0 && links_[old - 1].key() > found.back().key()) {
            last = links_[--old];
        } else {
            last = found.back();
            found.pop_back();
        }
    }
}

void Pairs::update_link(uint32_t index, const Bodies& bodies, const BroadPhase& broad_phase, const StepPlan& plan,
                        std::vector<Notice>& notices) {
    Link& link = links_[index];
    const Body& a = bodies[link.a];
    const Body& b = bodies[link.b];
    const bool expired = !broad_phase.box(link.a).overlaps(broad_phase.box(link.b));
    if (!expired && !a.is_active() && !b.is_active()) return;

    Pair& pair = pool_[link.slot];
    if (expired || (a.joint_count > 0 && b.joint_count > 0 &&
                    std::ranges::binary_search(excluded_, unordered_key(link.a, link.b)))) {
        pair.manifolds.clear();
        pair.reusable = false;
    } else {
        pair.update(a, b, plan);
    }
    const bool disturbs = (a.asleep || b.asleep) && (link.manifold_count > 0 || !pair.manifolds.empty());
    // Writing only changes keeps the list in every thread's cache.
    if (link.manifold_count != pair.manifolds.size()) link.manifold_count = pair.manifolds.size();

    std::optional<ContactEvent> event;
    if (!pair.manifolds.empty()) event = first_touch(pair, a, b, link.touching, plan);
    if (event.has_value() == link.touching) {
        event.reset();
    } else {
        link.touching = !link.touching;
        if (!event) event = {.type = ContactEvent::Type::ended};
        event->first = id_of(bodies, link.a);
        event->second = id_of(bodies, link.b);
    }
    if (expired || disturbs || event) notices.push_back({index, expired, disturbs, event});
}

void Pairs::act_on_notices(Bodies& bodies, std::vector<ContactEvent>& events) {
    std::vector<Notice>& notices = lists_[0].notices;
    for (ThreadLists& lists : std::span(lists_).subspan(1)) {
        notices.insert(notices.end(), lists.notices.begin(), lists.notices.end());
        lists.notices.clear();
    }
    std::ranges::sort(notices, {}, &Notice::link);
    bool any_expired = false;
    for (const Notice& notice : notices) {
        Link& link = links_[notice.link];
        if (notice.event) events.push_back(*notice.event);
        if (notice.disturbs) {
            wake(bodies, link.a);
            wake(bodies, link.b);
        }
        if (notice.expired) {
            free_slots_.push_back(link.slot);
            link.slot = kExpiredSlot;
            any_expired = true;
        }
    }
    // These come in bursts, and the memory of a burst is not worth keeping.
    constexpr size_t kUsualNotices = 256;
    notices.clear();
    if (notices.capacity() > kUsualNotices + links_.size() / 8) notices.shrink_to_fit();
    if (any_expired) std::erase_if(links_, [](const Link& link) { return link.slot == kExpiredSlot; });
}

}  // namespace dewdrop::physics
