"""The names in stored data. `python -m tests.support.stored_names` pins those that are new.

It only ever adds to the list: what a release has stored stays on someone's disk.
"""

import json
from pathlib import Path

import msgspec
from msgspec import inspect as shapes

from bot.model.messages import Reply
from bot.model.session import Server, Session
from bot.model.store import Asked, Encounter, Entry
from engine.board.map import Layout

PINNED = Path(__file__).parents[1] / "storage" / "fixtures" / "stored_names.jsonl"
ROOTS = (Session, Entry, Reply, Layout, Encounter, Server, Asked)
"""What is packed into a row. Everything else that is stored is found inside these."""

_RECORDS = (shapes.StructType, shapes.NamedTupleType)


def stored_types():
    found, waiting = {}, list(shapes.multi_type_info(ROOTS))
    while waiting:
        shape = waiting.pop()
        if not isinstance(shape, _RECORDS):
            waiting += _inner(shape)
        elif (name := _name(shape)) not in found:
            found[name] = shape
            waiting += [field.type for field in shape.fields]
        else:
            assert found[name].cls is shape.cls, f"two stored types are called {name}"
    return dict(sorted(found.items()))


def _name(shape):
    return shape.cls.__name__


def _inner(shape):
    single = (getattr(shape, part, None) for part in ("item_type", "key_type", "value_type"))
    return [*filter(None, single), *getattr(shape, "types", ()), *getattr(shape, "item_types", ())]


def names_of(shape):
    """A type's tag, and each key with its default and the words that it may hold."""
    tag = {shape.tag_field: shape.tag} if getattr(shape, "tag", None) else {}
    keys = {field.encode_name: _key(field) for field in shape.fields}
    return {"tag": tag, "keys": keys}


def _key(field):
    key = {}
    if not field.required:
        made = field.default_factory is not msgspec.NODEFAULT
        key["default"] = plain(field.default_factory() if made else field.default)
    if words := sorted(_words(field.type)):
        key["words"] = words
    return key


def _words(shape):
    if isinstance(shape, shapes.LiteralType):
        return set(map(str, shape.values))
    if isinstance(shape, shapes.EnumType):
        return {str(member.value) for member in shape.cls}
    return set().union(*map(_words, _inner(shape)))


def plain(value):
    return json.loads(msgspec.json.encode(value))


def sample_of(shape, *, whole=True):
    """Every key of the outermost record has a value that is not its default, where one exists."""
    match shape:
        case shapes.StructType():
            fields = [field for field in shape.fields if whole or field.required]
            return names_of(shape)["tag"] | {f.encode_name: _unusual(f) for f in fields}
        case shapes.NamedTupleType():
            return [sample_of(field.type, whole=False) for field in shape.fields]
        case shapes.UnionType():
            return sample_of(shape.types[0], whole=False)
        case shapes.VarTupleType() | shapes.ListType():
            return [sample_of(shape.item_type, whole=False)]
        case shapes.TupleType():
            return [sample_of(item, whole=False) for item in shape.item_types]
        case shapes.DictType():
            return {str(sample_of(shape.key_type)): sample_of(shape.value_type, whole=False)}
        case shapes.LiteralType() | shapes.EnumType():
            return min(_words(shape))
    return _SCALARS[type(shape)]


_SCALARS = {
    shapes.IntType: 2,
    shapes.FloatType: 2.5,
    shapes.BoolType: True,
    shapes.StrType: "あ",
    shapes.BytesType: "AAE=",
    shapes.AnyType: 2,
    shapes.CustomType: "board",
}


def _unusual(field):
    value, key = sample_of(field.type, whole=False), _key(field)
    if "default" not in key or value != key["default"]:
        return value
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value - 1
    return max(key.get("words", ())) if isinstance(value, str) else value


def pinned():
    lines = PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else []
    return {pin["type"]: pin for pin in map(json.loads, lines)}


def pin_new_names():
    pins = pinned()
    for name, shape in stored_types().items():
        now = names_of(shape)
        pin = pins.setdefault(name, {"type": name, **now, "sample": sample_of(shape)})
        for key, facts in now["keys"].items():
            old = pin["keys"].setdefault(key, facts)
            if "words" in facts:
                old["words"] = sorted({*old.get("words", ()), *facts["words"]})
    lines = (json.dumps(pins[name], ensure_ascii=False) + "\n" for name in sorted(pins))
    PINNED.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    pin_new_names()
