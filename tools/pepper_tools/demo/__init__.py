"""`pepper-app demo`: the simulator, the application and a live page."""
