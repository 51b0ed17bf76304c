"""Stored steps in, one ordered chain out, with the facts that rules ask about. Judges nothing."""
