"""A step as it was logged, and where it stands in its run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from failchain_cli.chains.facts.fields import cached, field
from failchain_cli.core.step import Step

if TYPE_CHECKING:
    from failchain_cli.chains.chain import Chain
    from failchain_cli.chains.facts import Facts

PLACES = ("model", "parser", "tool", "result", "agent")
_PLACE_OF_STAGE = {
    "model_output": "model",
    **dict.fromkeys(("parse_result", "tool_dispatch"), "parser"),
    **dict.fromkeys(("tool_execute", "retrieval", "dependency_call", "memory"), "tool"),
    "result_parse": "result",
}


class PlaceFacts:
    # Set by the chain.
    parent: "Facts | None" = None
    children: "Sequence[Facts]" = ()
    decision: "Facts | None" = None  # the model call that opened this step's round
    position = order = round = depth = first_order = 0

    # Set by diagnosis.
    category: str | None = None
    recovery: str | None = None
    repaired: bool | None = None
    unresolved: bool | None = None

    def __init__(self, step: Step, chain: "Chain") -> None:
        self.step, self.chain, self.meta = step, chain, step.meta
        self.step_id, self.stage, self.name, self.status = step.step_id or "", step.stage, step.name, step.status
        self.input, self.output, self.raw_error = step.input, step.output, step.error
        self.start, self.duration_ms = step.ts, step.duration_ms
        status = step.meta.get("http_status")
        self.failed = step.status == "error" or (type(status) is int and status >= 400 and step.status != "skipped")

    def encloses(self, other: "Facts") -> bool:
        return bool(self.children) and self.first_order <= other.order < self.order

    @cached
    def end(self) -> int | None:
        return self.start and self.start + int((self.duration_ms or 0) * 1000)

    @field
    def place(self) -> str:
        """Where it ran, which decides the owner of many errors: model, parser, tool, result or agent."""
        if self.stage == "dependency_call" and self.parent and self.parent.stage == "model_output":
            return "model"
        return _PLACE_OF_STAGE.get(self.stage or "") or ("model" if "model" in self.meta else "agent")

    @field
    def parent_id(self) -> str | None:
        """The id of the step that it ran inside. A service call without one belongs to the tool beside it."""
        return self.parent.step_id if self.parent else None

    @field
    def parent_failed(self) -> bool | None:
        """Whether that step failed."""
        return self.parent.failed if self.parent else None

    @field
    def is_aside(self) -> bool:
        """Whether it is a service call that no tool or model made, such as telemetry, or whose caller succeeded."""
        if self.stage != "dependency_call" or self.parent is None:
            return False
        return self.parent.stage == "agent" or not self.parent.failed

    @field
    def last_call_failed(self) -> bool | None:
        """Whether the last service call inside this step failed."""
        calls = [node for node in self.children if node.stage == "dependency_call"]
        return calls[-1].failed if calls else None

    @field
    def is_answer(self) -> bool:
        """Whether this is what the user was given: the final output, or else a last model reply."""
        return self is self.chain.answer

    @field
    def ends_unanswered(self) -> bool:
        """Whether this step holds a whole, finished run, which stops on a tool's result with no answer."""
        chain = self.chain
        is_the_run = self is chain.steps[-1] and chain.finished and bool(chain.by_stage["model_output"])
        return is_the_run and chain.answer is None and not self.output and not self.failed

    @field
    def derived(self) -> bool:
        """Whether the step is known only from a result that a later request quoted."""
        return self.step.form == "echo"

    @field
    def tool_turns(self) -> int | None:
        """For an agent step: the rounds inside it in which a tool ran or something failed."""
        inside = self.chain.steps[self.first_order : self.order] if self.children else ()
        return len({node.round for node in inside if node.stage == "tool_execute" or node.failed}) or None

    @field
    def share_of_timeout(self) -> float | None:
        """Its duration divided by its `timeout_ms`."""
        limit = self.meta.get("timeout_ms")
        return self.duration_ms / limit if self.duration_ms and isinstance(limit, int | float) and limit else None
