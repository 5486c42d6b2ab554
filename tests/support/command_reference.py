"""Makes docs/commands.md and its Japanese twin: `python -m tests.support.command_reference`."""

import re
from pathlib import Path

from bot.chat.discord.groups import group_name, group_of, path_of
from bot.commands.registry import COMMANDS
from bot.words import words_for

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {"en": DOCS / "commands.md", "ja": DOCS / "commands.ja.md"}
REMAKE = "uv run python -m tests.support.command_reference"

# These let anyone in, and then their handlers ask for more than the registry says.
NARROWER = {
    "table": ("new", "demo", "load", "solo"),
    "seat": ("gm",),
    "view": ("goal",),
    "settings": ("config",),
    "undo": ("undo",),
    "saver": ("export",),
    "gm": ("admit",),
    "unit": ("ability", "check", "counter", "learn", "palette", "param", "react", "savingthrow"),
    "party": ("party",),
}

WORDING = {
    "en": {
        "opening": """# Commands

[日本語](commands.ja.md)

Type a command after the prefix, `!` unless the server has chosen another, or use its slash command.
Its [Japanese names](commands.ja.md) work at any table. In chat, `!help COMMAND` explains one.
[Declarations](declarations.md) has the further actions that can only be typed or given to `/act`.
""",
        "top": "Everyday commands",
        "columns": ("Typed", "Slash", "Who", "Does", "Example"),
        "comma": ", ",
        "unit": "The unit's player, or the GM",
        "answer": "Whoever is asked, or the GM",
        "anyone": "Anyone",
        "gm": "GM",
        "table": "GM, or anyone if no battle is open",
        "seat": "GM or moderator",
        "view": "Anyone to look, the GM to change",
        "settings": "GM, or a moderator for the server's",
        "undo": "GM, or a player for their own move",
        "saver": "GM, or the saver or a moderator for a saved one",
        "party": "A player or the GM",
    },
    "ja": {
        "opening": """# コマンド一覧

[English](commands.md)

プレフィックス（サーバーで変えていなければ `!`）に続けて入力するか、スラッシュコマンドを使います。\
[英語の名前](commands.md)もどの卓でも通じます。チャットでは `!ヘルプ コマンド名` で説明が出ます。\
文字か `/宣言` でだけ使える行動は、[宣言](declarations.md)（英語）にあります。
""",
        "top": "よく使うコマンド",
        "columns": ("名前", "スラッシュ", "使える人", "できること", "例"),
        "comma": "、",
        "unit": "担当者かGM",
        "answer": "聞かれた人かGM",
        "anyone": "誰でも",
        "gm": "GM",
        "table": "GM。戦闘がなければ誰でも",
        "seat": "GMか管理者",
        "view": "見るのは誰でも、変更はGM",
        "settings": "GM。サーバーの設定は管理者",
        "undo": "GM。自分の移動ならプレイヤーも",
        "saver": "GM。保存済みのものは保存した人か管理者",
        "party": "プレイヤーかGM",
    },
}
GROUPS = ("", "move", "fight", "action", "answer", "look", "setup", "gm", "library")


def page(lang):
    wording = WORDING[lang]
    members = {group: [] for group in GROUPS}
    for command in sorted(COMMANDS.values(), key=lambda command: command.name):
        members[group_of(command)].append(command)
    parts = [f"<!-- Made from the commands and the locale files by: {REMAKE} -->\n"]
    parts.append(wording["opening"])
    for group, commands in members.items():
        rows = [_row(wording["columns"]), "|---" * len(wording["columns"]) + "|"]
        rows += [_row(_cells(command, lang)) for command in commands]
        parts += [_heading(group, lang), "\n".join(rows) + "\n"]
    return "\n".join(parts)


def _heading(group, lang):
    if not group:
        return f"## {WORDING[lang]['top']}\n"
    return f"## /{group_name(group, lang)}\n\n{words_for(lang)(f'slash.{group}.help')}\n"


def _cells(command, lang):
    wording = WORDING[lang]
    who = next((who for who, names in NARROWER.items() if command.name in names), command.authority)
    example = words_for(lang)(f"command.{command.name}.example", prefix="!")
    return (
        wording["comma"].join(f"`{name}`" for name in command.names(lang)),
        f"`/{path_of(command, lang)}`",
        wording[who],
        re.sub(r"([*_<\\])", r"\\\1", command.help(lang)),
        "<br>".join(f"`{line}`" for line in example.splitlines()),
    )


def _row(cells):
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    for lang, path in PAGES.items():
        path.write_text(page(lang), encoding="utf-8")
