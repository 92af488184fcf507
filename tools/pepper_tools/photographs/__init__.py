"""Makes training pictures with exact labels out of ordinary photographs.

A face is either worn as the skin of a rendered head, or has its own head and eyes turned by known angles.
"""
