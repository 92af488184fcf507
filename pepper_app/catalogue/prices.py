"""Which price Pepper gives for a product. It gives one only when it is sure of it, and else says why not."""

from dataclasses import dataclass, field
from functools import cache
from zoneinfo import ZoneInfo

from pepper_app.catalogue.columns import PRICING
from pepper_app.catalogue.dates import TIME_WAS_SET, Clock, is_blank, moment
from pepper_app.catalogue.listing import Listing
from pepper_app.catalogue.money import RANGE, Price, PriceReader, UnsureError
from pepper_app.catalogue.reader import Catalogue
from pepper_app.catalogue.row import Row
from pepper_app.languages import Language


@dataclass(frozen=True)
class Quote:
    price: Price = field(default_factory=Price)
    old_price: Price = field(default_factory=Price)  # during a sale
    doubt: str = ""  # a sentence for staff: why there is no price, or why a sale was not counted
    line: int = 0  # of the row that the doubt is about


class Pricer:
    def __init__(
        self, catalogue: Catalogue, language: Language, currency: str | None, zone: str | None, clock: Clock
    ) -> None:
        reader = PriceReader(language, currency or "", catalogue.decimal_marks, catalogue.encoding)
        self._read_cell = cache(reader.read)
        self._catalogue, self._zone, self._clock = catalogue, ZoneInfo(zone) if zone else None, clock
        # Only East Asia and Sweden put a year of two digits first.
        year_first = language.locale.date_formats["short"].pattern.startswith("y")
        orders = catalogue.date_orders
        self._orders = [order for order in orders if year_first or order != "ymd"] or orders
        self._quotes: dict[int, Quote] = {}

    def quote(self, listing: Listing) -> Quote:
        """A product with variants costs from the least of their prices to the most."""
        quotes = [quote for row in listing.priced if (quote := self._of_row(row)).price or quote.doubt]
        if unsure := next((quote for quote in quotes if not quote.price), None):
            return unsure
        if len(quotes) < 2:
            return quotes[0] if quotes else Quote()
        if all(quote == quotes[0] for quote in quotes):
            return quotes[0]
        amounts = [money for quote in quotes if (money := quote.price.money)]
        if len(amounts) < len(quotes) or len({money.currency for money in amounts}) > 1:
            doubt = "Its rows have prices that cannot be compared. Give each a name of its own."
            return Quote(doubt=doubt, line=listing.line)
        low, high = (pick(amounts, key=lambda money: money.amount) for pick in (min, max))
        return Quote(Price((low,) if low.amount == high.amount else (low, RANGE, high)))

    def _of_row(self, row: Row) -> Quote:
        if row.line not in self._quotes:
            try:
                self._quotes[row.line] = self._sure_quote(row)
            except UnsureError as error:
                self._quotes[row.line] = Quote(doubt=str(error), line=row.line)
        return self._quotes[row.line]

    def _sure_quote(self, row: Row) -> Quote:
        if row.is_shifted:
            raise UnsureError("Its row has more values than it should. Put quotes around any that holds a comma.")
        for heading, meaning in row.columns.missing.items():
            if meaning in PRICING:
                raise UnsureError(f"The list no longer has the column '{heading}'. Choose its columns again.")
        usual = self._read(row, "price")
        quote = self._on_sale(row, usual) or self._with_old_price(row, usual)
        for number in self._catalogue.doubted:
            if quote.price and row.casts_doubt(number):
                heading, cell = row.columns.header[number], row.cell(number)
                raise UnsureError(
                    f"The column '{heading}' has '{cell[:60]}', which may change it. Say what that column means."
                )
        if not (quote.price or quote.doubt) and row.get("price"):
            raise UnsureError(f"The list has '{row.get('price')}' for it. Write what it costs.")
        return quote

    def _read(self, row: Row, meaning: str, like: Price | None = None) -> Price:
        currency = like.money.sign if like and like.money else ""
        return self._read_cell(row.get(meaning), row.currency(meaning) or currency)

    def _on_sale(self, row: Row, usual: Price) -> Quote | None:
        if not row.has_sale or not self._is_on(row) or not (sale := self._read(row, "sale_price", usual)):
            return None
        if not (sale.money and usual.money and sale.money.currency == usual.money.currency):
            cell = row.get("sale_price")
            raise UnsureError(f"Its sale price, '{cell}', cannot be compared with its usual one. Write two amounts.")
        if sale.money.amount < 1 and self._catalogue.hides_formats:
            raise UnsureError("Its sale price may be a percentage, which an .xls file hides. Save the list as .xlsx.")
        if sale.money.amount > usual.money.amount:
            return Quote(usual, doubt="Its sale price is the higher one, so Pepper gives the usual one.", line=row.line)
        return Quote(sale, usual) if sale.money.amount < usual.money.amount else None

    def _with_old_price(self, row: Row, price: Price) -> Quote:
        if not row.get("old_price"):
            return Quote(price)
        try:
            now, old = price.money, self._read(row, "old_price", price)
        except UnsureError:
            return Quote(price)
        is_higher = now and old.money and old.money.currency == now.currency and old.money.amount > now.amount
        return Quote(price, old if is_higher else Price())

    def _is_on(self, row: Row) -> bool:
        """A sale is known to be on, or off, only if every way to read its dates says so."""
        starts, ends = row.sale_dates
        if is_blank(starts) and is_blank(ends):
            return True
        if not self._clock.has_passed(TIME_WAS_SET):
            raise UnsureError("It has a sale with dates, and the robot's clock is not set. Set the date.")
        answers = set()
        for order in self._orders:
            started = is_blank(starts) or self._has_passed(starts, order, is_end=False)
            ended = not is_blank(ends) and self._has_passed(ends, order, is_end=True)
            answers.add(False if ended or started is False else None if None in (started, ended) else True)
        if answers not in ({True}, {False}):
            dates = RANGE.join(filter(None, (starts[:40], ends[:40])))
            raise UnsureError(f"It is not clear whether its sale, '{dates}', is on. Write dates as 2027-03-31.")
        return answers == {True}

    def _has_passed(self, text: str, order: str, is_end: bool) -> bool | None:
        when = moment(text, order, self._zone, is_end)
        return self._clock.has_passed(when) if when else None
