#include <algorithm>
#include <numbers>
#include <set>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/import/text_reader.hpp"
#include "io/trajectory/csv.hpp"
#include "scene/robot/joint_clip.hpp"
#include "scene/robot/joints.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

/// "elbow (rad)" and "elbow [rad]" give "elbow" and "rad".
std::pair<std::string, std::string> name_and_unit(const std::string& heading) {
    const size_t open = heading.find_last_of("([");
    if (open == std::string::npos || open == 0 || (heading.back() != ')' && heading.back() != ']'))
        return {heading, ""};
    return {heading.substr(0, heading.find_last_not_of(' ', open - 1) + 1),
            heading.substr(open + 1, heading.size() - open - 2)};
}

class TrajectoryReader {
public:
    TrajectoryReader(std::string_view text, const Model& model, AngleUnit unit, const WarningHandler& on_warning)
        : csv_(text), model_(model), joints_(model), unit_(unit), on_warning_(on_warning) {}

    JointKeys read() {
        read_header();
        while (const auto cells = csv_.next_row())
            with_context(fmt::format("line {}", csv_.line()), [&] { read_row(*cells); });
        if (keys_.empty()) fail("it has no values below its header");
        warn_of_radians();
        return std::move(keys_);
    }

private:
    struct Column {
        size_t index = 0;
        uint32_t node = 0;
        RobotLink link;
        double scale = 1;  ///< To degrees or metres.
        bool has_unit = false;
        bool has_warned = false;
    };

    void read_header() {
        const std::vector<std::string>& header = csv_.header();
        std::optional<size_t> time;
        std::string unknown;
        for (size_t index = 0; index < header.size(); ++index) {
            const auto [name, unit] =
                joints_.has(header[index]) ? std::pair(header[index], std::string()) : name_and_unit(header[index]);
            const auto is_name = [own = name](std::string_view word) { return is_same_word(own, word); };
            if (joints_.is_settable(name)) {
                add_column(index, name, unit);
            } else if (!time &&
                       std::ranges::any_of(std::array{"time", "t", "seconds", "timestamp", "time_s"}, is_name)) {
                if (!unit.empty() && !unit.starts_with('s')) fail("its times are in \"{}\"; give seconds", unit);
                time = index;
            } else if (!name.empty() && !joints_.has(name)) {
                unknown += fmt::format("{}\"{}\"", unknown.empty() ? "" : ", ", name);
            }
        }
        if (!time) fail("it has no column named \"time\", for the seconds");
        if (columns_.empty())
            fail("none of its columns is a joint; those that can be set are {}", joints_.settable_names());
        if (!unknown.empty())
            warn(on_warning_, "no joint has the name of these columns, so they are left out: {}", unknown);
        time_column_ = *time;
    }

    void add_column(size_t index, const std::string& name, const std::string& unit) {
        const uint32_t node = joints_.settable(name);
        if (std::ranges::count(columns_, node, &Column::node) > 0) fail("it has two columns for joint \"{}\"", name);
        const RobotLink link = model_.nodes[node].link.value_or(RobotLink());
        const bool turns = link.motion == LinkMotion::turning;
        const bool is_known = turns ? unit.starts_with("rad") || unit.starts_with("deg") || unit == "°" : unit == "m";
        if (!unit.empty() && !is_known)
            fail("joint \"{}\" is in \"{}\"; give {}", name, unit, turns ? "deg or rad" : "m");
        const bool is_in_radians = turns && (unit.empty() ? unit_ == AngleUnit::radians : unit.starts_with("rad"));
        columns_.push_back({index, node, link, is_in_radians ? 180 / std::numbers::pi : 1, !unit.empty()});
    }

    double number_at(const std::vector<std::string>& cells, size_t index) const {
        const std::optional<double> value = number_in_cell(cells[index]);
        if (!value) fail("\"{}\" is \"{:.40}\"; expected a number", csv_.header()[index], cells[index]);
        return *value;
    }

    void read_row(const std::vector<std::string>& cells) {
        const size_t wanted = std::max(time_column_, columns_.back().index) + 1, most = csv_.header().size();
        const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
        if (cells.size() < wanted ||
            std::any_of(cells.begin() + ptrdiff_t(std::min(most, cells.size())), cells.end(), is_filled))
            fail("it has {} values, and the header has {}", cells.size(), most);
        const double time = number_at(cells, time_column_);
        if (last_time_ && time <= *last_time_) fail("its time is {}, after {}; times must rise", time, *last_time_);
        // A log has the clock's times.
        constexpr double kLatestStart = 1e5;
        if (!last_time_ && (time < 0 || time > kLatestStart)) start_ = time;
        last_time_ = time;
        for (Column& column : columns_) {
            if (cells[column.index].empty()) continue;
            double value = number_at(cells, column.index) * column.scale;
            if (is_past_limits(column.link, value)) {
                if (!std::exchange(column.has_warned, true)) {
                    warn(on_warning_, "line {}: joint \"{}\" goes from {}, so it stops short of {:g}", csv_.line(),
                         column.link.joint, limits_text(column.link), value);
                }
                value = std::clamp(value, column.link.low, column.link.high);
            }
            keys_[column.node].push_back({time - start_, value});
        }
    }

    void warn_of_radians() const {
        double widest = 0;
        for (const Column& column : columns_) {
            if (column.link.motion != LinkMotion::turning || column.has_unit || !keys_.contains(column.node)) continue;
            for (const JointKey& key : keys_.at(column.node)) widest = std::max(widest, std::abs(key.value));
        }
        if (unit_ == AngleUnit::degrees && widest > 0 && widest <= 2 * std::numbers::pi) {
            warn(on_warning_,
                 "no joint turns past {:.3g} degrees; if these are radians, set trajectory_unit to \"radians\"",
                 widest);
        }
    }

    CsvReader csv_;
    const Model& model_;
    RobotJoints joints_;
    AngleUnit unit_;
    const WarningHandler& on_warning_;
    size_t time_column_ = 0;
    std::vector<Column> columns_;
    double start_ = 0;
    std::optional<double> last_time_;
    JointKeys keys_;
};

}  // namespace

Model with_trajectory(Model model, const std::filesystem::path& path, AngleUnit unit,
                      const WarningHandler& on_warning) {
    constexpr uint64_t kMaxTrajectoryBytes = uint64_t{256} << 20;
    validate(model);
    const std::string text = read_file(path, kMaxTrajectoryBytes);
    with_context(path, [&] {
        const WarningHandler on_own_warning = with_prefix(path, on_warning);
        Clip clip = joint_clip(model, TrajectoryReader(text, model, unit, on_own_warning).read());
        clip.name = path.stem();
        model.clips.insert(model.clips.begin(), std::move(clip));
        validate(model);
    });
    return model;
}

}  // namespace dewdrop
