"""The three validators, offline. A verdict is True, False, or None when the validator abstains.

jsonschema-rs judges every instance, jsonschema confirms every finding, and both jsonschema and
fastjsonschema cross-check a sample. They load on first use, so that reports can be read without them.
"""

import warnings
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from toolwire_harness.jsontext import clone
from toolwire_harness.spec.drafts import DRAFTS, Draft
from toolwire_harness.spec.index import Index, follow

UNEXPLAINED = ("$ref", "The validator does not say why it rejects the argument.")
_DRAFT_NAMES = {4: "4", 6: "6", 7: "7", 2019: "201909", 2020: "202012"}
_BEYOND_DRAFT_7 = frozenset(
    {"prefixItems", "dependentRequired", "dependentSchemas", "unevaluatedProperties", "unevaluatedItems"}
    | {"minContains", "maxContains", "$anchor", "$dynamicRef", "$recursiveRef", "additionalItems"}
)


@cache
def _validator_class(package: str, number: int) -> Any:
    return getattr(import_module(package), f"Draft{_DRAFT_NAMES[number]}Validator")


def _compile(schema: Any, draft: Draft) -> Any:
    if isinstance(schema, str):  # jsonschema-rs would parse it as JSON text
        raise ValueError("a string is not a schema")
    return _validator_class("jsonschema_rs", draft.number)(schema, offline=True, validate_formats=False)


@cache
def _metaschema(draft: Draft) -> Any:
    return _compile({"$ref": draft.uri}, draft)


def cannot_read(error: ValueError) -> bool:
    """Whether jsonschema-rs stopped at half a surrogate pair, which JSON allows and is no flaw."""
    return "surrogates not allowed" in str(error)


def metaschema_complaint(schema: Any, draft: Draft) -> str | None:
    """Why the schema is not valid in that draft, if it is not."""
    try:
        _metaschema(draft).validate(schema)
    except ValueError as error:
        if cannot_read(error):
            validator = _validator_class("jsonschema", draft.number)
            return next(
                (found.message for found in validator(validator.META_SCHEMA).iter_errors(schema)), None
            )
        return str(error).partition("\n")[0]
    return None


class Judge:
    """The validators for one schema. Raises ValueError if it does not compile."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._validator = _compile(index.root, index.draft)

    def accepts(self, instance: Any) -> bool | None:
        try:
            return bool(self._validator.is_valid(instance))
        except ValueError:
            return None

    def part_accepts(self, node: Any, instance: Any) -> bool | None:
        """The verdict of one of the index's nodes on its own."""
        try:
            return bool(self._parts[id(node)].is_valid(instance))
        except (KeyError, ValueError):
            return None

    @cached_property
    def _parts(self) -> dict[int, Any]:
        from jsonschema_rs import validator_map_for

        root = self.index.root | {"$schema": self.index.draft.uri}
        validators = validator_map_for(
            root, validate_formats=False, retriever=_RefuseEveryScheme().__missing__
        )
        pointers = validators.keys()
        return {id(follow(self.index.root, pointer[1:])): validators[pointer] for pointer in pointers}

    def objection(self, instance: Any) -> tuple[str, str]:
        """For a rejected instance: the keyword that rejects it, and the validator's words."""
        return next(((str(it.kind.name), str(it.message)) for it in self.errors(instance)), UNEXPLAINED)

    def errors(self, instance: Any) -> list[Any]:
        """Each `ValidationError` of jsonschema-rs."""
        return list(self._validator.iter_errors(instance))

    def confirms(self, instance: Any) -> bool | None:
        """The verdict of jsonschema."""
        import referencing

        validator = _validator_class("jsonschema", self.index.draft.number)
        try:
            with warnings.catch_warnings(action="ignore"):
                return bool(validator(self.index.root, registry=referencing.Registry()).is_valid(instance))
        except Exception:  # noqa: BLE001 - whatever stops a validator is an abstention
            return None

    def cross_checks(self, instance: Any) -> dict[str, bool | None]:
        """The verdicts of jsonschema and, where it is competent, of fastjsonschema."""
        import fastjsonschema

        verdicts = {"jsonschema": self.confirms(instance)}
        if self._fast is not None:
            try:
                self._fast(instance)
                verdicts["fastjsonschema"] = True
            except fastjsonschema.JsonSchemaValueException:
                verdicts["fastjsonschema"] = False
            except Exception:  # noqa: BLE001 - as above
                verdicts["fastjsonschema"] = None
        return verdicts

    @cached_property
    def _fast(self) -> Any:
        import fastjsonschema

        index = self.index
        # It confuses definitions, and skips what stands beside a reference.
        if index.links or index.dangling or not isinstance(index.root, dict):
            return None
        if index.draft.number > 7 and any(not _BEYOND_DRAFT_7.isdisjoint(n) for n in index.nodes):
            return None
        schema = clone(index.root) | {"$schema": DRAFTS[min(index.draft.number, 7)].uri}
        try:
            with warnings.catch_warnings(action="ignore"):
                return fastjsonschema.compile(
                    schema, handlers=_RefuseEveryScheme(), use_default=False, use_formats=False
                )
        except Exception:  # noqa: BLE001 - as above
            return None


class _RefuseEveryScheme(dict[str, Any]):
    def __contains__(self, scheme: object) -> bool:
        return True

    def __missing__(self, scheme: str) -> Any:
        raise LookupError(f"the harness opens no {scheme} reference")
