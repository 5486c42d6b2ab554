"""A scenario with two sturdy units, for tests that need any real battle."""

DUEL = """
title = "Duel"

[map]
rows = '''
......
..#...
......
'''

[[units]]
name = "Alice"
team = "blue"
player = "alice"
at = "A1"
facing = "E"
initiative = 80
hp = 1000

[[units]]
name = "ゴブリン"
team = "red"
at = "F3"
initiative = 20
hp = 1000
"""


def duel_file(folder):
    path = folder / "duel.toml"
    path.write_text(DUEL, encoding="utf-8")
    return path
