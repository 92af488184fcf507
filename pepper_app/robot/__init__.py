"""The only code that knows NAOqi."""
