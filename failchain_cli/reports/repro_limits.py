"""The failures that lie in timing, load or an account rather than in any value, and what does reproduce each."""

from failchain_cli.chains.facts import Facts

_WHAT_WILL = {
    "timeout.connect": "Point the client at a stub that never accepts the connection, or hold all of its pool.",
    "timeout.queue": "Send the same load at once, or have a stub hold the request for longer than {limit}.",
    "timeout": "Have a stub hold its reply for longer than {limit}, and assert what the caller does then.",
    "rate_limit.quota": "Have a stub answer with the logged error, and assert that the run stops without retrying.",
    "rate_limit.concurrency": "Send many calls at once to a slow stub, and assert how many are in flight.",
    "rate_limit": "Have a stub answer 429 with a Retry-After of {wait}, and assert that the caller waits that long.",
    "content.context_length": "Build a history as long as this run's, and assert that it is trimmed before the call.",
    "content.truncated": "Ask the real model for as long an answer under the same max_tokens.",
    "orchestration.loop": "Script a model that keeps giving the pinned output, and assert that the run stops early.",
    "dependency.dns": "Point the client at a host name that does not resolve.",
    "dependency.network": "Point the client at a closed port, or at a stub that drops the connection.",
    "access": "Run the real call with the same key and role.",
    "setup.environment": "Run the code in the same image, with the same settings.",
}


def why_not_replayable(category: str | None, root: Facts) -> str | None:
    if category is None:
        return "A replay will not reproduce this: nothing failed, and the run was cancelled or never ended."
    remedy = _WHAT_WILL.get(category) or _WHAT_WILL.get(category.partition(".")[0])
    if remedy is None:
        return None
    limit, wait = _ms(root.meta.get("timeout_ms"), "the timeout"), _ms(root.retry_after_ms, "a few seconds")
    what_will = remedy.format(limit=limit, wait=wait)
    return f"A replay will not reproduce {category}, which does not come from these values. What will: {what_will}"


def _ms(value: object, otherwise: str) -> str:
    return f"{value / 1000:g} s" if isinstance(value, int | float) and value > 0 else otherwise
