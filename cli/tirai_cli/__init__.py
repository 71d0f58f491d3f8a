"""The `tirai` command."""
