"""The routes with which staff score and arrange the display."""

from flask import Blueprint

from pepper_app.shop.shop import Shop


def planning_api(shop: Shop) -> Blueprint:
    return Blueprint("planning", __name__)
