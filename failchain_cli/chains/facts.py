"""The fields that rules can ask of a step: those that were logged, and those that take code to work out."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from failchain_cli.chains import payloads
from failchain_cli.chains.calls import Call, CallFault, Offered, calls_in, fault_in, offered_in
from failchain_cli.chains.error_text import ErrorText, codes_in, read_error, statuses_in
from failchain_cli.core.jsontext import as_text, structure
from failchain_cli.core.step import Step

if TYPE_CHECKING:
    from failchain_cli.chains.chain import Chain

T = TypeVar("T")

# Every field with its meaning. Derived fields add themselves; known meta keys are fields too.
FIELDS = {
    "step_id": "The step's id.",
    "stage": "The stage.",
    "name": "The tool, model or service.",
    "status": "The status as logged.",
    "duration_ms": "How long the step took.",
    "input": "The input, as text.",
    "output": "The output, as text.",
    "failed": "Whether it has an error or an HTTP error status, after `sign` and `benign` rules have spoken.",
    "round": "How many model calls had finished. A call and all that it set off share a round.",
    "category": "The category of a failed step's error, by the one-step rules. Not for those rules themselves.",
    "recovery": "The recovery that goes with that category.",
    "repaired": "Whether the call that failed here later succeeded.",
    "unresolved": "Whether the run neither repaired this failure nor went on to succeed with another tool.",
}

PLACES = ("model", "parser", "tool", "result", "agent")
_PLACE_OF_STAGE = {
    "model_output": "model",
    **dict.fromkeys(("parse_result", "tool_dispatch"), "parser"),
    **dict.fromkeys(("tool_execute", "retrieval", "dependency_call", "memory"), "tool"),
    "result_parse": "result",
}
_NEARBY = 50  # steps searched for an earlier try or a twin, which keeps a long chain linear


class cached(Generic[T]):  # noqa: N801
    """functools.cached_property without its lock, which costs more than most of these fields."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, facts: "Facts", owner: type) -> T:
        value = facts.__dict__[self.compute.__name__] = self.compute(facts)
        return value


def field(compute: Callable[[Any], T]) -> cached[T]:
    FIELDS[compute.__name__] = " ".join((compute.__doc__ or "").split())
    return cached(compute)


