"""What shop systems and people call the columns of a product list, written as `plain` gives them."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale

from pepper_app.languages import LANGUAGES
from pepper_app.text import field_name

# Where a list has several columns for one meaning, the earlier name is preferred.
_WITH_TAX = (
    "price_tax_included price_tax_incl price_incl_tax price_incl_vat price_inc_vat final_price prix_ttc"
    " prix_de_vente_ttc prix_final bruttopreis 税込価格 価格_税込 販売価格_税込"
)
_NAMES = {
    "name": "name product_name item_name title product_title nom nom_du_produit titre designation libelle produktname"
    " artikelname bezeichnung artikelbezeichnung titel nombre nombre_del_producto titulo nome naam 商品名 品名 商品名称"
    " 名前 product item produit article produkt artikel producto articulo prodotto 商品",
    "price": f"{_WITH_TAX} price regular_price variant_price retail_price selling_price sales_price default_price prix"
    " prix_de_vente tarif_regulier tarif preis regularer_preis verkaufspreis vk precio precio_normal pvp prezzo"
    " prezzo_di_listino prijs reguliere_prijs verkoopprijs 販売価格 価格 売価 値段 標準価格",
    "sale_price": "sale_price special_price offer_price tarif_promo prix_promo prix_solde angebotspreis sonderpreis"
    " precio_rebajado precio_de_oferta prezzo_in_offerta actieprijs セール価格 特価",
    "old_price": "variant_compare_at_price compare_at_price regular_price_before_sale prix_barre 通常価格 定価",
    "sale_starts": "date_sale_price_starts special_price_from_date sale_starts sale_start date_de_debut_de_promo"
    " datum_an_dem_angebotspreis_beginnt dia_en_que_empieza_el_precio_rebajado startdatum_actieprijs セール開始日",
    "sale_ends": "date_sale_price_ends special_price_to_date sale_ends sale_end date_de_fin_de_promo"
    " datum_an_dem_angebotspreis_endet dia_en_que_termina_el_precio_rebajado einddatum_actieprijs セール終了日",
    "sale_period": "sale_price_effective_date セール期間",
    "currency": "currency currency_code devise wahrung moneda 通貨",
    "description": "description product_description sale_description sales_description body_html"
    " description_online_store_and_invoices_only descriptif beschreibung descripcion descrizione beschrijving"
    " omschrijving 商品説明 説明 商品説明_一覧 商品説明_詳細",
    "summary": "short_description description_courte kurzbeschreibung descripcion_corta breve_descrizione"
    " korte_beschrijving 簡単な説明",
    "image": "image images variant_image variant_image_url image_src product_image_url image_url image_link image_1"
    " image_urls_x_y_z base_image productimageurl product_image_file_1 picture photo bild bilder imagen imagenes foto"
    " immagine immagini afbeelding afbeeldingen 商品画像 画像 写真",
    "variant": "option1_value option2_value option3_value variation_name variant_name variations variant color colour"
    " size couleur taille farbe grosse 規格分類1_名称 規格分類2_名称 カラー サイズ",
    "handle": "url_handle handleid item_group_id",  # which a product's variants share
    "parent": "parent ubergeordnetes_produkt superior genitore hoofd 親",
    "sku": "sku variant_sku ugs internal_reference reference artikelnummer cod 商品コード 品番",
    "id": "id",
    "stock": "in_stock is_in_stock availability stock_status en_stock vorratig op_voorraad stock 在庫 在庫数",
    "store_view": "store_view_code",
    "group": "",  # only ever chosen, since a shop's categories are seldom what Pepper should call a shelf
    "x": "x",
    "y": "y",
    "z": "z",
}
TRANSLATED = ("name", "description")
MEANINGS = (*_NAMES, *(f"{text}_{one.tag}" for text in TRANSLATED for one in LANGUAGES.values()))
# Words that one system uses so, and people use for other things: a mug's handle, or a summary for the staff.
GUESSES = {"handle": "handle", "summary": "summary", "resume": "summary"}
# Each of these is the price only in a list that has no other: beside one, a unit price is the price of a kilo.
LONE_PRICES = ("unit_price", "prix_unitaire", "単価")
USUAL_PRICES = ("通常価格", "定価")  # the price itself, unless there is a selling price too

PRICE = re.compile(r"price|prix|preis|precio|prezzo|prijs|tarif|価格|単価|売価|(?<![a-z])(?:pv|vk|ttc)(?![a-z])")
WITH_TAX = re.compile(r"incl|inc_|with_(?:vat|tax)|gross|ttc|brutto|con_iva|税込")
NOT_PAID = re.compile(r"cost|wholesale|purchase|supplier|achat|einkauf|excl|ex_vat|_ht$|net|base|unit|原価|仕入|税抜")
REDUCTION = re.compile(
    r"discount|reduc|reduit|promo|(?<![a-z])(?:sale|special|offer)(?![a-z])|clearance|remise|solde|rabatt|angebot"
    r"|(?<![a-z])aktion|descuento|oferta|rebaj|sconto|korting|actiepr|aanbieding|セール|割引|値引|特価|特売"
)
COUNT = re.compile(r"qty|quantit|config|weight|(?:^|_)(?:id|code|count|no)$")  # as in min_sale_qty
OTHER_DATE = re.compile(r"creat|updat|modifi|added|publish|new_from|new_to|design|best_before|作成|更新|登録|賞味")
CURRENCY = re.compile(r"[\s_(\[]+(?:in |en )?(eur|usd|gbp|chf|jpy|cad|aud|[€£$¥円])[)\]]?$", re.IGNORECASE)


class Known(NamedTuple):
    meaning: str
    rank: int

    @property
    def includes_tax(self) -> bool:
        return self.meaning == "price" and self.rank < len(_WITH_TAX.split())


_KNOWN = {name: Known(meaning, rank) for meaning, names in _NAMES.items() for rank, name in enumerate(names.split())}


@lru_cache(4096)
def plain(heading: str) -> str:
    """The heading without accents, currency or metres, and with one width of letter."""
    text = unicodedata.normalize("NFKD", heading[:80])
    text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", text))
    return field_name(CURRENCY.sub("", text)).removesuffix("_m")


def known(heading: str) -> Known | None:
    name = plain(heading)
    if name in _KNOWN:
        return _KNOWN[name]
    stem, tag = split_language(name)
    if tag and (found := _KNOWN.get(stem)) and found.meaning in TRANSLATED:
        return Known(f"{found.meaning}_{tag}", found.rank)
    return None


def split_language(name: str) -> tuple[str, str]:
    """Parts "description_french" into "description" and "fr". The language is empty if the name ends in none."""
    for parting in re.finditer("_", name):
        if tag := _language_words().get(name[parting.end() :]):
            return name[: parting.start()], tag
    return name, ""


@lru_cache(64)
def currency_in(heading: str) -> str:
    found = CURRENCY.search(unicodedata.normalize("NFKC", heading[:80]))
    return found[1].upper() if found else ""


@cache
def _language_words() -> dict[str, str]:
    namers = [Locale(code).languages for code in ("fr", "de", "es", "ja")]
    words = {
        plain(word): one.tag
        for one in LANGUAGES.values()
        for word in (one.code, one.name, one.own_name, *(names.get(one.code, one.name) for names in namers))
    }
    del words["no"]  # "Item no" is a number
    return words | {"jp": "ja"}
