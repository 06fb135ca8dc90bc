#include "physics/collision/pairs.hpp"

#include "physics/query/shape_queries.hpp"
#include "physics/reserve.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kExpiredSlot = ~uint32_t{0};
/// New pairs and notices come in bursts, and the memory of a larger one than this is not worth keeping.
constexpr size_t kUsualBurst = 256;

uint64_t unordered_key(uint32_t first, uint32_t second) {
    return uint64_t{std::min(first, second)} << 32 | std::max(first, second);
}

Pairs::Link link_between(const Bodies& bodies, uint32_t first, uint32_t second) {
    const auto rank = [&](uint32_t index) {
        const Body& body = bodies[index];
        return std::tuple(body.is_trigger, body.is_dynamic() ? body.shape->outer_radius : kHuge, ~index);
    };
    return rank(first) > rank(second) ? Pairs::Link{first, second} : Pairs::Link{second, first};
}

/// The point that touches first in the coming step, if any does. Once touching, a pair may part a little further
/// before it counts as apart, so that events do not flicker.
std::optional<ContactEvent> first_touch(const Pair& pair, const Drift& drift, const Body& a, const Body& b,
                                        bool was_touching, const StepPlan& plan) {
    std::optional<ContactEvent> touch;
    float least = contact_tolerance(a, b) * (was_touching ? 2.0f : 0.5f);
    for (const Manifold& manifold : pair.manifolds) {
        const vec3 normal = a.axes * manifold.normal;
        for (const Manifold::Point& point : manifold.points) {
            const auto [arm, gap] = drift.live(point, normal, b);
            if (was_touching && gap < least) return ContactEvent{};
            const vec3 a_arm = arm + vec3(b.position - a.position);
            const float speed = dot(a.velocity_at(a_arm) - b.velocity_at(arm), normal);
            const float nearest = gap - std::max(speed, 0.0f) * plan.duration;
            if (nearest >= least) continue;
            least = nearest;
            touch = {.point = b.position + dvec3(arm + (b.velocity - a.velocity) * manifold.lead_time),
                     .normal = normal,
                     .speed = std::max(speed, 0.0f)};
        }
    }
    return touch;
}

bool is_idle(const Pair& pair, const Drift& drift, const Body& a, const Body& b, const StepPlan& plan) {
    if (!pair.reusable || !a.is_dynamic() || pair.manifolds.size() != 1) return false;
    const Manifold& manifold = pair.manifolds[0];
    if (std::ranges::any_of(manifold.points, [](const Manifold::Point& point) { return point.force > 0; }))
        return false;
    const vec3 normal = a.axes * manifold.normal;
    constexpr float kLevelSine = 0.1f;
    if (std::abs(dot(plan.gravity, normal)) > kLevelSine * length(plan.gravity)) return false;
    const float least_gap = -contact_tolerance(a, b) / 4;
    return std::ranges::all_of(
        manifold.points, [&](const Manifold::Point& point) { return drift.live(point, normal, b).gap > least_gap; });
}

/// Whether b is in the trigger a, or passes through it in the coming step.
std::optional<ContactEvent> trigger_touch(const Body& a, const Body& b, const StepPlan& plan) {
    const Isometry a_place{a.axes, vec3(a.position - b.position)}, b_place{b.axes, vec3(0)};
    const vec3 velocity = b.velocity - a.velocity_at(-a_place.origin);
    std::optional<Touch> touch = deepest_touch(*a.shape, a_place, *b.shape, b_place, 0);
    if (!touch && velocity != vec3(0)) {
        touch = first_touch_along(*a.shape, a_place, *b.shape, b_place,
                                  {normalize_or(velocity, {0, 1, 0}), length(velocity) * plan.duration});
    }
    if (!touch) return std::nullopt;
    return ContactEvent{.point = b.position + dvec3(touch->point),
                        .normal = touch->normal,
                        .speed = std::max(-dot(velocity, touch->normal), 0.0f)};
}

bool can_pair(const Body& first, const Body& second) {
    if (!first.collides(second)) return false;
    if (!first.is_trigger && !second.is_trigger) return first.is_dynamic() || second.is_dynamic();
    const Body& visitor = first.is_trigger ? second : first;
    return !visitor.is_trigger && visitor.motion != Motion::fixed && !visitor.shape->surface;
}

}  // namespace

bool Pairs::is_excluded(const Link& link, const Body& a, const Body& b) const {
    return a.joint_count > 0 && b.joint_count > 0 &&
           std::ranges::binary_search(excluded_, unordered_key(link.a, link.b));
}

// The boxes of a pair that is set aside have not changed since, so the tree leads from its a to its b.
void Pairs::admit_roused(Bodies& bodies, const BroadPhase& broad_phase) {
    std::vector<Link> revived;
    const auto revive_from = [&](uint32_t b) {
        if (b >= dormant_.size()) return;
        std::erase_if(dormant_[b].links, [&](const Link& link) {
            if (!bodies.is_listed(link.a) && !bodies.is_listed(link.b)) return false;
            --dormant_[link.a].as_a;
            revived.push_back(link);
            return true;
        });
        if (dormant_[b].links.empty()) dormant_[b].links.shrink_to_fit();
    };
    for (const uint32_t index : bodies.roused()) revive_from(index);
    for (const uint32_t index : bodies.roused()) {
        if (index < dormant_.size() && dormant_[index].as_a > 0)
            broad_phase.moving_tree().query(broad_phase.box(index), revive_from);
    }
    merge(revived);
    bodies.admit_roused();
}

