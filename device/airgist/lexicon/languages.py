"""The languages that can be summarised: those with a stemmer and word frequencies, written with spaces."""

from typing import NamedTuple

from airgist.errors import AirgistError

ENGLISH, DETECT = "en", "auto"


class Language(NamedTuple):
    name: str  # Snowball's too
    titles: str = ""  # abbreviations whose full stop ends no sentence
    ordinal_dot: bool = False  # "3." is "third"
    frequencies: str = ""  # wordfreq's code, where it is not Whisper's
    shortened: str = "etc"  # abbreviations that may end a sentence


LANGUAGES = {
    "ar": Language("arabic"),
    "ca": Language("catalan", "sr sra dr dra"),
    "cs": Language("czech", "dr ing mgr prof sv tzv např", True),
    "da": Language("danish", "hr fr dr ca kl nr bl.a", True),
    "de": Language(
        "german",
        "dr prof hr fr st nr bzw ca mio mrd tsd vgl ggf evtl inkl exkl zzgl bzgl bspw sog ehem geb gest gem lt mind max"
        " rd abs bd kap tel dipl ing dipl.-ing med z.b d.h u.a v.a z.t i.d.r",
        True,
        shortened="etc usw usf co str jh jhd std min sek jr jun sen ff chr jan feb apr aug sept okt nov dez",
    ),
    "el": Language("greek", "κ κα δρ"),
    "en": Language("english"),
    "es": Language("spanish", "sr sra srta dr dra ee sta"),
    "fa": Language("persian"),
    "fi": Language("finnish", "esim mm ns", True),
    "fr": Language("french", "m mm dr pr st"),
    "hi": Language("hindi", "डॉ"),
    "hu": Language("hungarian", "dr ifj kb pl", True),
    "id": Language("indonesian", "dr prof ir jl"),
    "it": Language("italian", "sig dott prof on avv"),
    "lt": Language("lithuanian", "dr prof šv"),
    "nl": Language("dutch", "dhr mevr dr prof mr bijv"),
    "no": Language("norwegian", "dr ca kl nr bl.a", True, "nb"),
    "pl": Language("polish", "dr prof ul św np tzw"),
    "pt": Language("portuguese", "sr sra dr dra prof"),
    "ro": Language("romanian", "dl dna dr prof sf"),
    "ru": Language("russian", "ул им св проф"),
    "sv": Language("swedish", "dr ca kl nr bl.a t.ex"),
    "ta": Language("tamil"),
    "tr": Language("turkish", "dr prof doç sn", True),
}


def language_code(text: str) -> str | None:
    """Return the code for one such as "de" or "pt-BR", or for an English name. None asks for detection."""
    given = text.strip().lower().replace("_", "-")
    for code, language in LANGUAGES.items():
        if given.partition("-")[0] in (code, language.name, language.frequencies or code):
            return code
    if given != DETECT:
        raise AirgistError(f"{text!r} is not a supported language. Give {DETECT}, or one of: {', '.join(LANGUAGES)}.")
    return None
