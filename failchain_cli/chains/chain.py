"""One run as a tree of steps, in the two orders that matter."""

from collections import defaultdict
from collections.abc import Iterable

from failchain_cli.chains.assemble import assemble
from failchain_cli.chains.calls import Offered, offered_in
from failchain_cli.chains.facts import Facts
from failchain_cli.chains.facts.fields import cached
from failchain_cli.core.step import Step

_CALLERS = frozenset({"tool_execute", "retrieval", "model_output", "memory"})
_TOOLS = frozenset({"tool_execute", "retrieval", "final_output", "handoff"})


class Chain:
    """`timeline` holds the steps as they began, each under its parent. `steps` holds them as they finished.

    Rules read `steps`: the call that returned a null begins after the tool that crashes on it, and ends before.
    """

    def __init__(self, records: Iterable[Step]) -> None:
        nodes = [Facts(step, self) for step in assemble(records)]
        self.trace_id = nodes[0].step.trace_id
        self._arrange(nodes)
        if any(node.step.form == "echo" for node in nodes):
            redundant = self._redundant_echoes()
            self._arrange([node for node in nodes if node not in redundant])

    def _arrange(self, nodes: list[Facts]) -> None:
        if any(node.step.parent_id or node.stage in ("dependency_call", "agent") for node in nodes):
            _find_parents(nodes)
            self.timeline, self.steps = _walk(nodes)
        else:
            self.timeline = self.steps = nodes
        for position, node in enumerate(self.timeline, 1):
            node.position = position
        self.by_stage: dict[str | None, list[Facts]] = defaultdict(list)
        self.rounds: list[list[Facts]] = [[]]
        decision = None
        for order, node in enumerate(self.steps):
            if node.stage == "model_output":
                decision = node
                self.rounds.append([])
            node.order, node.round, node.decision = order, len(self.rounds) - 1, decision
            self.rounds[-1].append(node)
            self.by_stage[node.stage].append(node)

    def _redundant_echoes(self) -> set[Facts]:
        """The quoted results whose tool has a step of its own, which may learn its output from them."""
        real = [node for node in self.steps if node.stage in _TOOLS and node.step.form != "echo"]
        by_call = {(node.round, str(node.meta["call_id"])): node for node in real if "call_id" in node.meta}
        by_name = {(node.round, name): node for node in real for name in (node.name, None)}
        names = {node.name for node in real}
        redundant: set[Facts] = set()
        heard: set[object] = set()
        for echo in (node for node in self.steps if node.step.form == "echo"):
            call = (echo.round, str(echo.meta.get("call_id")))
            tool = by_call.get(call) or by_name.get((echo.round, echo.name))
            # A retried request quotes the same result again.
            content = (call[1], echo.name, echo.output or echo.step.error)
            follows_a_decision = echo.decision is not None and echo.decision.status != "error"
            is_doubled = echo.parent is not None and echo.parent.stage == "model_output"
            if tool or is_doubled or (content in heard and not follows_a_decision) or (call, content) in heard:
                redundant.add(echo)
            elif echo.name in names and echo.decision and not any(c.name == echo.name for c in echo.decision.calls):
                redundant.add(echo)  # an inner or parallel agent's model call came between the tool and its echo
            if tool and tool.output is None and tool.status != "error":
                tool.output = echo.output
            heard.update((content, (call, content)))
        return redundant

    @cached
    def offered(self) -> Offered:
        """Every tool that any step says was on offer."""
        return {name: schema for node in self.steps for name, schema in offered_in(node.meta.get("tools")).items()}

    @cached
    def answer(self) -> Facts | None:
        """What the user was given: the final output, or else a last model reply that nothing acted on."""
        for node in reversed(self.steps):
            if node.stage == "final_output":
                return None if node.status == "error" or node.failed else node
            if node.stage == "model_output":
                asks_for_a_tool = node.calls or node.meta.get("finish_reason") == "tool_calls"
                return None if node.status in ("error", "started") or node.failed or asks_for_a_tool else node
            if node.stage in ("tool_execute", "tool_dispatch") and node.status != "skipped":
                return None
        return None

    @cached
    def result_bytes(self) -> int:
        return sum(node.output_bytes or 0 for stage in ("tool_execute", "retrieval") for node in self.by_stage[stage])

    @cached
    def sources(self) -> str | None:
        """All that the run was told or looked up. None when the log leaves out too much of that to judge an answer."""
        told = [node for node in self.steps if node.stage not in ("final_output", "agent") or node.children]
        results = [node for node in told if node.place == "tool"]
        if any(
            not node.failed and node.stage != "dependency_call" and (node.output is None or not node.is_whole)
            for node in results
        ):
            return None
        if not any(node.input for node in told if node.stage in ("user_input", "model_output", "agent")):
            return None
        given = [node.output for node in told if node.stage not in ("model_output", "parse_result", "agent")]
        taken = [node.input for node in told if node.stage != "parse_result"]
        return "\n".join(filter(None, [*given, *taken, *(node.error for node in told), *(n.reply for n in results)]))

    @cached
    def finished(self) -> bool:
        """Whether the log shows the whole run ending, so that what is not in it did not happen."""
        last = self.steps[-1]
        is_whole_run = last.stage == "agent" and last.step.parent_id is None and bool(last.children)
        return is_whole_run and not any(node.status in ("started", "cancelled") for node in self.steps)


