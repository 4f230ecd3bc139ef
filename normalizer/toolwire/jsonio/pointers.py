"""JSON Pointers of bounded length. One long name would otherwise be copied for every node under it."""

from collections.abc import Iterable, Iterator

_LONGEST = 1024
# No real pointer holds this, since `~` is always followed by 0 or 1.
_CUT = "/~~"


def extend(pointer: str, key: str | int) -> str:
    """The pointer to something inside. Past the bound it ends in a digest, so it still names one place."""
    longer = pointer + step_to(key)
    return longer if len(longer) <= _LONGEST and _CUT not in pointer else _cut(pointer, longer)


def to_subschema(pointer: str, keyword: str, key: str | int | None = None) -> str:
    """The same as extending by each in turn, but quicker, since a keyword needs no escapes."""
    longer = f"{pointer}/{keyword}" if key is None else f"{pointer}/{keyword}{step_to(key)}"
    if len(longer) <= _LONGEST and _CUT not in pointer:
        return longer
    return extend(pointer, keyword) if key is None else extend(extend(pointer, keyword), key)


def shown(pointer: str) -> str:
    """A valid pointer: to the place itself or, if that is too long, to the nearest one around it."""
    return pointer.partition(_CUT)[0]


def is_cut(pointer: str) -> bool:
    return _CUT in pointer


def along(keys: Iterable[str | int]) -> str:
    """The same as extending by each key and showing that, without reading the keys that do not fit."""
    pointer = ""
    for key in keys:
        if len(str(key)) > _LONGEST or len(longer := pointer + step_to(key)) > _LONGEST:
            break
        pointer = longer
    return pointer


def and_ancestors(pointer: str) -> Iterator[str]:
    """The pointer, and then those to each place around it, up to the root."""
    yield pointer
    while pointer:
        pointer = pointer.rpartition("/")[0]
        yield pointer


def step_to(key: str | int) -> str:
    return "/" + str(key).replace("~", "~0").replace("/", "~1")


def _cut(pointer: str, longer: str) -> str:
    from hashlib import blake2b  # Slow to import, and almost never needed.

    return shown(pointer) + _CUT + blake2b(longer.encode(errors="surrogatepass"), digest_size=12).hexdigest()
