"""Prints each object that a visitor looks at. Run it with the staff page's link as its argument."""

import json
import sys
import time
from urllib.request import Request, urlopen

address, secret = sys.argv[1].split("#")
last_id = 0
while True:
    request = Request(f"{address}api/events?after={last_id}", headers={"Authorization": f"Bearer {secret}"})
    with urlopen(request, timeout=5) as response:
        for event in json.load(response):
            last_id = event["id"]
            if event.get("state") == "target_reached" and not event.get("asked"):
                print(event["object"], flush=True)
    time.sleep(0.2)
