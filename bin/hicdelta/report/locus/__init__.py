"""The maps and tracks around a locus, as both the page and the figures for papers draw them."""
