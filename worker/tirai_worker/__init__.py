"""Collectors, the store, jobs and moderation actions."""
