"""Where in a picture each head looks, from the whole scene. It is for a workstation: DINOv2 is too heavy for Pepper."""
