"""Draws people on the CPU, for training and for the simulator.

Heads are modelled in millimetres, in the head frame: the origin between the eyes, x towards the person's left, y down
and z towards the back of the head. Unturned, a head faces the camera. Colours are linear RGB.
"""
