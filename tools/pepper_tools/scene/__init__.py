"""`pepper-app train-scene` and `evaluate-scene`: the decoder behind `analyze --scene`."""
