"""English word lists, folded to lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words("""
    a an the this that these those some any each every either neither no all both few many much more most
    less least several such other others another own same enough
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she
    her hers herself it its itself they them their theirs themselves one ones
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
    who whom whose which what whatever whoever when whenever where wherever why how
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll
    it's it'd it'll they're they've they'd they'll that's that'll that'd there's here's who's what's where's
    let's isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't can't couldn't won't
    wouldn't shouldn't ain't gonna wanna gotta 'cause cause 'kay kay
    about above across after against along among amid around as at before behind below beside besides between
    beyond by despite down during except for from in inside into like near of off on onto out outside over
    per since than through throughout till to toward towards under unlike until up upon via with within without
    and or nor but so yet because although though while whereas whether if unless then else
    not also just only even still already again ever never always often sometimes usually now here there
    very too quite rather really actually basically perhaps maybe probably almost however therefore thus
    meanwhile instead anyway indeed well back away once ago soon later
    yes yeah yep nope okay ok oh ah alright right sure please
    say says said saying tell tells told get gets got getting go goes going went gone come comes came
    make makes made take takes took taken put think thought know knew mean want wants see let
    thing things stuff lot lots kind sort bit way according including
    mr mrs ms
""")

FILLERS = _words("um umm uh uhh uhm er erm ehm eh hm hmm hmmm mm mmm mhm mm-hmm mm-hm uh-huh huh")

# In capitals these are names, not the function words or fillers that they fold to.
ACRONYMS = _words("US WHO IT ER")

# Followed by a name or a number, so their full stop ends no sentence.
TITLES = _words("""
    mr mrs ms dr prof st mt ft gen col lt sgt capt cpl maj adm cmdr pfc gov sen rep rev fr hon pres supt det
    vs jan feb aug sept oct nov dec
""")


def _wording(phrases: str) -> re.Pattern[str]:
    """Regular expressions, separated by commas, that match whole words."""
    return re.compile(rf"(?<![a-z])(?:{'|'.join(p.strip() for p in phrases.split(','))})(?![a-z])")


# Adverts, sponsors' credits and trailers.
SALES_WORDING = _wording(r"""
    buy, shop, order (?:now|today|online|yours), book (?:now|today|online|your), call (?:now|today|us|free|\d+),
    visit, come (?:in|on down|down|and see|to), download (?:the|our), sign up, subscribe, join (?:us|today|now),
    try (?:it|our|the new|one), ask (?:for|about|your), search for, go to, switch (?:to|today), get (?:your|yours|a free),
    sale, offers?, deals, discounts?, bargains?, savings?, save, free, half.price, (?:%|percent) off, prices?,
    (?:only|just|from) [$£€]?\d+, \d+\.99, a month, interest.free, finance, quote, guarantee\w*, warranty, money back,
    hurry, don't miss, limited time, while (?:stocks|supplies) last, ends (?:soon|\w+day), today only, this weekend,
    terms, conditions apply, see (?:store|website|dealer), for details, subject to, participating, promo, code,
    com, dot com, co\.uk, www, website, online, in.store, stores?, showroom, dealer, delivery, delivered,
    your (?:local|nearest|home|family|car|first|next|money), you(?:'ll)? (?:love|deserve), our (?:new|friendly|experts?|customers|range),
    best, perfect, delicious, fresh, amazing, unbeatable, quality, brand.new, great value, treat yourself,
    tired of, looking for, why (?:not|wait|pay), we've got, we have, sponsored by, brought to you by,
    tune in, coming up, only on, right here on, tickets
""")

NEWS_WORDING = _wording(r"""
    said, says, told, according to, reports?, reported, announced, correspondent, spokes\w+, officials?, police,
    government, ministers?, president, council, parliament, court, election, authorities, union, scientists,
    killed, died, injured, arrested, accused, yesterday, last (?:night|week|month|year), news, headlines, bulletin,
    forecast, temperatures, showers, rose, fell, analysts, is expected, are expected
""")

WARNING_WORDING = _wording(r"""
    warnings?, evacuat\w+, emergency, alert, take (?:shelter|cover), higher ground, danger to life, advised, advisory,
    urged, residents, recall\w*, missing, boil, outage, do not (?:drive|travel|drink|enter|approach), stay indoors
""")
