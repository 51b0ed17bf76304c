"""Audits of the logs and the settings themselves, rather than of the runs."""
