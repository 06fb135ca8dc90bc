#include <set>
#include <sstream>

#include <dewdrop/image.hpp>
#include <dewdrop/walker.hpp>

#include "cli/command_line.hpp"

// Runs the commands that the manual and --help show, made small.

namespace dewdrop::test {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) lines.push_back(line);
    return lines;
}

std::vector<std::string> words_of(const std::string& line) {
    std::istringstream in(line);
    return {std::istream_iterator<std::string>(in), {}};
}

std::vector<std::string> manual_pages() {
    std::set<std::string> pages{"README.md"};
    for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
        if (entry.path().extension() == ".md") pages.insert("docs" / entry.path().filename());
    }
    return {pages.begin(), pages.end()};
}

class Reader : public CommandLine {
protected:
    Reader() { create_directory_symlink(source_path("examples"), folder / "examples"); }

    /// A block whose first line is a comment such as "# a.toml" is saved as that file, or with ", continued" added to
    /// its end. Each indented line, or line of a block, that starts with the command's name is run.
    void follow(const std::string& text) {
        std::string file;
        bool in_block = false, is_first = false;
        for (const std::string& line : lines_of(text)) {
            std::vector<std::string> words = words_of(line.substr(0, line.find("  #")));
            if (line.starts_with("<!--")) words = {"#", words.at(1)};
            if (line.starts_with("```")) {
                is_first = in_block = !in_block;
                file.clear();
                continue;
            }
            if (std::exchange(is_first, false) && words.size() >= 2 && (words[0] == "#" || words[0] == "//")) {
                const bool continues = words.back() == "continued";
                if (words.size() == 2 || continues) file = words[1].substr(0, words[1].find(','));
                if (!file.empty() && !continues) folder.write(file, "");
            }
            if (!file.empty()) {
                folder.write(file, read(file) + line + '\n');
            } else if (!words.empty() && (in_block || line.starts_with("  "))) {
                if (words[0] == "dewdrop" || words[0].ends_with("/bin/dewdrop")) type(words);
                if (words[0] == "./dev") {
                    EXPECT_THAT(read_file(source_path("dev")), HasSubstr('\n' + words.at(1) + ')'));
                }
            }
        }
    }

    std::vector<std::string> command_names() const {
        const std::string help = run("--help").out;
        std::vector<std::string> names;
        for (const std::string& line : lines_of(help.substr(help.find("Subcommands:")))) {
            if (line.empty()) break;
            if (line.starts_with("  ") && line[2] != ' ') names.push_back(words_of(line)[0]);
        }
        return names;
    }

private:
    void type(const std::vector<std::string>& words) {
        std::string line;
        bool is_sequence = false;
        for (size_t i = 1; i < words.size(); ++i) {
            if (words[i - 1] != "-o") stand_in_for(words[i]);
            if (words[i].ends_with(".mp4") && !has_ffmpeg()) return;
            is_sequence |= words[i].ends_with(".mp4") || words[i].find('#') != std::string::npos;
            line += words[i] + ' ';
        }
        // The last of an option's values counts, so the page's own are still parsed.
        if (words.at(1) == "render") line += is_sequence ? "--size 32x18 --spp 1 --frames 0:1" : "--size 32x18 --spp 1";
        // A software driver takes many seconds to compile ray tracing around each shader material.
        if (words[1] == "render" && (line.find("wood") != std::string::npos || line.find("glsl") != std::string::npos))
            line += " --set render.global_illumination=false";
        if (words[1] == "simulate") line += "--seconds 0.05";
        if (words[1] == "bake-ao") line += "--rays 1";
        const Outcome outcome = shell("env -u DISPLAY -u WAYLAND_DISPLAY \"$D\" " + line);
        if (words[1] == "view") {
            EXPECT_THAT(outcome.err, HasSubstr("display")) << line;
        } else if (outcome.err.find("denoising needs") != std::string::npos) {
            EXPECT_THAT(outcome.err, HasSubstr("./dev denoiser")) << "where it is absent, the way to get it is told";
        } else {
            EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
        }
    }

    /// A bare file name is one of the reader's own.
    void stand_in_for(const std::filesystem::path& name) const {
        if (name.has_parent_path() || name.string().find('=') != std::string::npos || has(name)) return;
        const std::string extension = name.extension();
        if (extension == ".glb") save_model(folder / name, make_walker());
        if (extension == ".fbx") copy_file(source_path("tests/io/data/rig.fbx"), folder / name);
        if (extension == ".obj") folder.write(name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        if (extension == ".toml")
            folder.write(name, "[[object]]\nname = 'crate'\nshape = 'box'\nbody = { mass = 1 }\n");
        if (extension == ".exr") save_image(folder / name, {32, 18, 1, std::vector<float>(32 * 18, 0.5f)});
        if (extension == ".png") save_bitmap(folder / name, {32, 18, std::vector<uint8_t>(32 * 18 * 4, 200)});
    }
};

class Manual : public Reader, public testing::WithParamInterface<std::string> {};

TEST_P(Manual, ItsCommandsRunAndItsLinksLeadToFiles) {
    const std::filesystem::path page = source_path(GetParam());
    const std::string text = read_file(page);
    follow(text);
    for (size_t link = text.find("]("); link != std::string::npos; link = text.find("](", link + 1)) {
        const size_t fence = text.rfind("```", link);
        if (fence != std::string::npos && text.compare(fence, 6, "```cpp") == 0) continue;  // A lambda, not a link.
        const std::string target = text.substr(link + 2, text.find_first_of("#)", link) - link - 2);
        EXPECT_TRUE(target.starts_with("http") || exists(page.parent_path() / target)) << target;
    }
}

INSTANTIATE_TEST_SUITE_P(Page, Manual, testing::ValuesIn(manual_pages()));

TEST(GameTutorial, QuotesTheGame) {
    const std::vector<std::string> game = words_of(read_file(source_path("examples/game/bonfire.cpp")));
    const std::string page = read_file(source_path("docs/games.md"));
    for (size_t start = page.find("```cpp"); start != std::string::npos; start = page.find("```cpp", start)) {
        start += 6;
        const std::string block = page.substr(start, page.find("```", start) - start);
        EXPECT_FALSE(std::ranges::search(game, words_of(block)).empty()) << block;
    }
}

using Help = Reader;

TEST_F(Help, ShowsExamplesThatRunAndOnlyOptionsThatTheManualHas) {
    std::string manual;
    for (const std::string& page : manual_pages()) manual += read_file(source_path(page));
    const std::vector<std::string> names = command_names();
    EXPECT_THAT(names, testing::IsSupersetOf({"render", "devices"}));
    for (const std::string& name : names) {
        const std::string help = run(name + " --help").out;
        ASSERT_THAT(help, HasSubstr("Examples:\n  dewdrop " + name));
        follow(help.substr(help.find("Examples:")));
        for (const std::string& word : words_of(help)) {
            const std::string option = word.substr(0, word.find_first_of(",;:)"));
            if (option.starts_with("--")) {
                EXPECT_TRUE(manual.find(option) != std::string::npos) << name << ' ' << option;
            }
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
