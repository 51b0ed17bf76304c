"""What model and tool calls carry: messages, replies, arguments and results, in every provider's shape.

The same shapes turn up in spans, runs and transcripts alike, so no reader has its own copy of this knowledge.
"""
