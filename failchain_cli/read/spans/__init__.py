"""OpenTelemetry spans, whichever container they came in, and the attribute conventions that turn them into steps."""
