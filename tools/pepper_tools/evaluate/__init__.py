"""`pepper-app evaluate`: how good the models are, one picture at a time."""
