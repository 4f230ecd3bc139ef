"""The settings that an error names."""

import pytest

from toolwire import get_target
from toolwire.diagnosis.settings import tool_settings
from toolwire.rejections import Rejection
from toolwire.tools.listing import Listing

SCHEMA = {"type": "object"}
DECLARATION = {"name": "a", "parametersJsonSchema": SCHEMA, "parameters": SCHEMA, "behavior": "BLOCKING"}


@pytest.mark.parametrize(
    ("field", "settings"), [("behavior", {"refused_tool_fields": {"behavior"}}), ("parameters", {})]
)
def test_only_a_field_that_a_rewrite_can_leave_out_is_learnt(field, settings):
    rejection = Rejection(400, f'Unknown name "{field}" at tools[0].function_declarations[0]')
    tools = Listing([{"functionDeclarations": [DECLARATION]}]).tools
    assert tool_settings(rejection, get_target("gemini"), tools) == settings
