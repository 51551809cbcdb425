"""The classes of common English words, by which a phrase's edges are found and a subject is told from other words."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("""
    a an the this these those some any each every another no my our your his her its their several many both
""")

PREPOSITIONS = _words("""
    about above across after against along among amid around as at before behind below beside between beyond by
    despite during except for from in inside into like near of on onto outside over per since than through throughout
    to toward towards under unlike until upon via with within without according including following
""")

CONJUNCTIONS = _words("""
    and or nor but so because although though while whereas whether if unless that which who whom whose when where why
    how what cuz
""")

NEGATIONS = _words("""
    not no never nobody nothing none neither nor cannot isn't aren't wasn't weren't hasn't haven't hadn't don't
    doesn't didn't can't couldn't won't wouldn't shouldn't ain't if unless whether deny denies denied denying doubt
    doubts false falsely myth rumor rumors rumour rumours suppose imagine pretend
""")

AUXILIARIES = _words("""
    am is are was were be been being have has had do does did can cannot could may might must shall should will would
    isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't can't couldn't won't wouldn't shouldn't i'm
    i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's she's it's they're they've they'll that's
    there's gonna
""")

# These are seldom nouns. Each also stands for its forms in -s and -ing; those in -ed are told by their ending.
_PLAIN_VERBS = _words("""
    accept accuse achieve acknowledge add admit adopt advise affect afford agree allow announce anticipate appear
    apply appoint appreciate approve argue arrive ask assume assure attend avoid become begin believe belong bring buy
    carry catch choose come compare complain confirm consider contain continue convince create decide declare defend
    deliver deny depend describe deserve destroy determine develop die disagree discover discuss earn eat enable
    encourage enjoy ensure enter establish examine exist expand expect explain fail feel fill find finish follow
    forget gather generate get give go grab grow guess hang happen hate hear hold hope identify ignore imagine improve
    include indicate insist intend introduce invest invite involve join keep kill know learn leave let listen look
    lose maintain make manage mean meet mention need obtain occur operate pick prefer prepare pretend prevent produce
    propose protect prove provide publish pull put raise reach read realise realize receive reckon recognise recognize
    recommend reduce refer reflect refuse reject rely remain remember remind remove replace represent require respond
    reveal save say see seek seem sell send serve sit solve speak spend stand start stay stop suffer suggest suppose
    take talk teach tell tend thank think threaten throw try turn understand urge use wait want warn wear win wish
    wonder worry write
""")
_IRREGULAR_VERBS = _words("""
    ate became began begun blew blown born borne bought broke broken brought built came caught chose chosen dealt done
    drank drawn drew driven drove dug eaten fallen fed fell felt fled flew flown forgot forgotten fought found froze
    gave given gone got gotten grew grown heard held hid hidden hit hung hurt kept knew known laid led left lent lit
    lost made meant met paid ran rang risen rode rose said sang sank sat saw seen sent set shook shown shut slept sold
    sought spent spoke spoken stole stolen stood struck stuck sung swept swore taken taught thought threw thrown told
    took tore torn understood went woke won wore worn written wrote agreed died used sued tied lied owed aged freed
""")
_NOUNS_IN_ING = _words("""
    hearing meeting spending teaching learning reading writing killing warning
""")


def _forms(verb: str) -> tuple[str, ...]:
    if verb.endswith("y") and verb[-2] not in "aeou":
        return verb, verb[:-1] + "ies", verb + "ing"
    third = verb + "es" if verb.endswith(("s", "sh", "ch", "o")) else verb + "s"
    return verb, third, verb + "ing", verb.removesuffix("e") + "ing", verb + verb[-1] + "ing"


VERBS = frozenset({form for verb in _PLAIN_VERBS for form in _forms(verb)} - _NOUNS_IN_ING).union(_IRREGULAR_VERBS)

# However often they come, these do not say what a story is about.
VAGUE_WORDS = _words("""
    sir ma'am madam mister miss mate buddy dude bro guy guys folks fellow fella lady ladies gentleman gentlemen man
    men woman person people friend friends dear honey y'all hello hi hey bye goodbye thanks welcome sorry wow gosh
    geez damn hell heck shit fuck fucking crap ass blah huh whoa ooh yay yup nah cuz kinda sorta dunno etc a.m p.m
    o'clock zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
    trillion tens hundreds thousands millions billions trillions dozen dozens couple half quarter double twice bunch
    ton tons loads plenty percent percentage cent cents dollar dollars bucks first second third fourth fifth sixth
    last next monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight morning
    afternoon evening night day days week weeks weekend month months year years decade decades time times hour hours
    minute minutes seconds moment moments period past future beginning end part parts number numbers amount example
    examples instance fact facts point points question questions answer answers idea ideas reason reasons matter
    matters issue issues problem problems case cases situation place places area areas side type types kinds sorts
    ways term terms course sense basis regard respect relation level levels result results piece pieces rest whole
    total name word words chance detail details aspect context view opinion difference position approach opportunity
    story stories statement comment comments spokesman spokeswoman spokesperson correspondent reporter oftentimes
    caller callers listener listeners slide versus anymore anywhere everywhere somewhere nowhere alongside regarding
    somehow forever together ahead forward apart alone otherwise overall plus new old good great big small long short
    high low little large huge giant tiny massive better best bad worse worst bigger biggest larger largest smaller
    higher highest lower longer older greater greatest early earlier late latest recent former current previous prior
    different important able unable possible impossible likely real true false wrong nice fine cool awesome amazing
    wonderful fantastic terrific incredible excellent perfect beautiful lovely terrible awful horrible crazy weird
    stupid funny fun interesting exciting happy glad sad proud afraid aware ready easy easier hard harder difficult
    tough simple clear obvious certain particular specific general main major full entire complete actual similar
    various multiple single additional extra further usual normal common special significant serious strong fair
    pretty super quick fast slow close far available necessary appropriate worth due willing positive negative okay
    favorite favourite love loves
""")

# What follows one of these is an adjective or an adverb.
DEGREE_WORDS = _words("""
    very too so quite rather really pretty totally absolutely extremely fairly how
""")

# Adjectives that their endings do not give away. They can open a key phrase, but are none by themselves.
ADJECTIVES = _words("""
    key free public local social private federal central foreign legal illegal financial economic domestic global
    official senior junior young rich poor safe modern popular natural original physical mental digital potential
    annual daily weekly monthly basic standard regular average active effective expensive cheap heavy light hot cold
    warm wide deep open dead alive sick healthy busy quiet smart clever fresh clean dirty rare unique direct correct
    incorrect faster slower stronger weaker cheaper richest online overseas primary internal external relevant
    efficient consistent independent permanent constant urgent violent present absent nearby upcoming ongoing
""")