class Facts:
    """One step in its chain. A field is None where the log does not tell."""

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

    def mark_failed(self, error: str | None) -> None:
        """Treat the step as failed with this error, or with None as not failed, whatever was logged."""
        self.failed, self.raw_error = error is not None, error
        for name in ("error_text", "error", "error_code", "http_status", "message", "traceback"):
            self.__dict__.pop(name, None)

    def encloses(self, other: "Facts") -> bool:
        return bool(self.children) and self.first_order <= other.order < self.order

    @cached
    def end(self) -> int | None:
        return self.start and self.start + int((self.duration_ms or 0) * 1000)

    @cached
    def error_text(self) -> ErrorText:
        return read_error(self.raw_error or "")

    @cached
    def calls(self) -> list[Call]:
        return calls_in(self.meta.get("tool_calls"))

    @cached
    def is_whole(self) -> bool:
        """Whether the input and output are all there, so that their syntax means something."""
        if "shortened" in self.meta:
            return not self.meta["shortened"]
        return "input_bytes" not in self.meta and "output_bytes" not in self.meta

    @field
    def place(self) -> str:
        """Where it ran, which decides the owner of many errors: model, parser, tool, result or agent."""
        if self.stage == "dependency_call" and self.parent and self.parent.stage == "model_output":
            return "model"
        return _PLACE_OF_STAGE.get(self.stage or "") or ("model" if "model" in self.meta else "agent")

    @field
    def error(self) -> str | None:
        """A failed step's error without stack frames or quoted history, with its error code and error body."""
        if not self.failed:
            return None
        status = self.meta.get("http_status")
        body = self.reply if type(status) is int and status >= 400 else None
        if not self.raw_error:
            body = body or self.output
        parts = (self.error_text.message, as_text(self.meta.get("error_code")), body and read_error(body).message)
        return "\n".join(filter(None, parts))

    @field
    def error_code(self) -> tuple[str, ...] | None:
        """A failed step's `error_code`, and each `code`, `type`, `status` or `reason` in a body inside its error."""
        if self.error is None:
            return None
        return (*filter(None, [as_text(self.meta.get("error_code"))]), *codes_in(self.error)) or None

    @field
    def http_status(self) -> tuple[int, ...] | None:
        """The logged `http_status`, and each error status that the error names."""
        logged = self.meta.get("http_status")
        named = statuses_in(self.error) if self.error else []
        return tuple(dict.fromkeys([logged, *named] if type(logged) is int else named)) or None

    @field
    def message(self) -> str | None:
        """A failed step's error, in one line."""
        if not self.failed:
            return None
        if self.raw_error:
            return self.error_text.headline
        status = f"HTTP {self.http_status[0]}" if self.http_status else ""
        return " ".join(f"{status} {(self.error or '')[:400]}".split()) or None

    @field
    def traceback(self) -> str | None:
        """The code that raised, from the innermost frame."""
        return self.error_text.source if self.failed else None

    @field
    def reply(self) -> str | None:
        """What the service answered: `response_body`, or the output of a dependency call."""
        return as_text(self.meta.get("response_body", self.output if self.stage == "dependency_call" else None))

    @field
    def reply_keys(self) -> tuple[str, ...] | None:
        """The keys in the reply, or else in the output, at any depth."""
        return payloads.keys_in(text) if (text := self.reply or self.output) else None

    @field
    def null_keys(self) -> tuple[str, ...] | None:
        """Those of them that are null."""
        return payloads.null_keys_in(text) if (text := self.reply or self.output) else None

    @field
    def has_reply(self) -> bool:
        """Whether a reply is logged on this step, or on a service call inside it."""
        return any(node.reply is not None for node in (self, *self.children))

    @field
    def result_flags(self) -> tuple[str, ...] | None:
        """The top level of an output that is a JSON object, as `key=value` texts. Empty values are left out."""
        return payloads.flags_in(self.output) if self.output else None

    @field
    def missing_key(self) -> str | None:
        """The key that a `KeyError` names."""
        _, found, key = self.error_text.headline.rpartition("KeyError")
        return key.strip(":()'\" ") or None if found and self.failed else None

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
        """Whether it is a service call that no tool or model call made, such as telemetry, or one that succeeded anyway."""
        if self.stage != "dependency_call" or self.parent is None:
            return False
        return self.parent.stage == "agent" or not self.parent.failed

    @field
    def last_call_failed(self) -> bool | None:
        """Whether the last service call inside this step failed."""
        calls = [node for node in self.children if node.stage == "dependency_call"]
        return calls[-1].failed if calls else None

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
    def has_tool_content(self) -> bool:
        """Whether any tool of the run has its input or output logged."""
        return any(node.same_input or node.output for node in self.chain.by_stage["tool_execute"])

    @field
    def written(self) -> str | None:
        """What a model wrote: its tool calls, or else its text."""
        return "; ".join(f"{call.name}({call.arguments or ''})" for call in self.calls) or self.output

    @field
    def share_of_timeout(self) -> float | None:
        """Its duration divided by its `timeout_ms`."""
        limit = self.meta.get("timeout_ms")
        return self.duration_ms / limit if self.duration_ms and isinstance(limit, int | float) and limit else None

    @field
    def output_bytes(self) -> int | None:
        """The size of the output, before any shortening."""
        size = self.meta.get("output_bytes")
        return size if type(size) is int else None if self.output is None else len(self.output.encode())

    @field
    def share_of_results(self) -> float | None:
        """Its share, from 0 to 1, of all the bytes that the run's tools returned."""
        return self.output_bytes / self.chain.result_bytes if self.output_bytes and self.chain.result_bytes else None

    @field
    def same_input(self) -> str | None:
        """Equal for equal inputs, even masked or shortened ones. Not logged when that cannot be told."""
        whole = not self.meta.get("shortened", "input_bytes" in self.meta)
        return as_text(self.meta.get("input_digest")) or (self.input if whole else None)

    @field
    def json_state(self) -> str | None:
        """Of the text that a parser was given or a model wrote: valid, wrapped (in a fence or prose), cut or broken."""
        if self.stage == "model_output":
            texts = [call.arguments for call in self.calls if call.arguments] or [self.output or ""]
        elif self.input is None and self.stage == "parse_result" and self.decision:
            return self.decision.json_state
        else:
            texts = [self.input or ""]
        states = [payloads.json_state(text) for text in texts if text and self.is_whole]
        return next((state for state in states if state != "valid"), states[0] if states else None)

    @field
    def hit_output_limit(self) -> bool | None:
        """Whether a model stopped at its output limit: by its finish reason, or else by its token count."""
        if reason := self.meta.get("finish_reason"):
            return bool(reason == "length")
        used, limit = self.meta.get("tokens_out"), self.meta.get("max_tokens")
        return used >= limit > 0 if type(used) is int and type(limit) is int else None

    @cached
    def offered(self) -> Offered:
        return (self.decision and offered_in(self.decision.meta.get("tools"))) or self.chain.offered

    @cached
    def faulty_call(self) -> CallFault | None:
        decision, offered = self.decision, self.offered
        if self.stage in ("tool_execute", "tool_dispatch"):
            calls = [call for call in (decision.calls if decision else ()) if call.name == self.name]
            calls = [call for call in calls if call.id and call.id == self.meta.get("call_id")] or calls
            if verbatim := len(calls) == 1 and bool(calls[0].arguments):
                call = calls[0]
            else:
                call = Call(None, self.name, self.input if self.is_whole else None)
            return fault_in(call, offered, structure(self.meta.get("schema")), verbatim=verbatim)
        if decision is not self:
            return decision.faulty_call if decision else None
        faults = (fault_in(call, offered, None, verbatim=True) for call in self._calls_without(failed=False))
        return next(filter(None, faults), None)

    def _calls_without(self, *, failed: bool | None) -> list[Call]:
        """This model step's calls that no step of its round ran, or with `failed=False` ran successfully."""
        ran = [node for node in self.chain.rounds[self.round][1:] if failed is None or node.failed == failed]
        if any(node.stage in ("handoff", "final_output", "human_review") for node in ran):
            return []
        names = {node.name for node in ran if node.stage in ("tool_execute", "retrieval")}
        return [call for call in self.calls if call.name not in names]

    @field
    def call_fault(self) -> str | None:
        """How the call behind this step misses the offered tools: unknown_tool, invalid_json, unknown_field,
        missing_field or type_mismatch."""
        return self.faulty_call.kind if self.faulty_call else None

    @field
    def was_offered(self) -> bool | None:
        """Whether this step's tool is among those offered to the model."""
        return self.name in self.offered if self.offered and self.name else None

    @field
    def fits_schema(self) -> bool | None:
        """Whether this tool's arguments fit its schema, where both were logged."""
        has_schema = self.meta.get("schema") or self.offered.get(self.name or "")
        has_arguments = self.input or (self.decision and self.decision.calls)
        return self.faulty_call is None if has_schema and has_arguments else None

    @field
    def call_problem(self) -> str | None:
        """That fault in words."""
        return self.faulty_call.problem if self.faulty_call else None

    @field
    def dropped_call(self) -> str | None:
        """The tool that the last model call of a finished run asked for, when no tool ran after it."""
        if not self.calls or self.round < len(self.chain.rounds) - 1 or not self.chain.finished:
            return None
        dropped = self._calls_without(failed=None)
        return dropped[0].name or "a tool" if len(dropped) == len(self.calls) else None

    @field
    def is_answer(self) -> bool:
        """Whether this is what the user was given: the final output, or else a last model reply."""
        return self is self.chain.answer

    @field
    def unsupported(self) -> tuple[str, ...] | None:
        """The ids, dates and amounts in an answer that no input or result of the run holds."""
        if not self.is_answer or not self.output or (sources := self.chain.sources) is None:
            return None
        return tuple(dict.fromkeys(payloads.unsupported_specifics(self.output, sources)))

    @field
    def tool_turns(self) -> int | None:
        """For an agent step: the rounds inside it in which a tool ran or something failed."""
        inside = self.chain.steps[self.first_order : self.order] if self.children else ()
        return len({node.round for node in inside if node.stage == "tool_execute" or node.failed}) or None

    @cached
    def siblings(self) -> "list[Facts]":
        """The nearby steps of the same stage and name."""
        nearby = self.chain.steps[max(self.order - _NEARBY, 0) : self.order + _NEARBY]
        return [node for node in nearby if node.stage == self.stage and node.name == self.name]

    @cached
    def previous_try(self) -> "Facts | None":
        for node in reversed(self.siblings):
            if node.order < self.order and node.same_input == self.same_input:
                is_retry = self.same_input is not None or self.stage == "model_output" or "attempt" in self.meta
                return node if node.failed and is_retry else None
        return None

    @field
    def retry_of(self) -> str | None:
        """The id of the failed step that this one repeats with the same input."""
        return self.previous_try.step_id if self.previous_try else None

    @field
    def retries_so_far(self) -> int | None:
        """Its `attempt` less one."""
        attempt = self.meta.get("attempt")
        return attempt - 1 if type(attempt) is int else None

    @field
    def waited_ms(self) -> float | None:
        """The pause between that step's end and this one's start."""
        before = self.previous_try
        if not before or not before.end or not self.start or before.duration_ms is None:
            return None
        return (self.start - before.end) / 1000 if self.start >= before.end else None

    @field
    def retry_after_ms(self) -> float | None:
        """The wait that the service asked for: `retry_after_ms`, or a `Retry-After` header in seconds."""
        if isinstance(logged := self.meta.get("retry_after_ms"), int | float):
            return logged
        headers = self.meta.get("headers")
        by_name = {name.lower(): str(value) for name, value in headers.items()} if isinstance(headers, dict) else {}
        seconds = by_name.get("retry-after", "")
        return float(seconds) * 1000 if seconds.replace(".", "", 1).isdecimal() else None

    @field
    def copies_in_flight(self) -> int | None:
        """How many sends of this very message, by `message_id` or by input, overlapped it in time."""
        message = self.meta.get("message_id") or self.same_input
        if not message or not self.start or not self.end:
            return None
        copies = [node for node in self.siblings if (node.meta.get("message_id") or node.same_input) == message]
        return sum(1 for node in copies if node.start and node.start < self.end and self.start < (node.end or 0))
