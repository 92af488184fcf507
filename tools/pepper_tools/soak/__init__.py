"""`pepper-app soak`: a whole day in a simulated store, from pixels."""
