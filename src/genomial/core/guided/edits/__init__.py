"""Edits: ways to make children, each guided by the parents' adjoints.

Write `v` for a node's values and `a` for its adjoints. Changing the node by `d` moves the output by
about `a*d`, so the worth of an edit is a matter of linear algebra, and only good ones are built.
"""
