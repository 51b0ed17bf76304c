"""Jaeger's own JSON, as its UI downloads it and its query API returns it."""

from collections.abc import Iterable, Iterator
from typing import Any

from failchain_cli.core.step import Step
from failchain_cli.read.reader import Reader, ReadOptions, Record
from failchain_cli.read.records import as_list, as_map, as_word, first_member, folded, folded_keys, members, read_each
from failchain_cli.read.spans.attributes import attribute_map
from failchain_cli.read.spans.span import Event, Span, kind_word, span_ids, status_word
from failchain_cli.read.spans.steps import span_steps
from failchain_cli.read.values import as_boolean, as_id, as_number, as_time


def recognises(record: Record) -> bool:
    if record.get("data") == [] and "total" in record:
        return True  # a search that found nothing
    trace = as_map(first_member(record.get("data"))) or record
    return "operationname" in folded_keys(first_member(trace.get("spans")) or trace) and (
        "spans" in trace or "spanID" in trace
    )


def read(record: Record, options: ReadOptions) -> Iterable[Step]:
    return read_each(_spans(record), lambda found: span_steps(_span(*found, options)), "span")


def _spans(record: Record) -> Iterator[tuple[Any, Record]]:
    """Each span beside the processes of its trace. Jaeger's storage keeps spans one by one, each with its own."""
    for trace in members(record.get("data", record)):
        for span in members(as_map(trace).get("spans", trace)):
            yield span, as_map(as_map(trace).get("processes"))


def _span(raw: Any, processes: Record, options: ReadOptions) -> Span:
    get = folded(raw).get
    tags = attribute_map(get("tags"))
    start, duration = as_time(get("starttime"), options.zone), as_number(get("duration"))
    process = as_map(get("process") or processes.get(str(get("processid"))))
    return Span(
        *span_ids(get("traceid"), get("spanid"), get("parentspanid") or _parent(get("references"), get("traceid"))),
        name=as_id(get("operationname")),
        start=start,
        end=None if start is None or duration is None else start + round(duration),
        attributes=tags,
        status="error" if as_boolean(tags.get("error")) else status_word(tags.get("otel.status_code")),
        message=tags.get("otel.status_description"),
        kind=kind_word(tags.get("span.kind")),
        events=[_event(attribute_map(as_map(log).get("fields"))) for log in as_list(get("logs"))],
        resource=attribute_map(process.get("tags")),
    )


def _parent(references: Any, trace_id: Any) -> Any:
    for reference in map(folded, as_list(references)):
        if as_word(reference.get("reftype")) == "child_of" and reference.get("traceid", trace_id) == trace_id:
            return reference.get("spanid")
    return None


def _event(fields: Record) -> Event:
    if fields.get("event") != "error":
        return Event(str(fields.get("event")), fields)
    # OpenTracing's way to log an exception.
    names = {"exception.type": "error.kind", "exception.message": "message", "exception.stacktrace": "stack"}
    return Event("exception", {name: fields.get(old_name) for name, old_name in names.items()})


READER = Reader("jaeger", "Jaeger's JSON download and query API", recognises, read)
