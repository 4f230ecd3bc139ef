"""Writes the forms as a wire schema, in the spelling that the mode takes."""

from typing import Any

from toolwire.schema.lower.context import Context
from toolwire.schema.model import strict_refusals
from toolwire.schema.model.document import ROOT
from toolwire.schema.model.values import compact, type_of
from toolwire.schema.prose import wording
from toolwire.strict.brevity import Said, say_once
from toolwire.strict.forms import Choice, Form, List, Scalar, Slot, Struct, Text
from toolwire.strict.names import unused, word
from toolwire.strict.prose import NO_PROSE, Prose
from toolwire.strict.unions import Union
from toolwire.targets import Target

Wire = dict[str, Any]

# Where a mode has no references, a shared part is copied. Copies are paid for, roughly by the byte.
_MOST_COPYING = 120_000
_BYTES_PER_SCHEMA = 40
_SHORT_ENUM = 4
# Every built-in target takes this many characters, and the thousand enum members that fit in them.
_SMALL = 15_000
_BYTES_PER_MEMBER = 15
# An encoding of this size that has grown this many times says each thing only once.
_WORDY, _GROWTH = 6_000, 2


class TooManyCopiesError(Exception):
    """The shared parts, written out at each use, would be too large."""


def render(root: Slot, context: Context, target: Target) -> tuple[Wire, bool]:
    """The wire schema, and whether it is so small that no built-in target's limit can matter."""
    renderer = _Renderer(root.form, target)
    wire = renderer.document(root)
    if renderer.size > _WORDY and len(compact(wire)) > _GROWTH * len(compact(context.document.export())):
        say_once(wire, renderer.said, context.definitions)
    return wire, "$defs" not in wire and renderer.size < _SMALL


