import json
import random
import subprocess
import time

from tests.support.duel import duel_file
from tests.support.program import COMMAND, json_line, play_json

KILLS = 4
BATCH = 25


def hit(number):
    return {"text": "!damage Alice 1", "id": number}


def hits_taken(reply):
    return 1000 - reply["state"]["units"]["Alice"]["hp"]


def hits_answered_before_a_kill(database, first, chance):
    command = [*COMMAND, "play", "--json", "--db", database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"".join(json_line(hit(first + n)) for n in range(BATCH)))
        process.stdin.flush()
        lines = [process.stdout.readline() for _ in range(chance.randint(1, 8))]
        time.sleep(chance.uniform(0, 0.005))
        process.kill()
        lines += process.stdout.readlines()
    return [hits_taken(json.loads(line)) for line in lines if line.endswith(b"\n")]


def test_a_killed_process_loses_no_answered_command_and_repeats_none(tmp_path):
    database, chance, answered = tmp_path / "a.db", random.Random(1), 0
    play_json([{"text": "!load", "files": [duel_file(tmp_path)]}, "!start"], "--db", database)
    for _ in range(KILLS):
        # Like a client, it sends again whatever it had no answer to.
        counts = hits_answered_before_a_kill(database, answered + 1, chance)
        assert counts == list(range(answered + 1, answered + len(counts) + 1))
        answered += len(counts)
        assert hits_taken(play_json(["!order"], "--db", database)[0]) in (answered, answered + 1)
    everything = [hit(number) for number in range(1, answered + 2)]
    assert hits_taken(play_json([*everything, "!order"], "--db", database)[-1]) == answered + 1
