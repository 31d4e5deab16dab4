"""The terminals of the grammar for instructions."""

from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.words import singular

AUDIENCE = (
    r"(?:to )?(?:the (?:help desk|on-call|(?!(?:date|time|day|person|reason|name|id)\b)\w+)(?= (?:the|only|just|their|its|wh(?!ich)\w+|how|everything)\b)"
    r"|(?<=tell\s)(?:the \w+(?= which\b)|\w+(?= the\b))|the user|them|me|us|users|people)(?!'s)"
)
SELECTING = (
    r"(?:show|display|list|include|return|present|give|provide|report|output|surface|share|tell|print|extract|pull|pick|"
    r"say(?= (?:whether|who|when|how many|how much)\b)|(?:(?<='d\s)|(?<=would\s))like|select|confirm|needs?|wants?|grab|relay|reveal|expose|see|know|contains?|consists? of|have|state|get|fetch|map|recap|"
    r"cover|enumerate|post|announce|call|bring|hand|pass|spit|echo)(?: (?:out|back|up|over|along|on))?(?: to (?:see|know))?"
    r"|(?:respond|reply|answer|come back) (?:only |back )?(?:with|using)|stick to(?! (?:the )?(?:facts|point|basics|plain|english))|focus (?:only )?on|(?:send|read|write) (?:back|out)"
    r"|(?:(?:do not|don't|never) (?:show|include|return|display) anything|show nothing|(?:hide|omit) everything) (?:except(?: for)?|but|other than|apart from|besides)"
    r"|(?:limit|restrict|trim|keep|narrow|cut|boil) (?:it|this|the \w+|your \w+) (?:down )?to|cares? (?:only )?about|(?:is|are) interested in"
    r"|(?:let|inform) (?:the )?\w+ (?:know|see|of|about)|remind (?:them|the \w+) of|offer(?= the user the)|explain(?= (?:why|who|when|what|how many)\b)|(?:introduce|describe|identify) (?:the|each|every) \w+ (?:with|by|using)|summari[sz]e (?:[\w']+ ){1,3}?(?:with|using|by)"
)
# These as often open advice on style, so they select only if what follows turns out to name fields.
MAYBE_SELECTING = (
    r"use|keep|say|note|read|send|summari[sz]e|mention|describe|identify|indicate|highlight|name|add|take"
)
LEAD_IN = (
    r"(?:(?:please|pls|just|only|simply|then|also|always|and|now|first|next|finally|all|we|i|they|you|the user|users|should|"
    r"must|can|could|would|will|really|like to|i'd|we'd|they'd|they'll|need to|want to|it|it's enough to|to|"
    r"make sure (?:to|you)|be sure to|remember to|(?:the|your) (?:\w+ )??(?:response|reply|answer|summary|output|message|card)|"
    r"(?:(?:the|our) )?(?:(?!(?:if|when|do|not|never|no)\b)[\w-]+ )??(?!(?:not|never|i|we|they|you)\b)[\w-]+(?= (?:only |just |really )?(?:needs|wants|cares|should (?:see|get)|need|want|care)\b))\b(?!'),?~)*"
)
LABEL = (
    r"what to (?:show|include|return|display)~:|(?:the )?(?:only )?(?:\w+ )?(?:fields?|columns?|details|attributes|things?|info)(?: (?:to|i|we|they|that|of) \w+(?: \w+)?| needed| wanted)?"
    r"(?: worth \w+)?(?: (?:are|is)~:?|~:| [-–—])|(?:needed|required|wanted|only|just|output|summary)~:|only|just|nothing but"
)
ANNOUNCEMENT = (
    r"(?:these|the following|those|exactly these)(?: (?:two|three|four|five|[0-9]))?(?: (?:fields?|details|items|columns|values|things|information|info|keys))?"
    r"|(?:the )?(?:fields?|keys|columns?)(?=~:| [\w`\"']+(?:,| and))|(?:two|three|four|five) (?:fields|things)|(?:is|are)(?! (?:it|they)\b)"
)
SOURCE = r"(?:from|in|of) (?:the|this) (?:api )?(?:response|reply|results?|output|payload|data|json)"
SCOPE = r"(?:for|of|on|from|about|under) (?:each|every|all)(?: of)?(?: the)?|per(?!-)"
EVERYTHING = (
    r"(?:everything|all|every|the (?:whole|full|entire|complete))(?: else)?(?P<what>(?: [\w']+){0,7}?),?~"
    r"(?:(?:but|and|just) (?:just )?(?:leave out|omit|hide|skip|drop|exclude)|except(?: for)?|but(?: not)?|apart from|other than|besides|"
    r"excluding|minus|without|aside from|leaving out|omitting|save for|with the exception of)~:?"
)
HIDING = r"omit|hide|skip|drop|exclude|leave out|remove|strip(?: out)?|(?:do not|don't) (?:show|include)"
THE_REST = r"[,;.]?~(?:and |but |then )?(?:(?:show|keep|include|return|display) (?:everything else|(?:all )?the rest|all other fields)|everything else (?:is fine|can stay|stays))"
NOTHING_ELSE = (
    r"(?:and |but )?(?:(?:show|include) )?(?:nothing (?:else|more)|no (?:other|extra) (?:fields|details|data|information)|that(?:'s| is) (?:it|all)(?: (?:i|we) need)?|(?:only|just) (?:those|these)(?: two| three| four)?|only|please|thanks"
    r"|(?:(?:do not|don't|never) (?:show|include|display|mention|return|add)|omit|hide|ignore|skip|drop|leave out|exclude) "
    r"(?:(?:any|every)thing else|the rest|(?:any|all)(?: the)? other (?:fields?|details|data|information))"
    r"|leave (?:everything else|the rest) out)(?: (?:is|are) needed| matters)?"
)
ENOUGH = (
    r"(?:is|are) (?:all|enough|the only|sufficient|what)\b[^,;]*|(?:will do|suffices?|matters?|(?:is|are) needed)"
    r"|(?:should|must) be (?:shown|displayed|returned|included|listed)"
)
LAYOUT_WORD = r"tables?|list|bullets?|bullet points?|sentences?|paragraphs?|lines?|liner|tone|voice|manner|way|style|markdown|plain text|words|checklist|rows?"
HOLDER_WORD = rf"{LAYOUT_WORD}|summary|timeline|grid|card|message|recap|overview|rundown|confirmation|digest|english|spanish|french|german|language"
FORMAT_TAIL = (
    rf"(?:in|as|using|with|on(?= (?:an?|one|its|their|separate|new|the same|two|three)\b)) (?:[\w,'-]+ ){{0,5}}?(?P<layout>{HOLDER_WORD})(?! (?:id|items?|name|count|body|text|type|number|brand))"
    r"|in (?:bold|italics?|(?:all )?caps|capitals|(?:upper|lower|title)~case|backticks|brackets|parentheses|quotes|a code|code|full|local|their|"
    r"the user's|the format|(?:\S+ )?format|utc|[ecmp][sd]?t|dollars|euros|usd|hours|minutes|days|seconds|[kmg]b|(?:that|this|\w+ing|\w+al) order|plain|a |an )"
    r"|as(?! (?:well|of))|like|(?<!the\s)formatted|rounded|sorted|grouped|ordered|written|spelled|converted|masked|separated|(?:with|to) (?:\w+ )?decimals?|with (?:an?|no) |without"
    r"|at the (?:top|end|bottom)|(?:prominent|clear|brief|polite|concise|plain|warm|neat|cheerful)ly|verbatim|exactly as|side by side|so that|so they|first(?=~(?:$|[,;]))"
)
PREPOSED = r"(?:in|on|at|to|from|for|by|with) (?=(?:which|what|whom)\b)"
QUESTION = r"whether|if|who|whom|whose|when|what|where|why|how|which"

