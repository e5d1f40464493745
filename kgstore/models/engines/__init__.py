"""Runs the models that read a whole text at once: the judge, the encoder and the span reader."""