def _find_parents(nodes: list[Facts]) -> None:
    by_id = {node.step_id: node for node in nodes if node.step.form != "echo"}
    for index, node in enumerate(nodes):
        if node.step.parent_id:
            node.parent = by_id.get(node.step.parent_id)
        elif node.stage == "dependency_call":
            node.parent = _likely_caller(nodes, index)
        if node.stage == "model_output" and node.parent and node.parent.stage == "model_output" and node.parent != node:
            # A framework and the SDK under it each made a span of one call. The inner one is the request.
            node.parent.meta = node.meta | node.parent.meta
            node.stage = "dependency_call"
    for tool in nodes:
        if tool.stage == "tool_execute" and tool.parent:
            # Google ADK runs a tool inside the span of the model call that asked for it. It belongs after that call.
            for model in (tool.parent, tool.parent.parent):
                if model and model.stage == "model_output" and any(call.name == tool.name for call in model.calls):
                    tool.parent = model.parent


def _likely_caller(nodes: list[Facts], index: int) -> Facts | None:
    """In a log without parent ids, a service call belongs to the tool around it in time, or else next to it."""
    call = nodes[index]
    before, after = (
        next((node for node in side if node.stage != "dependency_call"), None)
        for side in (reversed(nodes[max(index - 50, 0) : index]), nodes[index + 1 : index + 50])
    )
    beside = [node for node in (before, after) if node and node.stage in _CALLERS]
    around = [node for node in beside if call.start and node.start and node.start <= call.start < (node.end or 0)]
    tools = [node for node in beside if node.stage != "model_output"]
    return next(iter(around or sorted(tools, key=lambda node: node.status != "error")), None)


def _walk(nodes: list[Facts]) -> tuple[list[Facts], list[Facts]]:
    """The steps with each parent before its children, and with each parent after them."""
    if all(node.start for node in nodes):
        # An echo bears the time of the request that quotes it, and happened before that.
        nodes = sorted(nodes, key=lambda node: (node.start, node.step.form != "echo"))
    children: dict[Facts | None, list[Facts]] = defaultdict(list)
    for node in nodes:
        children[node.parent].append(node)
    roots = children[None]
    began: list[Facts] = []
    ended: list[Facts] = []
    seen: set[Facts] = set()
    # After the roots come the steps that no root leads to: those in a cycle of parents.
    for root in (*roots, *nodes):
        if root in seen:
            continue
        root.parent = None
        stack = [(root, False)]
        while stack:
            node, closing = stack.pop()
            if closing:
                ended.append(node)
            elif node not in seen:
                seen.add(node)
                node.depth = node.parent.depth + 1 if node.parent else 0
                node.first_order = len(ended)
                node.children = [child for child in children[node] if child not in seen]
                began.append(node)
                stack += [(node, True), *((child, False) for child in reversed(node.children))]
    return began, ended
