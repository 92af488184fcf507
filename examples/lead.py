"""Pepper glances at the mug, and times the answer. Run it with the staff page's link as its argument."""

import sys

from pepper_app.client import connect

with connect(sys.argv[1], follow=False) as pepper:
    pepper.wait_for_eye_contact()
    cue = pepper.look_at("mug", hold=3, watching=True)
    look = pepper.wait_for_look(timeout=4)
    print(f"{look.object} after {look.landed - cue.started:.2f} s" if look else "No look")