void Pairs::retire_resting(Bodies& bodies) {
    if (!bodies.retire_resting()) return;
    std::erase_if(links_, [&](const Link& link) {
        if (bodies.is_listed(link.a) || bodies.is_listed(link.b)) return false;
        dormant_.resize(bodies.size());
        dormant_[link.b].links.push_back(link);
        ++dormant_[link.a].as_a;
        return true;
    });
}

std::vector<Pairs::Link> Pairs::all_links() const {
    std::vector<Link> all = links_;
    for (const Dormant& dormant : dormant_) all.insert(all.end(), dormant.links.begin(), dormant.links.end());
    std::ranges::sort(all, {}, &Link::key);
    return all;
}

void Pairs::refresh(uint32_t index, const Body& a, const Body& b, const StepPlan& plan) {
    Link& link = links_[index];
    if (a.is_trigger || is_excluded(link, a, b)) return;
    pool_[link.slot].update(a, b, plan);
    link.manifold_count = pool_[link.slot].manifolds.size();
    link.is_idle = false;
}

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
    const std::span<const uint32_t> moved = broad_phase.moved();
    team.for_each(moved.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t thread) {
        for (const uint32_t index : moved.subspan(begin, end - begin))
            find_pairs_of(index, bodies, broad_phase, lists_[thread].found);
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
        if (!can_pair(body, bodies[other_index])) return;
        const Link link = link_between(bodies, index, other_index);
        if (!std::ranges::binary_search(links_, link.key(), {}, &Link::key)) found.push_back(link);
    };
    broad_phase.moving_tree().query(broad_phase.box(index), consider);
    if (body.motion != Motion::fixed) broad_phase.fixed_tree().query(broad_phase.box(index), consider);
}

void Pairs::add_found() {
    std::vector<Link>& found = lists_[0].found;
    for (ThreadLists& lists : std::span(lists_).subspan(1)) {
        found.insert(found.end(), lists.found.begin(), lists.found.end());
        lists.found.clear();
    }
    reserve_tightly(pool_, pool_.size() - free_slots_.size() + found.size());
    for (Link& link : found) {
        if (free_slots_.empty()) {
            free_slots_.push_back(pool_.size());
            pool_.emplace_back();
        }
        link.slot = free_slots_.back();
        free_slots_.pop_back();
    }
    merge(found);
    if (found.capacity() > kUsualBurst) found.shrink_to_fit();
}

// Merging from the back needs no second list.
void Pairs::merge(std::vector<Link>& more) {
    std::ranges::sort(more, {}, &Link::key);
    size_t old = links_.size();
    resize_tightly(links_, old + more.size());
    while (!more.empty()) {
        Link& last = links_[old + more.size() - 1];
        if (old > 0 && links_[old - 1].key() > more.back().key()) {
            last = links_[--old];
        } else {
            last = more.back();
            more.pop_back();
        }
    }
}

void Pairs::update_link(uint32_t index, const Bodies& bodies, const BroadPhase& broad_phase, const StepPlan& plan,
                        std::vector<Notice>& notices) {
    Link& link = links_[index];
    const Body& a = bodies[link.a];
    const Body& b = bodies[link.b];
    const bool expired = !a.shape || !b.shape || !broad_phase.box(link.a).overlaps(broad_phase.box(link.b));
    if (!expired && !a.is_active() && !b.is_active()) return;

    Pair& pair = pool_[link.slot];
    Drift drift;
    if (expired || a.is_trigger || is_excluded(link, a, b)) {
        pair.clear();
    } else {
        drift = pair.update(a, b, plan);
    }
    const bool disturbs = (a.asleep || b.asleep) && (link.manifold_count > 0 || !pair.manifolds.empty());
    // Writing only changes keeps the list in every thread's cache.
    if (link.manifold_count != pair.manifolds.size()) link.manifold_count = pair.manifolds.size();
    if (const bool idle = is_idle(pair, drift, a, b, plan); link.is_idle != idle) link.is_idle = idle;

    std::optional<ContactEvent> event;
    if (!pair.manifolds.empty()) event = first_touch(pair, drift, a, b, link.touching, plan);
    if (a.is_trigger && !expired) event = trigger_touch(a, b, plan);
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
            if (bodies[link.a].asleep) bodies.wake(link.a);
            bodies.wake(link.b);
        }
        if (notice.expired) {
            free_slots_.push_back(link.slot);
            link.slot = kExpiredSlot;
            any_expired = true;
        }
    }
    notices.clear();
    if (notices.capacity() > kUsualBurst) notices.shrink_to_fit();
    if (any_expired) std::erase_if(links_, [](const Link& link) { return link.slot == kExpiredSlot; });
}

}  // namespace dewdrop::physics
