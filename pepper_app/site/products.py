"""Makes what Pepper says and shows of each object from the catalogue, in any language, and says what is doubtful."""

import difflib
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from pepper_app.catalogue.dates import Clock
from pepper_app.catalogue.headings import plain, split_language
from pepper_app.catalogue.listing import Listing
from pepper_app.catalogue.prices import Pricer
from pepper_app.catalogue.product import Product
from pepper_app.catalogue.reader import Catalogue
from pepper_app.catalogue.row import FAILED_FORMULA
from pepper_app.languages import LANGUAGES, Language
from pepper_app.site.folder import Folder
from pepper_app.site.model import Site
from pepper_app.site.pictures import file_name, find_picture, look_for_picture, picture_fault
from pepper_app.text import name_key, without_markup

MOST_SUGGESTIONS = 5  # each searches the whole catalogue


class Products:
    """`language`, `pictures` and `groups` are as a `Site` has them."""

    def __init__(
        self,
        catalogue: Catalogue,
        pricer: Pricer,
        language: Language,
        folder: Folder,
        pictures: dict[str, str],
        groups: dict[str, tuple[str, ...]],
    ) -> None:
        self._catalogue, self.pricer, self._language, self._folder = catalogue, pricer, language, folder
        self._pictures = pictures
        self._groups = {name_key(member): name for name, members in groups.items() for member in members}
        self._untranslated: dict[str, Product] = {}
        # For each language, the fields that have a column in it, such as allergens and allergens_fr.
        self._versions: dict[str, dict[str, str]] = {}
        fields = {plain(heading): field for field, heading in catalogue.headings.items()}
        for name, field in fields.items():
            stem, tag = split_language(name)
            if tag and stem in fields:
                self._versions.setdefault(tag, {})[fields[stem]] = field

    @classmethod
    def of(cls, site: Site, clock: Clock) -> Self:
        language = LANGUAGES[site.language]
        pricer = Pricer(site.catalogue, language, site.currency, site.timezone, clock)
        return cls(site.catalogue, pricer, language, Folder(site.folder), site.pictures, site.groups)

    def named(self, name: str, language: Language) -> Product:
        listing = self._catalogue.find(name)
        if name not in self._untranslated:
            self._untranslated[name] = self._from(name, listing)
        product = self._untranslated[name]
        if listing is None:
            return product
        quote, as_written = self.pricer.quote(listing), language == self._language
        versions = self._versions.get(language.tag, {}).items()
        translated = {field: product.cells[column] for field, column in versions if column in product.cells}
        return replace(
            product,
            name=listing.name_in(language.tag),
            description=without_markup(listing.get(f"description_{language.tag}")) or product.description,
            cells=product.cells | translated if translated else product.cells,
            price=quote.price.shown(language, as_written),
            old_price=quote.old_price.shown(language, as_written),
            spoken_price=quote.price.spoken(language),
            amount=quote.price.money.amount if quote.price.money else None,
            currency=quote.price.money.currency if quote.price.money else "",
        )

    def _from(self, name: str, listing: Listing | None) -> Product:
        picture, group = self._picture(name), self._groups.get(name_key(name), "")
        image = find_picture(self._folder, picture) if picture else None
        if listing is None:
            return Product(name, image=image, group=group)
        return Product(
            listing.name,
            description=without_markup(listing.get("description") or listing.get("summary")),
            image=image,
            cells={column: without_markup(cell) for column, cell in listing.cells.items()},
            sku=listing.rows[0].get("sku"),
            in_stock=listing.in_stock,
            group=group or without_markup(listing.get("group")),
        )

    def price_doubt(self, listing: Listing) -> str:
        quote = self.pricer.quote(listing)
        file = self._catalogue.path.name
        if quote.price:
            return quote.doubt and f"{file}, line {quote.line}: check the price of {listing.name}. {quote.doubt}"
        return quote.doubt and f"{file}, line {quote.line}: Pepper gives no price for {listing.name}. {quote.doubt}"

    def doubts(self, products: dict[str, Product]) -> Iterator[str]:
        listings, file = self._catalogue.listings, self._catalogue.path.name
        yield from self._catalogue.doubts
        unlisted = [name for name in products if listings and name_key(name) not in listings]
        for count, name in enumerate(unlisted):
            near = difflib.get_close_matches(name_key(name), listings, 1, 0.75) if count < MOST_SUGGESTIONS else []
            mend = f"Did you mean '{listings[near[0]].name}'?" if near else "Add it there, or check its name."
            yield f"'{name}' is not in the catalogue, so it has no price or description. {mend}"
        for name, product in products.items():
            if not product.image and (picture := self._picture(name)):
                if path := look_for_picture(self._folder, picture):
                    yield f"The picture of {name}, '{path.name}', is not shown. {picture_fault(path)}"
                else:
                    mend = "Add it on the staff page, or as a JPEG, PNG, GIF or WebP file in the site's folder."
                    yield f"The picture of {name}, '{file_name(picture)}', is missing. {mend}"
            if listing := self._catalogue.find(name):
                for cell in filter(FAILED_FORMULA.fullmatch, listing.cells.values()):
                    mend = "Mend that cell."
                    yield f"{file}, line {listing.line}: {name} has '{cell}', from a formula that failed. {mend}"
                if doubt := self.price_doubt(listing):
                    yield doubt
        for row in self._catalogue.sums.values():
            yield (
                f"{file}, line {row.line}: '{row.name}' looks like a sum, and is left out. "
                "If it is a product, give it a description or place it by name."
            )

    def _picture(self, name: str) -> str:
        listing = self._catalogue.find(name)
        return self._pictures.get(name_key(name), listing.image if listing else "")


def repriced(site: Site, clock: Clock) -> Site:
    """The site with the prices that hold now, from the catalogue as it was last read."""
    if not (site.catalogue.listings and site.translations):
        return site
    products = Products.of(site, clock)
    translations = {
        language: replace(one, products={name: products.named(name, LANGUAGES[language]) for name in one.products})
        for language, one in site.translations.items()
    }
    return replace(site, translations=translations, products=translations[site.language].products)
