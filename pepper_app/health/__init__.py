"""The checks, and the faults that staff are told of."""
