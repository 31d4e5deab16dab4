"""The words around a predicate that make it a rule, or show that it is none. Text is respelled first."""

from refactorer.english.words import nouns


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(nouns(text))


# Verbs after which the predicate is about the subject itself.
LINKING = (
    "be|is|are|being|have|has|having|contain\\w*|consist\\w*|compris\\w+|composed|made|lies?|land|falls?|stay|remain|go|goes"
    "|come|amount|match(?:es)?|follows?|look|measure|equal|conform|adhere|comply|total|range[sd]?|runs?|numbered|include"
)
# Verbs of the one who gives the value.
GIVING = (
    "give[sn]?|provide[sd]?|enter(?:s|ed)?|pick(?:s|ed)?|choose|chooses|chosen|select(?:s|ed)?|elect|types?|suppl(?:y|ies|ied)"
    "|submit(?:s|ted)?|request(?:s|ed)?|specif(?:y|ies|ied)|sets?|use[sd]?|using|pass(?:ed)?|add(?:ed)?|name[sd]?|list(?:ed)?"
    "|order(?:ed)?|book(?:ed)?|written|write|stated|formatted|expressed|represented|says?|wants?|asks? for|keep|kept|left|cited|dated|scheduled?"
)
# Verbs of whatever the value must get past.
ADMITTING = (
    "accept(?:s|ing)?|allow(?:s|ing)?|permits?|supports?|takes?|taking|holds?|manages|fits?|lets?|handles?|handling|process(?:ing)?|process(?:es)?"
    "|offers?|stocks?|carry|carries|sells?|knows?|gives? us|recogni[sz]es?|understands?|books|admits?"
)
REQUIRING = (
    r"must|shall|should|ha(?:s|ve) to|needs?|needed|requires?|required|(?:is|are) to(?= be)|obligatory|mandatory|necessary"
    r"|subject to|demands|ensure|make sure|insists? on|expected|wants|always|restrict|limit(?= (?:it|this|them))|keep|enforce"
)
PERMITTING = r"can|may|valid|allowed|allowable|acceptable|accepted|admitted|permitted|permissible|possible|supported|get to|works"
DENYING = "not|no|never|nothing|nobody|none|neither"
REFUSING = (
    r"reject(?:s|ed)?|refuse[sd]?|decline[sd]?|den(?:y|ies|ied)|throws? it out|disallow\w*|blocks?|blocked|bounce[sd]?|turn(?:s|ed)? (?:\w+ )?(?:down|away)"
    r"|chokes?|fails?|errors?(?: out)?|invalid|forbid\w*|prohibit\w*|barred|unacceptable|unsupported|push back on"
)
_NOT_TAKEN = (
    r"(?:not|never|unable to) (?:(?:be|being|get|even|currently|an?|also|really|always|to|going|have|considered) ){0,2}(?:accept\w*|allow\w*|permit\w*|valid|possible|support\w*|admitted|process\w*|entertain\w*|eligible|treated"
    r"|recogni[sz]ed|taken?|work|fit|submit\w*|save|go through|exists?|an option|available|ok|okay|foreseen|bookable|booked|filed|offered|order|let)"
)
ASKING_AGAIN = (
    r"re-?(?:ask|prompt|enter|type|try|submit)|(?:ask|prompt|demand|try|choose|pick|request|type)\w* (?:\w+ ){0,4}?(?:again|newly|afresh|anew|one more time"
    r"|once more|another|(?:an? )?(?:new|second|different|valid|shorter|longer|later|earlier|smaller|correct(?:ed)?|proper)(?= \w))|for correction|send (?:it |them )?back"
    r"|(?:them|user|to) (?:correct|rectify|re-?send|fix|shorten|trim|rephrase|revise|expand|cut it down|re-?type)|revert to the user|reformulate|repeat the question|sent back|push back|ask (?:\w+ ){0,2}for (?:a bit )?more|(?:pick|for) something (?:shorter|else)|throws? an? (?:error|4[0-9]{2})|(?:say|tell them) no"
)
# What is said of a value that is turned down.
REFUSED = rf"(?<!not\s)(?<!not\sbe\s)(?:{REFUSING})|{_NOT_TAKEN}|{ASKING_AGAIN}|a (?:\w+ )?no|no good|non-starter|off limits|(?:is|are) (?:out|wrong)(?! of)"
# Sent about a value that was taken: it is the case that is turned down.
NOTICE_OF_REFUSAL = r"(?:reject(?:ion)?|decline|denial|refusal) (?:letter|notice|e-?mail|template)|(?:reject|decline|deny|refuse) the (?:applica(?:nt|tion)|candidate|loan|deal|vendor|lead)"
COMPARATIVES = "more|less|fewer|over|under|above|below|sooner|later|earlier|older|closer|nearer|further|longer|shorter|higher|lower|bigger|smaller|larger|heavier"
THE_REST = rf"otherwise|else|others?|another|outside|out of|beyond|wrong|invalid|incorrect|not|different|rest|too|broken|non-\w+|false|bad|off|{COMPARATIVES}"
CLOSING = (
    r"(?:not \w+ an?|no) third option|no (?:exceptions?|others?|fourth|fifth|third|free text|custom|write-ins?|substitut\w+)|nowhere else|not allowed~: any other|nothing (?:else|outside|beyond|in between|more|past)"
    r"|is (?:it$|all$|(?:the|your) (?:whole |full |complete )?(?:list|lot))|closed list|(?:these|those) are the only|only (?:these|those)(?: \w+)? (?:are|is) (?:valid|allowed|accepted|possible)|nothing off the scale|it is locked"
    r"|not (?:\w+ ){0,2}any(?:thing)? (?:else|others?)|nothing \w+er|the only ones|(?:must|has to) (?:be one of|come from) (?:them|those|these)(?: [a-z]+)?$"
)
HEDGING = (
    r"usual\w*|typical\w*|normal\w*|ideal\w*|prefer\w*|recommend\w*|suggest\w*|advis\w+|generally|roughly|approx\w*|about|around|mostly"
    r"|often|commonly|average|aim|try|tries|target|goal|might|probably|maybe|best|good|healthy|standard|customary|convention\w*|guid(?:e|ance|eline)s?"
    r"|defaults?|e\.?g|example|instance|such as|like|including|etc|think|was|were|had|used to|previous\w*|former\w*|old (?:policy|rule|limit)|soft|spec|norm|preset|nicer?|expects|expected(?! format)|ballpark|rated|customar\w+|ordinar\w+|tends?|likely|estimated?|rough|sweet spot|benchmark|optimal|reasonable|encouraged|should ideally"
)
SUPPOSING = "if|when|whenever|where|unless|while|provided|in case|depending|depends|once|until|as long as"
COMPARING = r"up to|at (?:most|least)|than|max(?:imum)?(?: of)?|min(?:imum)?(?: of)?|under|over|exceed\w*"
SCOPING = "for|with|without|on|in|at|during|after|before|under|over|per|as|by|from|outside|within|among"
EXCEPTING = (
    "unless|except|excepting|but|though|although|however|whereas|whereby|otherwise|or|apart|aside|barring|excluding|save|yet"
    "|provided|depending|depends|if|when|until|without|subject|other than"
)
# What happens to a value that is let in.
HANDLING = (
    r"reimburs\w+|cover\w*|pays?|paid|refund\w*|fund\w*|subsidi\w+|(?<=only\s)matches|(?<=we\s)match|show\w*|display\w*|return\w*|print\w*|stor(?:e|es|ed)(?! only)"
    r"|retain\w*|sen[dt]s?|notif\w+|charg\w+|bill\w*|approv\w+|sign\w*|guarantee\w*|promis\w+|accru\w+|count(?:s|ed)|pull\w*|fetch\w*|search\w*|read\w*"
    r"|generat\w+|warn\w*|flag\w*|rout\w+|escalat\w+|round\w*|expens\w+|pag(?:e|es|ed)|cc|log(?:s|ged)?|track\w*|index\w*|see|care|check\w*|need to"
)
FILLER = (
    r"(?:both|either)(?: ends?| values| dates| days| limits)?(?: are| is)? (?:inclusive|included|ok|okay|fine|allowed|count)|inclusive(?:ly)?|no exceptions?"
    r"|(?:born )?(?:today|same[-\s]day)(?: itself)?(?: is)? (?:ok|okay|fine|allowed|acceptable|included|counts)|i'?m afraid|(?:we are |i'?m )?sorry|sadly|obviously|please|lol|period|full stop"
    r"|of course|unfortunately|not more not less|(?:not?|never) (?:more|less)|not one more|(?:the )?(?:limits|ends|bounds) included|in total|(?:and )?not today|today (?:does not count|is not included)|no|(?:decimals|fractions) (?:too|included|(?:are )?(?:ok|fine|allowed))|if need be|hard (?:limit|cap|stop|rule)|strict(?:ly)?|in (?:that|this) order|(?:counted )?from today|[a-c]"
)

