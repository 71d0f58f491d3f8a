"""Corpora, training, evaluation and the paper recipes."""
