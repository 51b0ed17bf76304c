"""One reader for each format. Each recognises its own records, and all give the same steps."""

from failchain_cli.read.formats import native, otlp
from failchain_cli.read.reader import Reader, Record

READERS: tuple[Reader, ...] = (native.READER, otlp.READER)


def reader_for(record: Record) -> Reader | None:
    for reader in READERS:
        if reader.recognises(record):
            return reader
    return None
