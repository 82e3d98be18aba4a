"""Numbers from programs: rows, losses, the evaluator protocol and constant fitting."""
