"""The routes with which staff score and arrange the display, and name its groups."""

from typing import Any

from flask import Blueprint, Response

from pepper_app.errors import UserError
from pepper_app.messages import retold
from pepper_app.site.arrangement import MOST_PRODUCTS, Arrangement
from pepper_app.site.display import MOST_OBJECTS
from pepper_app.site.furniture import Furniture, Shelves, Table
from pepper_app.site.score import score
from pepper_app.web.editing import DONE
from pepper_app.web.json_request import JsonRequest, json_body
from pepper_app.web.shop import Shop


def planning_api(shop: Shop) -> Blueprint:
    api = Blueprint("planning", __name__)

    @api.get("/score")
    def display_score() -> dict[str, Any]:
        site = shop.site
        names, scored = [thing.name for thing in site.objects], score(site.positions, site.visitor)
        return scored.as_json(names) | {
            "mistakes": dict(zip(names, map(retold, scored.mistakes(names)), strict=True)),
            "alike": [[names[index] for index in members] for members in scored.alike()],
            "groups": {name: site.products[name].group for name in names},
        }

    @api.post("/arrangement/preview")
    def preview() -> dict[str, Any]:
        arrangement, site = _requested(), shop.site
        staying = {name.casefold() for name in arrangement.names}
        leaving = [thing.name for thing in site.objects if thing.name.casefold() not in staying]
        return arrangement.as_json() | {"drawing": arrangement.drawing(), "leaving": leaving}

    @api.post("/arrangement/sheet")
    def sheet() -> Response:
        return Response(_requested().sheet())

    @api.put("/arrangement")
    def arrange() -> tuple[str, int]:
        arrangement, others = _requested(), [thing.name for thing in shop.site.objects]
        shop.editor.arrange(arrangement.centres, arrangement.furniture.mark, arrangement.table_height, remove=others)
        return DONE

    @api.put("/group")
    def name_group() -> tuple[str, int]:
        """The products leave their other groups. `was` is the group's name so far, if it is being renamed."""
        body, site = JsonRequest(), shop.site
        name, products = body.text("name"), body.texts("products", MOST_OBJECTS)
        if unknown := [product for product in products if not site.find(product)]:
            raise UserError(f"{unknown[0]} is not on display. Place it first.")
        was, taken = (body.optional_text("was") or "").casefold(), {product.casefold() for product in products}
        groups: dict[str, list[str]] = {name: products}
        for group, members in site.groups.items():
            is_edited = group.casefold() == was
            # Staff choose among the products on display, so a group keeps those that are not.
            kept = [one for one in members if one.casefold() not in taken and not (is_edited and site.find(one))]
            groups.setdefault(name if is_edited or group.casefold() == name.casefold() else group, []).extend(kept)
        shop.editor.set_groups(groups)
        return DONE

    @api.delete("/group")
    def remove_group() -> tuple[str, int]:
        name = JsonRequest().text("name").casefold()
        shop.editor.set_groups({group: some for group, some in shop.site.groups.items() if group.casefold() != name})
        return DONE

    return api


def _requested() -> Arrangement:
    return Arrangement(_furniture(body := JsonRequest()), body.texts("products", MOST_PRODUCTS))


def _furniture(body: JsonRequest) -> Furniture:
    """Sizes are in centimetres, as staff type them."""

    def size(name: str) -> float:
        return body.number(name, 0, 100_000)

    room = size("product_width") if body.has("product_width") else 10
    if not body.has("heights"):
        return Table.in_centimetres(size("width"), size("depth"), size("height"), room)
    heights = json_body()["heights"]
    if not (isinstance(heights, list) and all(isinstance(height, int | float) for height in heights)):
        raise UserError("Give the shelves' heights as a list of numbers, such as 80, 120, 160.")
    return Shelves.in_centimetres(size("width"), heights, body.optional_text("side") or "both", room)
