"""The owner's keys and logins for YouTube and X."""
