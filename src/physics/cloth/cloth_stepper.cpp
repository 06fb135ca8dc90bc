#include "physics/cloth/cloth_stepper.hpp"

#include "physics/cloth/sheet_contacts.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kParticlesPerThread = 2048;

/// Cloths that may touch each other in this step, directly or through others.
struct Pile {
    std::vector<Cloth*> cloths;
    std::vector<SheetContacts> contacts;
    uint64_t particles = 0;

    void step(const ClothContext& context, Team& team) {
        constexpr float kContactSearchRate = 120;  // Per second, at least.
        const StepPlan& plan = context.plan;
        const auto periods = std::clamp<uint32_t>(std::lround(plan.duration * kContactSearchRate), 1, plan.substeps);
        const auto share = [&](uint32_t substeps) {
            return static_cast<float>(substeps) / static_cast<float>(plan.substeps);
        };
        for (Cloth* cloth : cloths) cloth->begin_step(context, team);
        for (uint32_t index = 0; index < periods; ++index) {
            const uint32_t first = uint64_t{plan.substeps} * index / periods;
            const uint32_t end = uint64_t{plan.substeps} * (index + 1) / periods;
            take_period({share(first), share(end), end - first, share(end - first) * plan.duration}, context, team);
        }
    }

    void take_period(const Period& period, const ClothContext& context, Team& team) {
        for (Cloth* cloth : cloths) {
            cloth->begin_period(context, period, team);
            if (!contacts.empty()) cloth->fit_triangle_tree(period);
        }
        for (SheetContacts& between : contacts) between.find(period, team);
        for (uint32_t substep = 0; substep < period.substeps; ++substep) {
            for (Cloth* cloth : cloths) cloth->move(context, team);
            for (SheetContacts& between : contacts) between.solve();
            for (Cloth* cloth : cloths) cloth->keep_out_of_bodies(team);
        }
        for (Cloth* cloth : cloths) cloth->end_period(team);
    }
};

std::vector<Pile> find_piles(Cloths& cloths, const StepPlan& plan) {
    std::vector<Aabb> boxes(cloths.size());
    std::vector<uint32_t> alive;
    for (uint32_t index = 0; index < cloths.size(); ++index) {
        if (!cloths.alive(index)) continue;
        boxes[index] = cloths[index].find_reach(plan);
        alive.push_back(index);
    }
    Bvh tree;
    std::vector<uint32_t> items = alive;
    tree.build(boxes, items);

    std::vector<Pile> piles;
    std::vector<bool> is_taken(cloths.size());
    for (const uint32_t first : alive) {
        if (is_taken[first]) continue;
        is_taken[first] = true;
        Pile& pile = piles.emplace_back();
        for (std::vector<uint32_t> open{first}; !open.empty();) {
            Cloth& cloth = cloths[open.back()];
            const Aabb& box = boxes[open.back()];
            open.pop_back();
            pile.cloths.push_back(&cloth);
            pile.particles += cloth.weave().size();
            tree.query(box, [&](uint32_t other) {
                if (&cloths[other] == &cloth || !cloth.collides(cloths[other])) return;
                pile.contacts.emplace_back(cloth, cloths[other]);
                if (!is_taken[other]) open.push_back(other);
                is_taken[other] = true;
            });
        }
    }
    return piles;
}

}  // namespace

uint32_t threads_worth_using(const Cloths& cloths) {
    uint64_t threads = 0;
    for (uint32_t index = 0; index < cloths.size(); ++index) {
        if (cloths.alive(index)) threads += std::max(cloths[index].weave().size() / kParticlesPerThread, 1u);
    }
    return threads;
}

void step_cloths(Cloths& cloths, const ClothContext& context, Team& team) {
    if (cloths.size() == 0) return;
    std::vector<Pile> piles = find_piles(cloths, context.plan);
    uint64_t total = 0;
    for (const Pile& pile : piles) total += pile.particles;
    std::vector<Pile*> small;
    for (Pile& pile : piles) {
        if (pile.particles >= kParticlesPerThread && pile.particles * team.threads() > total) {
            pile.step(context, team);
        } else {
            small.push_back(&pile);
        }
    }
    Team alone(1);
    team.for_each(small.size(), 1, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (uint32_t index = begin; index < end; ++index) small[index]->step(context, alone);
    });
}

}  // namespace dewdrop::physics
