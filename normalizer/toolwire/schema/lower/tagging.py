"""Names the definitions after their schema, for an engine that holds those of all tools in one table.

    {"$defs": {"geo.Point": P}}  ->  {"$defs": {"geo_Point_tw3f2a9c": P}}

So two tools' names differ even when each is rewritten on its own. Only names change, so this is exact.
"""

import re
from zlib import crc32

from toolwire.schema.model.document import Document, Log, Node, referring_nodes
from toolwire.schema.model.keywords import TAGGED_NAME
from toolwire.schema.model.values import compact


def tag_definitions(document: Document, log: Log) -> None:
    """Runs on lowered nodes, which stand in one place each and so can be changed where they stand."""
    names = {ref: ref.rpartition("/")[2] for ref in document.definitions}
    if all(map(TAGGED_NAME.fullmatch, names.values())):
        return
    tag = f"tw{crc32(compact(document.export()).encode(errors='surrogatepass')) >> 8:06x}"
    tagged: dict[str, str] = {}
    stems = set[str]()
    for number, (ref, name) in enumerate(names.items()):
        stem = "_".join(re.findall("[A-Za-z0-9]+", name)) or "shared"
        while stem in stems:
            stem += f"_{number}"
        stems.add(stem)
        tagged[ref] = f"#/{document.container}/{stem}_{tag}"
    for node in [node for schema in document.everything().values() for node in referring_nodes(schema)]:
        node["$ref"] = tagged[node["$ref"]]
    document.definitions = {tagged[ref]: schema for ref, schema in document.definitions.items()}
    document.authored = set(document.definitions)
    log.exact("ref-rewritten", Node(""), f"the names of the definitions now end in _{tag}")
