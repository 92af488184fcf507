"""The shipped behaviours, example sites and the NAOqi package."""