FUNCTION_WORDS = vocabulary(
    """a an the this that these those it its they their them we us our you your i me s of to in at on for as from with into
    and be is are being been has have do does did will would there here also just please kindly note so simply really actually
    absolutely strictly currently now still even ever only any anything something anywhere somewhere all each every one ones
    either which who what said such same up get gets got by out obviously honestly sadly physically exactly precisely both following among"""
)
# Words that say nothing about which thing is meant.
RULE_WORDS = vocabulary(
    """value field parameter param property input answer entry response reply slot user requester someone figure selection choice option
    submission request claim order booking call batch run transaction time once go single complete hard absolute actual total overall whole
    range limit length size long number count amount inclusive inclusively included end rule constraint validation requirement format
    thing work important attention warning alphanumeric ascii policy optional system form api tool portal backend gateway ok okay fine character string text integer type
    utf 8 iso 8601 utc gmt decimal numeric imposed enforced possibility period encoded encoding unicode full well properly written scale altogether apiece"""
)
REFUSAL_WORDS = vocabulary(
    """if when case then or politely polite gently try tell them say explain why apologise apologize revert version detail meet
    rule than let through those look fit work reach proceed continue move ahead go thing kind back off until employee rep person list
    correction conform conforming returned nor no shorter another new different one more again need sorry own invent instead
    manager nearer bad needed match corrected option short long high low big small early late can give giving like bit"""
)
