"""The work itself: plain functions of an id, each safe to deliver twice or to kill at any point."""
