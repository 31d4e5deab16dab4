"""The words that people and APIs use for the same thing."""

from collections import defaultdict
from functools import cache, lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from refactorer.prose.words import nouns

Words = tuple[str, ...]

# Each line: names for one thing. They stand in for each other at next to no cost.
_SPELLINGS = """
id, identifier, sid, uuid, guid, uid, gid
number, num, no, nbr, nr
description, desc, descr
quantity, qty
amount, amt
address, addr
message, msg
email, mail, e mail, email address
phone, telephone, tel, phone number
time zone, tz, timezone
organization, organisation, org
department, dept
repository, repo
reference, ref
account, acct
manager, mgr
maximum, max
minimum, min
average, avg
percent, percentage, pct
information, info
configuration, config
application, app
administrator, admin
transaction, txn
language, lang
previous, prev
first name, given name, forename
last name, family name, surname
zip, zip code, postal code, postcode, post code
url, link, href, uri, permalink
date of birth, birth date, birthday, dob
color, colour
canceled, cancelled
license, licence
two factor, 2fa, mfa
operating system, os
purchase order, po
latitude, lat
longitude, lng, lon
destination, dest
source, src
environment, env
version, ver
timestamp, ts
last four, last 4
expiry, expiration, expire, exp
""".strip()

# Each line: what an instruction may say, then what a reply may call it.
_MEANINGS = """
status, state: status, state, stage
deadline, due: due, deadline, breach, target, expiry
title, subject, headline: title, subject, summary, name, short description, topic
summary: short description, title, subject, description
name: title, label, login, username
full name: real name, display name, name, formatted name
job title, role, position: title, job title, position, role
description, detail: body, summary, detail, note, text, memo, about
message, text, content, body: text, body, content, message
note, comment, memo, remark: note, comment, memo, remark
username, handle, login: login, username, handle, screen name, user name
price, cost, charge, fee: price, cost, amount, fee, charge
amount, total, sum, value: amount, total, value
price, amount, cost, total: money
balance, owed, owing, outstanding: balance, due, outstanding, remaining
paid: payment
left, remaining, available: remaining, available, balance
type, kind, category, sort: type, kind, category
priority, urgency, severity: priority, urgency, severity
created, creation, opened, filed, raised, submitted, made, placed, added, posted, uploaded, issued, joined, requested, logged, reported, registered, sent, booked, ordered: created, creation, opened, submitted, inserted, added
updated, modified, changed, edited, touched: updated, modified, edited, changed
closed, resolved, completed, finished, done: closed, resolved, completed, finished, ended
start, begin, began: start, begin, from, effective
end, finish, stop, over: end, finish, stop, until
expire, expiry: valid until, valid to, valid through, end
hired, joined: hire, start
assigned, assignee, owner, own, working, responsible, handling: assignee, assigned, owner, agent
author, creator, created, opened, filed, raised, submitted, made, wrote, written, posted, uploaded, reported, requested, requester, submitter, reporter, poster, uploader: creator, author, created by, opened by, reporter, requester, requestor, submitter, caller, user
sender, sent: from, sender
recipient, receiver: to, recipient
organizer, host, organized, hosting: organizer, host
manager, supervisor, boss, report: manager, supervisor, reports to
customer, client, buyer, payer: customer, client, buyer, payer, contact
vendor, supplier, merchant, seller: vendor, supplier, merchant, seller, contact
company, employer, business, organization: company, organization, business
attendee, participant, guest, invitee, people: attendee, participant, guest, invitee, member
phone, mobile, cell: mobile, phone, cell
city, town: city, town, locality, admin area 2
state, province, region: state, province, region, administrative district, admin area 1
street: street, address line 1, line 1
location, place, venue, office: location, place, venue, office, address
duration, long, length, last, took, take: duration, length
size, big, large: size, byte
count, number, total: count, total, quantity, size
quantity, unit: quantity, unit, count
reason, cause: reason, cause, justification
label, tag: label, tag
photo, picture, image, avatar: photo, picture, image, avatar
website, homepage, site: website, homepage, url
active, enabled, on: active, enabled
deleted, removed, deactivated: deleted, removed, deactivated
verified, confirmed, valid: verified, confirmed, valid
star: stargazer
brand, network: brand
error, failure: error, failure
number, key, reference: id, key, number
id: key, number
shipping, delivery, ship: shipping, delivery
currency: unit
""".strip()

# Names for the record that a reply is about.
_RECORDS = """
ticket, issue, incident, case, request, task
booking, appointment, reservation, meeting, event
user, person, employee, member, worker, account, profile, people, staff, colleague
invoice, bill
leave, time off, pto, absence, vacation
file, document, attachment
message, sms, text, email
payment, transaction, charge
order, purchase
item, line, line item, product
channel, conversation
pull request, pr, pull
""".strip()

SPELLING_COST = 0.05
MEANING_COST = 0.45

_STEMMER = EnglishStemmer()


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


def stems(words: Words) -> Words:
    return tuple(map(stem, words))


def _names(text: str) -> list[Words]:
    return [nouns(name) for name in text.split(",")]


@cache
def substitutes() -> dict[Words, dict[Words, float]]:
    """For the stems of a name, the other names that it may stand for, each with its cost."""
    table: dict[Words, dict[Words, float]] = defaultdict(dict)
    for line in _MEANINGS.splitlines():
        said, called = map(_names, line.split(":"))
        for name in said:
            # The likelier names come first.
            table[stems(name)].update(
                (other, MEANING_COST + 0.02 * rank) for rank, other in enumerate(called)
            )
    for names in map(_names, _SPELLINGS.splitlines()):
        for name in names:
            table[stems(name)].update(dict.fromkeys(names, SPELLING_COST))
    return dict(table)


def other_names_for_record(words: frozenset[str]) -> frozenset[str]:
    groups = ({word for name in _names(line) for word in name} for line in _RECORDS.splitlines())
    return frozenset(word for group in groups if group & words for word in group)
