"""The rules about references: their form, what stands beside them, and their cycles."""

from collections.abc import Callable
from typing import Any

from toolwire.schema.check.expansion import check_expansion
from toolwire.schema.check.sites import Site
from toolwire.schema.check.survey import Survey
from toolwire.schema.model import recursion
from toolwire.schema.model.drafts import DRAFT_4
from toolwire.schema.model.graph import components
from toolwire.schema.model.keywords import CONTAINERS, IN_PLACE, REF_PLACES, is_identifier
from toolwire.schema.model.resolver import Resolver

Link = tuple[Site, Any]


def check_references(survey: Survey) -> None:
    target = survey.target
    definitions = {ref: definition.node for ref, definition in survey.definitions.items()}
    links = _plain_links(survey, definitions) if target.follows_refs else _resolved_links(survey)
    looping = _on_cycles(links, lambda _, keyword, __: keyword in IN_PLACE)
    for site in looping:
        survey.report("malformed", "the reference loops without reaching a property or an item", site, "$ref")
    if target.needs_optional_cycles and not looping:
        for site in _on_cycles(links, recursion.is_mandatory):
            message = "the cycle crosses no optional property or possibly empty array"
            survey.report("required-cycle", message, site)
    if target.refuses_recursion and not target.needs_codec:
        for site in _on_cycles(links, lambda _, keyword, __: keyword not in CONTAINERS):
            survey.report("recursion", "the reference leads back to itself", site, "$ref")
    if target.refuses_shared_keywords or target.needs_bare_unions:
        expansions = recursion.Expansions(definitions)
        for site, _ in links:
            if len(site.node) > 1 and (shared := expansions.shared_keywords(site.node, target)):
                survey.report("shared-keyword", f"both this `$ref` and its target have `{min(shared)}`", site)
    if target.needs_terminating_refs and (endless := recursion.endless_references(definitions)):
        for site, _ in links:
            if site.node["$ref"] in endless:
                message = "the provider finds no way for this reference's target to end"
                survey.report("endless-ref", message, site)
    if target.max_depth or target.max_paths:
        check_expansion(survey, [site for site, _ in links])


def _plain_links(survey: Survey, definitions: dict[str, Any]) -> list[Link]:
    links = []
    for site in survey.refs:
        ref, place = site.node["$ref"], site.place
        if ref not in definitions or site.scope.rebased:
            survey.report(
                "ref-form", f"{ref!r} is not `#` or `#/$defs/NAME` of a root definition", site, "$ref"
            )
            continue
        if ref == "#" and survey.target.needs_tagged_definitions:
            survey.report("ref-form", "`#` would mean the root of any tool", site, "$ref")
        if place not in REF_PLACES and survey.target.needs_plain_refs:
            survey.report("ref-form", f"`$ref` may not stand directly under `{place}`", site, "$ref")
        if "anyOf" in site.node and survey.target.needs_plain_refs:
            survey.report("ref-form", "`$ref` may not stand beside `anyOf`", site, "$ref")
        links.append((site, definitions[ref]))
    return links


def _resolved_links(survey: Survey) -> list[Link]:
    links, resolver = [], Resolver(survey.root)
    for site in survey.refs:
        ref, scope = site.node["$ref"], site.scope
        found = resolver.resolve(ref, scope.base)
        if found is None or not found.regular or not is_identifier(ref.replace("#", "/", 1)):
            survey.report("ref-form", f"{ref!r} leads to no schema in this document", site, "$ref")
        elif DRAFT_4 in (scope.draft, found.draft) and (scope.rebased or ref[:2] not in ("#", "#/")):
            survey.report("draft", "the reference rests on `id`, which 2020-12 ignores", site, "$ref")
        else:
            links.append((site, found.value))
    return links


def _on_cycles(links: list[Link], crosses: Callable[[Any, str, Any], bool]) -> list[Site]:
    """The references that lead back to themselves through steps of which `crosses` holds."""
    targets = {id(target) for _, target in links}
    edges: dict[int, list[int]] = {}
    candidates = []
    for site, target in links:
        outer = site
        while True:
            if id(outer.node) in targets:
                edges.setdefault(id(outer.node), []).append(id(target))
                candidates.append((site, id(outer.node), id(target)))
            if outer.parent is None or not crosses(outer.parent.node, outer.place, outer.key):
                break
            outer = outer.parent
    component = components(edges)
    return list(
        {id(site): site for site, start, end in candidates if component[start] == component[end]}.values()
    )
