import re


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
