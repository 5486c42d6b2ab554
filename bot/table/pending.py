"""Storage as it will be once a batch is saved, for the batch's later lines to read."""

from typing import Any, cast

from bot.model.store import Archive, Put, PutImage, Shelf, Write


class _Pending:
    def __init__(self, archive: Archive, writes: tuple[Write, ...]) -> None:
        self._archive = archive
        self._items = {(w.shelf, w.owner, w.name): w.data for w in writes if isinstance(w, Put)}
        self._images = {w.digest: w.data for w in writes if isinstance(w, PutImage)}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._archive, name)

    async def get(self, shelf: Shelf, owner: str, name: str) -> bytes | None:
        if (shelf, owner, name) in self._items:
            return self._items[shelf, owner, name]
        return await self._archive.get(shelf, owner, name)

    async def names(self, shelf: Shelf, owner: str) -> list[str]:
        new = {key[2]: data for key, data in self._items.items() if key[:2] == (shelf, owner)}
        stored = [name for name in await self._archive.names(shelf, owner) if name not in new]
        return stored + [name for name, data in new.items() if data is not None]

    async def images(self, server: str, digests: set[str]) -> dict[str, bytes]:
        new = {digest: data for digest, data in self._images.items() if digest in digests}
        return await self._archive.images(server, digests) | new


def with_writes(archive: Archive, writes: tuple[Write, ...]) -> Archive:
    return cast(Archive, _Pending(archive, writes)) if writes else archive
