"""One module a paper. Each has `plan(options)`, which reads like its method section."""
