"""One reader for each format. Each recognises its own records, and all give the same steps."""

from failchain_cli.read.formats import (
    jaeger,
    langfuse,
    langsmith,
    litellm,
    native,
    openai_agents,
    otlp,
    span_dump,
    transcript,
)
from failchain_cli.read.reader import Reader, Record

READERS: tuple[Reader, ...] = (
    native.READER,
    otlp.READER,
    jaeger.READER,
    span_dump.READER,
    langfuse.READER,
    langsmith.READER,
    openai_agents.READER,
    litellm.READER,
    transcript.READER,
)


def reader_for(record: Record) -> Reader | None:
    for reader in READERS:
        if reader.recognises(record):
            return reader
    return None
