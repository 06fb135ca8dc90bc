import re
import sys


def test_the_tutorial_runs_and_shows_what_it_says(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (examples.parent / "docs/python-tutorial.md").read_text()
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)

    assert (tmp_path / "dropped.png").exists()
    red, _, blue, _ = names["frame"]["color"][names["is_ball"]].mean(axis=0)
    assert blue > 1.5 * red
    assert names["color"].shape == (16, 1, 64, 64, 4)
    assert len({world.tobytes() for world in names["color"]}) == 16


def test_the_example_of_a_batch_saves_different_worlds(examples, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "worlds.png")])
    text = (examples / "python/many_worlds.py").read_text()
    names = {}
    exec(text.replace("4, 7, 128", "2, 3, 16"), names)

    sheet = names["dewdrop"].load_bitmap(tmp_path / "worlds.png")
    assert sheet.shape == (32, 48, 4)
    assert len({sheet[y : y + 16, x : x + 16].tobytes() for y in (0, 16) for x in (0, 16, 32)}) == 6
