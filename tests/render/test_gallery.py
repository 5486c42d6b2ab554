import re
from pathlib import Path

from click.testing import CliRunner
from PIL import Image

from bot.render.gallery import main

DOCS = Path(__file__).parents[2] / "docs"


def test_the_documented_command_makes_the_pictures_that_the_docs_keep(tmp_path):
    page = (DOCS / "pictures.md").read_text(encoding="utf-8")
    names = re.search(r"gallery docs/images (.+)", page)[1].split()
    assert CliRunner().invoke(main, [str(tmp_path), *names]).exit_code == 0
    made = {path.name for path in tmp_path.iterdir()}
    assert made == {path.name for path in (DOCS / "images").iterdir()}
    with Image.open(tmp_path / "replay.gif") as replay:
        assert replay.n_frames > 1
