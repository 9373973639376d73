"""The experiments of benchmarks/papers.py. Published figures stand in brackets after ours.

They come from Duygulu, Barnard, de Freitas and Forsyth (ECCV 2002) and Duygulu's thesis (2003).
"""
