"""Landscape features, and the analyses and predictions made from them."""
