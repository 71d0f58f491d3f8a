"""Moderation on the platforms: asking for it, sending it, and its audit log."""
