"""The languages of NAOqi's voices, and the shipped texts that visitors read. texts.yaml holds those."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml
from babel import Locale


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
        return self.name in _TEXTS["tablet"]["title"]

    def texts(self, page: str) -> dict[str, str]:
        """The texts of the "tablet" or the "sign", in English if they have no translation."""
        return {key: versions.get(self.name, versions["English"]) for key, versions in _TEXTS[page].items()}


_TEXTS = yaml.safe_load(Path(__file__).with_name("texts.yaml").read_bytes())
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
