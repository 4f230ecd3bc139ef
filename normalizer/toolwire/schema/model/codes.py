"""The stable code of every change that `normalize` and `codec_for` can make."""

from collections.abc import Mapping
from types import MappingProxyType

CHANGE_CODES: Mapping[str, str] = MappingProxyType(
    {
        "malformed": "A malformed part got its plain meaning or, failing that, accepts anything.",
        "nullable": "OpenAPI's `nullable: true` became the type `null`.",
        "members-of-items": "An array's `enum` or `const` lists values that are no arrays, so it moved to `items`.",
        "members-win": "No member of an `enum` or `const` fits the declared type, so the type went.",
        "draft": "A keyword was rewritten or removed so that it means the same in 2020-12.",
        "ref-rewritten": "A reference now points into the root's definitions.",
        "ref-unresolved": "A reference that leads nowhere, or in a circle, accepts anything.",
        "ref-inlined": "A reference was replaced by its target, intersected with its siblings.",
        "definition-dropped": "A definition that nothing refers to went.",
        "root-type": "The root got `type: object`, or the `properties` that the target wants.",
        "root-opened": "A root that accepts no object, or that forbids the fields of its own branches, became open.",
        "root-flattened": "A union at the root became one object; its variants are in the guidance.",
        "allof-merged": "The members of an `allOf` were intersected.",
        "hoisted": "A parent's keywords moved into its union's branches.",
        "branch-dropped": "A branch that accepts nothing went.",
        "wrapped": "A part moved one level down, into an `anyOf` or `allOf`, where the target takes it.",
        "type-completed": "A typeless node now lists the types that it accepts.",
        "type-assumed": "A typeless node got the usual guess (only with `assume_types`).",
        "type-split": "A type list or an `enum` became one typed branch per kind of value.",
        "boolean-schema": "A boolean schema became an object.",
        "required-declared": "A required name was added to `properties`, or `required` got `properties` beside it.",
        "property-left-out": "A property whose name the target refuses is described in words instead.",
        "items-added": "An array got `items` that accept anything.",
        "object-opened": "An object got `additionalProperties: true`, for a target that would close it.",
        "keyword-translated": "A keyword became the nearest one that the target takes.",
        "keyword-dropped": "A keyword that the target refuses went.",
        "holder-relaxed": "A `oneOf`, `not`, `if`, `maxContains` or `unevaluated*` gave way to a change inside it.",
        "cycle-opened": "A recursive definition got a way to end that the target recognises.",
        "prose-trimmed": "Annotations were removed or shortened to fit a size limit, or not repeated in a copy.",
        "pruned": "A part was cut back to its type to fit a limit.",
        "encoded": "The schema was written anew for a strict mode.",
        "object-closed": "An object that tolerated other keys no longer carries them.",
        "null-for-absent": "An optional key is required on the wire, and null where it is absent.",
        "boxed": 'An explicit null for an optional key is written `{"value": null}`.',
        "pairs": "A map travels as an array of keys and values.",
        "other-fields": "The keys that an object does not list travel in one field of their own.",
        "tuple": "A tuple travels as an object with a field for each place.",
        "json-text": "A value travels as JSON text in a string.",
        "labelled": "The members of an `enum` travel as strings that the mode takes.",
        "key-renamed": "A property travels under a key that the mode takes.",
    }
)
