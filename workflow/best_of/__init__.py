"""The `best-of` method (Gao 2015): buy up to four translations of a segment, and keep the best.

`rules` runs while a worker waits, and only posts tasks. Whatever needs a score is left to the job in `scoring`.
"""
