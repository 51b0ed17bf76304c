"""Parses arguments and wires the other folders together. Heavy modules are imported inside the commands."""
