"""The `gunbai` program. Each command imports what it needs, so that all of them start quickly."""

import asyncio
import gc
import io
import locale
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from bot.host.logs import set_up_logs
from bot.storage.faults import Fault
from bot.words import LANGS, Lang, Words, words_for
from engine.refusal import Refusal

_PATH = click.Path(path_type=Path, readable=False)
_config_option = click.option(
    "--config", "config_file", type=_PATH, metavar="FILE", help="Default: config.toml."
)


def host_words() -> Words:
    """For the person at this computer, who may have no readable config to name a language."""
    system = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.getlocale()[0] or ""
    return words_for("ja" if system.lower().startswith("ja") else "en")


@contextmanager
def explaining(words: Words, subject: Path | None = None) -> Iterator[None]:
    """Ends the program with a plain message, where it can name the cause."""
    lead = f"{subject}: " if subject else ""
    try:
        yield
    except Refusal as refusal:
        sys.exit(lead + words.refusal(refusal))
    except Fault as fault:
        sys.exit(lead + words(f"fault.{fault.reason}", **fault.facts))


@contextmanager
def _loading() -> Iterator[None]:
    """What imports make lasts to the end, so the cycle collector need never go through it."""
    first = "bot.table.tables" not in sys.modules
    gc.disable()
    try:
        yield
    finally:
        if first:
            gc.freeze()
        gc.enable()


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gunbai", message="gunbai %(version)s")
def main() -> None:
    """Gunbai referees grid combat for tabletop RPG groups, on Discord or in this terminal."""
    # A console knows its own encoding. A pipe's is a guess, and often cannot hold Japanese.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    set_up_logs()
    # Nothing here multiplies matrices, and numpy's idle threads for that spin as they start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@main.command()
@_config_option
def run(config_file: Path | None) -> None:
    """Run the Discord bot. The token comes from DISCORD_TOKEN or the config file."""
    from bot.chat.discord.run import run as run_bot
    from bot.host.config import default_config_file, load_config

    words = host_words()
    with explaining(words, config_file or default_config_file()):
        config = load_config(config_file)
    set_up_logs(config.log_level, config.log_format, config.token)
    with explaining(words, config.database):
        sys.exit(run_bot(config, words))


@main.command()
@click.argument("scenario", required=False)
@click.option("--json", "as_json", is_flag=True, help="One JSON message a line, in and out.")
@click.option("--db", type=_PATH, metavar="FILE", help="Keep battles here. Default: keep nothing.")
@click.option("--boards", type=_PATH, metavar="DIR", help="Write pictures here.")
@click.option("--seed", type=int, help="Roll the same dice every time.")
@click.option("--lang", type=click.Choice(LANGS), default="ja", show_default=True)
def play(
    scenario: str | None,
    as_json: bool,
    db: Path | None,
    boards: Path | None,
    seed: int | None,
    lang: Lang,
) -> None:
    """Play in this terminal: a SCENARIO file, a shipped one by name, or the demo."""
    with _loading():
        from bot.chat.local import Folder
        from bot.table.tables import Tables

    if as_json and scenario:
        raise click.UsageError('With --json, send "!load" and name the scenario in "files".')
    words = words_for(lang)

    async def serve() -> int:
        # asyncio's own handler would wait for a blocked read of standard input to return.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        async with Tables.open(db, lang=lang, seed=seed, concerns=None) as tables:
            if as_json:
                from bot.chat.json_lines import JsonLines

                lines = JsonLines(tables, Folder(boards), words)
                await lines.serve(sys.stdin.buffer, sys.stdout.buffer)
                return 0
            from bot.chat.terminal import Terminal

            folder = Folder(boards or Path(tempfile.mkdtemp(prefix="gunbai-")))
            return await Terminal(tables, folder, words).play(scenario)

    with explaining(words, db):
        try:
            sys.exit(asyncio.run(serve()))
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)


@main.command()
@click.argument("scenario")
@click.option("--runs", type=click.IntRange(1, 100_000), default=200, show_default=True)
@click.option("--seconds", type=click.IntRange(1, 86_400), default=120, show_default=True)
@click.option("--seed", type=int, help="Roll the same dice every time.")
@click.option("--lang", type=click.Choice(LANGS), help="Default: this computer's language.")
def simulate(scenario: str, runs: int, seconds: int, seed: int | None, lang: Lang | None) -> None:
    """Play a SCENARIO file, or a shipped one by name, many times and give the odds."""
    from bot.present.odds import odds_report
    from bot.referee.simulation import simulate_scenario

    words = words_for(lang) if lang else host_words()

    async def progress(text: str) -> None:
        click.echo(text, err=True)

    with explaining(words):
        odds = asyncio.run(simulate_scenario(scenario, runs, seconds, seed, words, progress))
        click.echo(odds_report(odds.battle, odds.results, odds.asked, words))


@main.command()
@click.argument("file", type=_PATH)
@click.option("--lang", type=click.Choice(LANGS), help="Default: this computer's language.")
def check(file: Path, lang: Lang | None) -> None:
    """Validate a scenario, ruleset or config FILE. Exit 1 with the place of each error."""
    from bot.cli.checking import problems_in

    words = words_for(lang) if lang else host_words()
    problems = problems_in(file)
    for line in [words.refusal(problem) for problem in problems] or [words("hosting.valid")]:
        click.echo(f"{file}: {line}")
    sys.exit(1 if problems else 0)


@main.command()
@_config_option
def doctor(config_file: Path | None) -> None:
    """Check the config, database and font, and print the invitation URL. Needs no network."""
    from bot.cli.doctor import examine

    findings = list(examine(config_file, host_words()))
    for finding in findings:
        click.echo(f"[{'OK' if finding.well else 'NG'}] {finding.text}")
    sys.exit(0 if all(finding.well for finding in findings) else 1)


@main.command()
@click.argument("dest", type=click.Path(readable=False))
@_config_option
@click.option("--db", type=_PATH, metavar="FILE", help="Default: the config's database.")
def backup(dest: str, config_file: Path | None, db: Path | None) -> None:
    """Copy the database to a new file or into a folder, even while the bot runs."""
    from bot.host.config import default_config_file, load_config
    from bot.storage.upkeep import back_up

    words = host_words()
    with explaining(words, config_file or default_config_file()):
        source = db or load_config(config_file).database
    with explaining(words, source):
        copy = back_up(source, Path(dest), folder=dest.endswith(("/", os.sep)))
    click.echo(words("hosting.backed_up", source=str(source), path=str(copy)))


@main.command()
@_config_option
@click.option("--delete-absent", is_flag=True, help="After a move: drop servers left behind.")
def adopt(config_file: Path | None, delete_absent: bool) -> None:
    """Move the database to the Discord application whose token is used next."""
    from bot.host.config import default_config_file, load_config
    from bot.storage import application, retention
    from bot.storage.database import Database

    words = host_words()
    with explaining(words, config_file or default_config_file()):
        path = load_config(config_file).database

    async def write() -> None:
        if not path.is_file():
            raise Fault("missing")
        database = Database(path)
        await database.open()
        try:
            await database.write(retention.trust_servers if delete_absent else application.release)
        finally:
            await database.close()

    with explaining(words, path):
        asyncio.run(write())
    click.echo(words("hosting.trusted" if delete_absent else "hosting.released", path=str(path)))
