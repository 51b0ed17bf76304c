"""Forensics for LLM-agent logs. docs/architecture.md maps the folders."""

__version__ = "0.1.0"
