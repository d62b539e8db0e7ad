"""This copy of paretune: where it is, and digests of its source."""
