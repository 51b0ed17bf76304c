"""Reports in, text out. Log text is untrusted here: it is never markup, an escape code or a formula."""
