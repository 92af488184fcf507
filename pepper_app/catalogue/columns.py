"""What shop systems and people call the columns of a product list.

The names are those of WooCommerce, Shopify, Square, Zettle, PrestaShop, Magento, BigCommerce, Wix and Google's product
feed, and plain words in a few languages. They are written as `field_name` gives them, without accents.
"""

import unicodedata
from collections.abc import Iterable

from pepper_app.text import field_name

# Where a list has several columns for one meaning, the earlier name is preferred.
_NAMES = {
    "name": "name product_name item_name title product_title nom nom_du_produit titre designation libelle produktname"
    " artikelname bezeichnung artikelbezeichnung titel nombre nombre_del_producto titulo nome naam product item"
    " produit article produkt artikel producto articulo prodotto",
    "price": "price regular_price variant_price price_tax_included price_incl_vat price_inc_vat retail_price"
    " selling_price sales_price default_price unit_price prix_ttc prix_de_vente_ttc prix prix_de_vente tarif_regulier"
    " tarif preis regularer_preis verkaufspreis bruttopreis vk precio precio_normal pvp prezzo prezzo_di_listino prijs",
    "sale_price": "sale_price special_price offer_price tarif_promo prix_promo prix_solde angebotspreis sonderpreis"
    " precio_rebajado precio_de_oferta prezzo_in_offerta actieprijs",
    "old_price": "variant_compare_at_price compare_at_price prix_barre",
    "sale_starts": "date_sale_price_starts special_price_from_date date_de_debut_de_promo"
    " datum_an_dem_angebotspreis_beginnt dia_en_que_empieza_el_precio_rebajado",
    "sale_ends": "date_sale_price_ends special_price_to_date date_de_fin_de_promo"
    " datum_an_dem_angebotspreis_endet dia_en_que_termina_el_precio_rebajado",
    "description": "description product_description body_html descriptif beschreibung descripcion descrizione"
    " beschrijving omschrijving",
    "summary": "short_description summary description_courte resume kurzbeschreibung descripcion_corta"
    " breve_descrizione korte_beschrijving",
    "image": "image images variant_image variant_image_url image_src product_image_url image_url image_link"
    " image_urls_x_y_z base_image productimageurl product_image_file_1 picture photo bild bilder imagen imagenes foto"
    " immagine immagini afbeelding",
    "variant": "option1_value option2_value option3_value variation_name variant_name",
    "handle": "handle url_handle handleid item_group_id",  # which a product's variants share
    "parent": "parent ubergeordnetes_produkt superior genitore",
    "sku": "sku ugs artikelnummer cod",
    "stock": "in_stock availability is_in_stock en_stock",
    "id": "id",
    "store_view": "store_view_code",
    "x": "x",
    "y": "y",
    "z": "z",
}
_MEANINGS = {name: (meaning, rank) for meaning, names in _NAMES.items() for rank, name in enumerate(names.split())}
_UNITS = ("_eur", "_usd", "_gbp", "_chf", "_m")


def recognise(header: Iterable[str]) -> dict[str, list[int]]:
    """For each meaning, the numbers of the columns that have it, the preferred one first."""
    found = sorted((*known, number) for number, heading in enumerate(header) if (known := _meaning(heading)))
    columns: dict[str, list[int]] = {}
    for meaning, _, number in found:
        columns.setdefault(meaning, []).append(number)
    return columns


def _meaning(heading: str) -> tuple[str, int] | None:
    name = field_name("".join(c for c in unicodedata.normalize("NFD", heading[:80]) if not unicodedata.combining(c)))
    return _MEANINGS.get(name.rpartition("_")[0] if name.endswith(_UNITS) else name)