_STYLE_VERB = (
    r"use|keep|be|put|write|make|avoid|do not|don't|never|wish|thank|begin|bold|round|convert|apologi[sz]e|remind|ask|"
    r"congratulate|sound|speak|stay|render|highlight|warn|finish|suggest|explain|wrap|invite|reassure|always|then|formatted|"
    r"written|laid out|sorted|grouped|ordered|rounded|using|keeping|without|but|unless|so|each (?:on|in|as)|one (?:\w+ )?(?:per|each|to a)|greet|refer|"
    r"skip|omit|hide|strip|remove|exclude|replace|translate|present|show|tell|say|let|encourage|mention|spell|capitali[sz]e|truncate|separate|separated|"
    r"give|include|provide|reply with|respond|answer|treat|try|lay|lead with|bullet(?= the)|tabulate|italici[sz]e|shorten|summari[sz]e|abbreviate|emphasi[sz]e|"
    r"call (?:it|them|out)|go easy|nothing|not|all in|ideally|preferably|\w+est first|most \w+ first|\w+ly(?! \w)|(?:but )?(?:short|brief|friendly|polite) and"
)
# These verbs also name fields: "start date", "order number".
_NOUN_LIKE = (
    r"end|start|order|group|format|close|link|flag|offer|display|sort|prefix|mask|point|sign|leave|add|stop|limit|cap|list|"
    r"mark|number|label|note|address|rank|drop|cut|trim|quote|state|report|return|phrase|word|open|top|put"
)
_FIELD_AFTER_ALL = r"(?:finish|begin|stay|render|invite|wrap|answer|reply|round|treat|lay) (?:time|date|name|id|number|code|status|type|reason|count|url|text|duration)(?=~(?:$|[,;]|and\b))"
_OBJECT_FOLLOWS = r" (?:the|an?|it|them|with|by|each|every|all|any|as|out|off|after|at|that|those|these|yourself|alphabetically|[a-z]+s (?:with|as|in|by|to))"
_ASKS_FOR_A_FLAG = r"if (?:it|they|there|the \w+)(?:'s|'re|'ve| is| are| has| have| was| were)[^,;]*(?=$|,~(?:and |whether |if |when |who |the |its ))"


def opens_style(text: str, position: int) -> bool:
    """Whether an imperative about tone or format starts here, rather than the name of a field."""
    if after(f"{_ASKS_FOR_A_FLAG}|{PREPOSED}|{_FIELD_AFTER_ALL}", text, position):
        return False
    if after(_NOUN_LIKE, text, position) and not after("format~:", text, position):
        return (
            after(rf"(?:{_NOUN_LIKE}){_OBJECT_FOLLOWS}|link to (?:the )?\w+ (?:in|as|with)", text, position)
            is not None
        )
    opening = rf"format~:|{NOTHING_ELSE}|(?:please |also |just )?(?:{_STYLE_VERB})|with(?! (?:its|their))|in(?![-\s]\w+$)|as|if|no(?!\.| of)"
    return phrase(opening).match(text, position) is not None


def is_narrowed(words: str) -> bool:
    """Whether a noun has a clause that says which ones are meant, as in "tasks that are open"."""
    return mentions(r"\w+ (?:that|which|who|whose|where)", words) and not after(QUESTION, words, 0)


def is_about_all_records(words: str) -> bool:
    """Whether it asks for one thing of several, as "the number of invoices" and "the total of the lines" do."""
    parts = phrase(r"(\w+) (?:of|for|across) (?:\w+ )*?(\w+)$").search(words)
    return parts is not None and singular(parts[1]) == parts[1] and singular(parts[2]) != parts[2]
