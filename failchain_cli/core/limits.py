"""Sizes past which input is refused. docs/limits.md states them."""

MB = 1 << 20

RECORD_BYTES = 64 * MB
DOCUMENT_BYTES = 256 * MB  # a JSON array or a pretty-printed file is held in memory whole
NESTING = 200

# A compressed file may unpack to whichever of these is more.
UNPACKED_BYTES = 512 * MB
UNPACKED_RATIO = 250

STEPS_IN_A_CHAIN = 100_000
