"""The languages of NAOqi's voices, and the tablet's texts."""

from dataclasses import dataclass
from functools import cached_property

from babel import Locale

from pepper_app.translation import PAGES, VISITORS, has_part, translate

# Each reaches the tablet's page, and a site may reword it by its key.
TABLET_TEXTS = {
    "title": "Hello!",
    "welcome": "Look at me, then at anything on display, and I will tell you about it.",
    "browse": "Touch a product to find out more.",
    "away": "I am taking a break. Our team will be glad to help you.",
    "notice": "My camera works out where you are looking. It keeps no pictures and recognises nobody.",
    "which": "Which one do you mean?",
    "how": "Touch it here, or answer with a nod or a shake of your head.",
    "say": "Say its name, or touch it here.",
    "listens": "I listen for short answers, and record no sound.",
    "instead": "Or did you mean this?",
    "back": "Back",
    "more": "More",
}


@dataclass(frozen=True)
class Language:
    name: str  # as NAOqi names it
    code: str  # as a web page does
    own_name: str
    code_page: str = "cp1252"  # in which Excel saves a plain CSV file there

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code, sep="-")

    @property
    def tag(self) -> str:
        """As it ends the meaning of a list's column, such as name_pt_br."""
        return self.code.lower().replace("-", "_")

    @property
    def is_translated(self) -> bool:
        """For visitors."""
        return has_part(self.code, VISITORS)

    @property
    def has_staff_pages(self) -> bool:
        return has_part(self.code, PAGES)

    @property
    def tablet_texts(self) -> dict[str, str]:
        return {key: translate(english, self.code) for key, english in TABLET_TEXTS.items()}


ENGLISH = Language("English", "en", "English")
LANGUAGES = {
    language.name: language
    for language in (
        ENGLISH,
        Language("French", "fr", "Français"),
        Language("German", "de", "Deutsch"),
        Language("Spanish", "es", "Español"),
        Language("Arabic", "ar", "العربية", "cp1256"),
        Language("Brazilian", "pt-BR", "Português do Brasil"),
        Language("Chinese", "zh", "中文", "gb18030"),
        Language("Czech", "cs", "Čeština", "cp1250"),
        Language("Danish", "da", "Dansk"),
        Language("Dutch", "nl", "Nederlands"),
        Language("Finnish", "fi", "Suomi"),
        Language("Greek", "el", "Ελληνικά", "cp1253"),
        Language("Italian", "it", "Italiano"),
        Language("Japanese", "ja", "日本語", "cp932"),
        Language("Korean", "ko", "한국어", "cp949"),
        Language("MandarinTaiwan", "zh-TW", "國語", "cp950"),
        Language("Norwegian", "no", "Norsk"),
        Language("Polish", "pl", "Polski", "cp1250"),
        Language("Portuguese", "pt", "Português"),
        Language("Russian", "ru", "Русский", "cp1251"),
        Language("Swedish", "sv", "Svenska"),
        Language("Turkish", "tr", "Türkçe", "cp1254"),
    )
}