class _Renderer:
    def __init__(self, root: Form, target: Target) -> None:
        self.size = 0  # Roughly the bytes written.
        self.said: dict[str, Said] = {}
        self._target = target
        self._uses = {root: 1}
        forms = [root]
        for form in forms:
            for inner, _, _ in form.slots():
                if inner in self._uses:
                    self._uses[inner] += 1
                else:
                    self._uses[inner] = 1
                    forms.append(inner)
        self._refs = {root: ROOT}
        self._names: set[str] = set()
        self._pending: list[Form] = []
        self._written: set[Form] = set()
        self._copied, self._is_copying = 0, False

    def document(self, root: Slot) -> Wire:
        wire = self._inline(root.form, root.prose)
        definitions = {
            self._refs[form].rpartition("/")[2]: self._inline(form, NO_PROSE) for form in self._pending
        }
        return wire | {"$defs": definitions} if definitions else wire

    def _is_definition(self, form: Form) -> bool:
        if self._target.refuses("$ref") or self._target.inlines_refs:
            return False
        if isinstance(form, Union):
            if self._target.needs_typed_branches and any(
                self._is_definition(slot.form) for slot in form.branches
            ):
                return True  # A branch cannot be a reference there, so the union as a whole is one.
            return self._uses[form] > 1 and (form.height > 0 or len(form.branches) > 2)
        is_long = (
            len(form.labels) > _SHORT_ENUM if isinstance(form, Choice) else isinstance(form, Struct | List)
        )
        return form.recursive or (is_long and self._uses[form] > 1)

    def _slot(self, slot: Slot, is_branch: bool = False) -> Wire:
        form, target = slot.form, self._target
        if type(form) is Scalar:
            wire = self._inline(form, slot.prose)
            if slot.or_absent:
                wire["type"] = [form.wire_type, "null"]
            return wire
        if slot.or_absent:
            branches = [self._slot(Slot(form), is_branch=True), {"type": "null"}]
            return self._annotate({}, slot.prose, form) | {"anyOf": branches}
        if not self._is_definition(form) or (is_branch and target.needs_typed_branches):
            return self._inline(form, slot.prose)
        if form not in self._refs:
            name = form.name or next((inner.form.name for inner in form.slots() if inner.form.name), "")
            self._refs[form] = f"#/$defs/{unused(word(name) or 'shared', self._names)}"
            self._pending.append(form)
        reference, said = {"$ref": self._refs[form]}, self._annotate({}, slot.prose, form)
        if not said or target.keywords_with_ref.issuperset(said):
            return reference | said
        return {"anyOf": [reference]} | said

    def _inline(self, form: Form, prose: Prose) -> Wire:
        if isinstance(form, Union):
            return self._union(form, prose)
        wire: Wire = {"type": form.wire_type}
        self._annotate(wire, prose if form.prose is NO_PROSE else prose.over(form.prose), form)
        wire.update(form.constraints)
        size = _BYTES_PER_SCHEMA + len(wire.get("description", "")) + len(wire.get("pattern", ""))
        if isinstance(form, Choice):
            wire["enum"] = list(form.labels)
            size += len(repr(form.labels)) + _BYTES_PER_MEMBER * len(form.labels)
        elif isinstance(form, Struct):
            size += sum(map(len, form.fields))
        self.size += size
        if self._is_copying or (isinstance(form, Choice | Text) and form in self._written):
            self._copied += size
            if self._copied > _MOST_COPYING:
                raise TooManyCopiesError
        if form.height:
            was_copying, self._is_copying = self._is_copying, self._is_copying or form in self._written
            self._add_slots(wire, form)
            self._is_copying = was_copying
        if type(form) is not Scalar:
            self._written.add(form)
        return wire

    def _add_slots(self, wire: Wire, form: Form) -> None:
        if isinstance(form, List):
            wire["items"] = self._slot(form.item)
        elif isinstance(form, Struct):
            wire["properties"] = {key: self._slot(slot) for key, slot in form.fields.items()}
            if form.required or self._target.needs_all_required:
                wire["required"] = [key for key in form.fields if key in form.required]
            if self._target.needs_closed_objects:
                wire["additionalProperties"] = False

    def _union(self, union: Union, prose: Prose) -> Wire:
        target, branches = self._target, union.branches
        takes_null = branches[-1].form.wire_type == "null"
        first = branches[0]
        if target.spells_null_as_nullable:
            # Nothing may stand beside `anyOf`, so the first branch speaks for the union.
            wires = [
                self._inline(first.form, prose.over(first.prose)) | ({"nullable": True} if takes_null else {})
            ]
            wires += [self._slot(slot) for slot in branches[1 : len(branches) - takes_null]]
            return wires[0] if len(wires) == 1 else {"anyOf": wires}
        if takes_null and len(branches) == 2 and not isinstance(first.form, Choice | Struct | List):
            wire = self._inline(first.form, prose.over(first.prose).over(branches[1].prose))
            return wire | {"type": [wire["type"], "null"]}
        return self._annotate({}, prose, union) | {
            "anyOf": [self._slot(slot, is_branch=True) for slot in branches]
        }

    def _annotate(self, wire: Wire, prose: Prose, form: Form) -> Wire:
        keywords, notes = prose
        unsaid = []
        for keyword, value in keywords.items():
            if keyword == "description" or (
                not self._target.refuses(keyword)
                and (keyword == "title" or (keyword == "default" and self._shows_as_it_is(value, form)))
            ):
                wire[keyword] = value
            elif keyword != "default" or value is not None:
                unsaid.append(keyword)
        if unsaid:
            notes = (*notes, wording.note(keywords, unsaid, {}))
        if "description" in wire or any(notes):
            said = Said(wire.get("description", ""), notes, form)
            wire["description"] = text = " ".join(filter(None, (said.authors, *notes)))
            self.said[text] = said
        return wire

    def _shows_as_it_is(self, default: Any, form: Form) -> bool:
        """Whether a default is also the wire form of itself."""
        kind = type_of(default)
        forms = [slot.form for slot in form.branches] if isinstance(form, Union) else [form]
        return kind != "null" and any(
            isinstance(one, Scalar | Choice)
            and one.plain
            and kind in one.types
            and not strict_refusals.of_constraint("default", default, one.wire_type, self._target)
            for one in forms
        )
