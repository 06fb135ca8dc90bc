#include <iterator>

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "sim/dynamics/recorder.hpp"

namespace dewdrop {
namespace {

/// Quoted where CSV needs it. What a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_field(std::string text) {
    if (text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

}  // namespace

RecordStats record_csv(const Scene& scene, const std::filesystem::path& path, const RecordOptions& options) {
    Recorder recorder(scene, options);
    const PhysicsBinding& binding = recorder.dynamics.binding();
    std::vector<std::pair<std::string, physics::BodyId>> named;
    for (const PhysicsBinding::Dynamic& dynamic : binding.dynamics) {
        const Actor& actor = recorder.actor_set.actors()[dynamic.object];
        for (size_t copy = 0; copy < dynamic.bodies.size() && !actor.name().empty(); ++copy) {
            named.emplace_back(csv_field(name_of_copy(actor, copy)), dynamic.bodies[copy]);
        }
    }
    if (named.empty())
        warn(options.on_warning, "{} will have no rows: no object has both a name and a dynamic body", path.string());

    RecordStats stats;
    write_file(path, [&](std::ostream& out) {
        out << "time,name,x,y,z,qx,qy,qz,qw,vx,vy,vz\n";
        fmt::memory_buffer rows;
        stats = recorder.run([&](uint64_t) {
            rows.clear();
            for (const auto& [name, body] : named) {
                const physics::BodyState state = binding.world.state(body);
                const auto& [p, q] = state.placement;
                const glm::vec3& v = state.velocity;
                fmt::format_to(std::back_inserter(rows), "{},{},{},{},{},{},{},{},{},{},{},{}\n",
                               recorder.dynamics.time(), name, p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z);
            }
            if (!out.write(rows.data(), static_cast<std::streamsize>(rows.size())))
                fail("{}: cannot write it; is the disk full?", path.string());
        });
    });
    return stats;
}

}  // namespace dewdrop
