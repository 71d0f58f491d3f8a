"""Sources of comments, behind the one interface in `base`."""
