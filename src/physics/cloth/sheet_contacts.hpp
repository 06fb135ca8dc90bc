#pragma once

#include "physics/cloth/cloth.hpp"

namespace dewdrop::physics {

/// Keeps the particles of one cloth on their side of the triangles of another. Two cloths need one each way.
class SheetContacts {
public:
    /// They must outlive it.
    SheetContacts(Cloth& held, Cloth& holder) : held_(&held), holder_(&holder) {}

    /// The holder's tree of triangles must be up to date.
    void find(const Period& period, Team& team);
    /// To be called once in each substep of the period.
    void solve();

private:
    struct Contact {
        uint32_t particle;
        ClothPoint point;
        vec3 normal;
        float gap;     ///< That it is held to.
        float ascent;  ///< Of `gap`, in each substep.
    };

    void find_for(uint32_t particle, const Period& period, std::vector<Contact>& found) const;
    /// From the holder's origin to that of the other.
    vec3 offset() const { return held_->origin() - holder_->origin(); }

    Cloth* held_;
    Cloth* holder_;
    std::vector<Contact> contacts_;
};

}  // namespace dewdrop::physics
