"""Loading a file, a pasted map, a saved encounter, a demo or an arena."""

from dataclasses import replace as changed

from msgspec.structs import replace

from bot.access.authority import check_gm
from bot.access.secrecy import is_secret
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.commands.setup.opening import KEEP, open_battle
from bot.formats import catalog, shipped
from bot.formats.imported import Imported
from bot.language.accounting import unused
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.referee import bestiary, party, replacing, shelves
from bot.referee.arrivals import bring_in, npc_team
from bot.referee.change import Stage
from bot.referee.encounters import saved_encounter
from bot.referee.sheets import rules_here
from bot.referee.sides import players_team
from bot.referee.uploads import image_writes, is_pasted, note_lines, read_upload
from engine import corrections
from engine.battle import Battle, Fog
from engine.board.map import Board
from engine.gathering import gather
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import Ruleset
from engine.systems.registry import system_of
from engine.views import public_view

_SHIPPED = completion.offering(lambda call: (*catalog.scenario_names(), *catalog.arena_names()))


@command(
    "load",
    "anyone",
    Param("source", required=False, complete=shelves.offering_shelf("encounter", _SHIPPED)),
    Param("file", required=False, kind="file"),
    KEEP,
)
async def load(call: Call) -> Outcome:
    if call.open_session:
        check_gm(call)
    first, newline, pasted = call.args.partition("\n")
    keeps, rest = party.without_keep(first)
    if not keeps or is_pasted(first) or await shelves.stored_name(call, "encounter", call.args):
        return await _load(call)
    last = await party.last_battle(call)
    loaded = await _load(changed(call, args=(rest + newline + pasted).strip()))
    if loaded.session is None or loaded.change is None:
        raise unused(first)
    stage = Stage(call, loaded.session, loaded.change)
    stage.writes += loaded.writes
    party.keep_settings(stage, last)
    party.carry_on(stage, last)
    return stage.close()


async def _load(call: Call) -> Outcome:
    if not call.message.files and not call.args:
        raise Refusal("not_understood", "load_what", prefix=call.prefix)
    if not call.message.files and not is_pasted(call.args):
        return (await _open_named(call, call.args)).close()
    imported = await read_upload(call, call.args)
    if imported.kind == "bestiary":
        return await bestiary.keep(call, imported, note_lines(call, imported))
    if imported.ruleset is not None:
        return await _keep_ruleset(call, imported.ruleset, note_lines(call, imported))
    stage = await _stage_for(call, imported)
    stage.writes += image_writes(imported.images)
    # The notes name every unit in the file, and their stats.
    secret = _has_secrets(stage)
    for line in note_lines(call, imported):
        stage.tell(line, secret=secret)
    return stage.close()


def _has_secrets(stage: Stage) -> bool:
    battle = stage.play.battle
    arrived = [unit for unit in battle.units if unit not in stage.before.battle.units]
    if battle.options.fog != "off" or battle.board.has_secrets:
        return True
    return battle.options.enemy_hp == "bands" or is_secret(battle, *(arrived or battle.units))


async def _open_named(call: Call, name: str) -> Stage:
    saved = await saved_encounter(call, name)
    if saved is None:
        return open_battle(call, await _shipped_battle(call, name))
    encounter, battle = saved
    stage = open_battle(call, battle)
    if encounter.settings and call.open_session is None:
        settings = replace(encounter.settings, lang=stage.session.settings.lang)
        stage.session = stage.session.changed(settings=settings)
    stage.session = stage.session.changed(dealt=encounter.dealt)
    if battle.suspended:
        stage.tell(Note("encounter.midway", round=battle.suspended.round, prefix=call.prefix))
    return stage


async def _shipped_battle(call: Call, name: str) -> Battle:
    try:
        return catalog.shipped_scenario(name, call.words.lang)
    except Refusal:
        try:
            return catalog.arena(name, call.words.lang, rules_here(call))
        except Refusal:
            names = list(await shelves.names_on(call, "encounter"))
            for folder in ("scenarios", "arenas"):
                names += shipped.offered(folder, call.words.lang)
            raise Refusal("bad_file", "nothing_to_load", name=name[:32], names=names[:30]) from None


async def _stage_for(call: Call, imported: Imported) -> Stage:
    """A scenario or a room is a new battle. A map or a roster goes into the one that is open."""
    battle, words = imported.battle, call.words
    if battle is not None and (imported.kind != "map" or call.open_session is None):
        return open_battle(call, battle)
    if battle is not None:
        stage = Stage.of(call)
        stage.tell(Note("load.map", width=battle.board.width, height=battle.board.height))
        _change_map(stage.play, battle.board)
        return stage
    if call.open_session is None:
        stage = open_battle(call, catalog.arena(shipped.DEFAULT_ARENA, words.lang))
    else:
        stage = Stage.of(call)
    here = stage.play.battle
    # Another tool's sheets name no side, and a table begins with its players' characters.
    party = bool(imported.leftovers) and not public_view(here).units
    teams = (players_team(here) if party else npc_team(here, sheet) for sheet in imported.sheets)
    bring_in(stage, [{"team": t} | sheet for t, sheet in zip(teams, imported.sheets, strict=True)])
    if party:
        stage.tell(Note("sheet.import_side", unit=imported.sheets[0]["name"], prefix=call.prefix))
    return stage


def _change_map(play: Play, board: Board) -> None:
    """A place on a map of another size means nothing in a building, so units are brought inside."""
    old = play.battle.board
    play.change(fog=Fog())
    corrections.change_board(play, board)
    another = (old.width, old.height) != (board.width, board.height)
    if another and board.edges and not play.battle.started:
        gather(play)
        play.change(fog=Fog())


async def _keep_ruleset(call: Call, rules: Ruleset, notes: list[str]) -> Outcome:
    """It is kept for the server, and takes over an open battle that plays by its base."""
    writes = await shelves.put(call, "ruleset", {rules.name: (rules, set())})
    if stored := await shelves.stored_name(call, "ruleset", rules.name):
        if (await shelves.server_rulesets(call))[stored] == rules:
            writes = ()  # Nothing is replaced, so it stays its uploader's.
        else:
            await shelves.check_ruleset_keeper(call, stored)
            if not call.confirmed:
                return replacing.ask(call, Note("replace.ruleset", name=stored))
    lines: list[Part] = [Note("load.ruleset", name=rules.name, prefix=call.prefix), *notes]
    if call.open_session is None or system_of(call.battle.rules).name != system_of(rules).name:
        return said(*lines).but(writes=writes)
    stage = Stage.of(call)
    stage.writes += writes
    for line in (*lines, Note("load.ruleset_applied")):
        stage.tell(line)
    corrections.change_rules(stage.play, rules)
    return stage.close()
