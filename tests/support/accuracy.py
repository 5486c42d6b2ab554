"""Prints how the batches of messages are read: `python -m tests.support.accuracy`."""

from collections import Counter, defaultdict

from tests.support.speech import BATCHES, batch, shortfall


def main():
    counts = defaultdict(Counter)
    for file in sorted(BATCHES.glob("*.toml")):
        battle, lines = batch(file)
        group = file.stem if "unseen" in file.stem else "tuned on"
        for say, means in lines:
            kind = {"-": "talk", "?": "ambiguous"}.get(means, "orders")
            counts[group, kind][shortfall(say, means, battle) or "as meant"] += 1
    for (group, kind), count in counts.items():
        print(f"{group}: {count.total()} {kind}: {dict(count)}")


if __name__ == "__main__":
    main()
