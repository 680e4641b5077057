"""Steps that record what behave hands them: one line of JSON for each, in ran.jsonl."""

import json
from collections.abc import Callable
from typing import Protocol

from behave import given, model, then, use_step_matcher, when


class Context(Protocol):
    scenario: model.Scenario
    text: model.Text | None
    table: model.Table | None


def recorder(step_type: str) -> Callable[[Context, str], None]:
    def record(context: Context, text: str) -> None:
        table = context.table and [context.table.headings, *(row.cells for row in context.table)]
        place = f"{context.scenario.filename}:{context.scenario.line}"
        with open("ran.jsonl", "a", encoding="utf-8") as ran:
            print(json.dumps([place, json.dumps([step_type, text, context.text, table])]), file=ran)

    return record


use_step_matcher("re")
for name, bind in {"given": given, "when": when, "then": then}.items():
    bind("(?P<text>.*)")(recorder(name))
