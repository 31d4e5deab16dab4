"""The words that people and APIs use for the same thing."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from refactorer.english.words import nouns, stem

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
revision, rev
estimated arrival, estimated delivery, eta
timestamp, ts
last four, last 4
received, recv, rcvd, rx
expiry, expiration, expire, exp
directory, dir
service, svc, serv
category, cat
document, doc
employee, emp
invoice, inv
balance, bal
temperature, temp
location, loc
submitted, submission
published, publication
purchased, bought
canceled, cancellation
resolved, resolution
decided, decision
acquired, acquisition
subscribed, subscription
registered, registration
verified, verification
modified, modification
departed, departure
sold, sale
car, vehicle
microphone, mic
sent, tx
english, en
french, fr
german, de
spanish, es
authentication, auth
""".strip()

# Each line: what an instruction may say, then what a reply may call it. Names after a `|` are a last resort.
_MEANINGS = """
status, state: status, state | stage, phase
assignee: assigned to, assigned | owner, agent
owner: owned by | assignee
author, creator, requester, submitter, reporter, poster, uploader, opener: creator, author, created by, opened by, reporter, requester, requestor, requested by, submitter | caller, user
sender: from
recipient, receiver: to | ship to, shipping, address, destination
time, date: timestamp, datetime
contact person: contact
asking price, list price: price
browser: browser | client
organizer, host: organizer, host
approver: approved by
manager, supervisor, boss: manager, supervisor, reports to
member, people: user, member
rollback: backout
went out, sent, go out: send, sent
saw: seen
dial in: call in
remaining balance, outstanding balance: balance
destination: to
job title: text
seat, license: quantity
happened, occurred: occurred, created, published, timestamp
application: applied
stock: inventory
protected, required, turned on: enabled, required
clock in: start
clock out: end
stage, phase: stage, phase, step | status
deadline, due: due, deadline | breach, target, expiry
title, subject, headline, topic: title, subject, topic | summary, short description, name
summary: short description | title, subject, description
name: title, label | summary, subject, login, username
full address: formatted address
full name: real name, formatted name | display name, name
display name: full name | name
job title, role, position: title, job title, position, role
description, detail: body, detail, about | summary, note, text, memo, purpose
message, text, content, body: text, body, content, message | description
preview, snippet, excerpt: preview, snippet, excerpt
note, comment, memo, remark: note, comment, memo, remark
username, handle, login: login, username, handle, screen name | principal name
password, passcode, pin: password, passcode, pin
price, cost, charge, fee: price, cost | amount, fee, charge, total
amount, total, sum, value, worth, grand total: amount, total, total price, total amount | value, price
price, amount, cost, total: money
owed, owing, outstanding, unpaid, left to pay: amount remaining, remaining, outstanding, balance | amount due
balance: balance | remaining, outstanding, amount due
paid, payment: payment, paid | financial
left, remaining, available: remaining, available | balance
type, kind, category, sort: type, kind | category, class
priority, urgency, severity, urgent: priority, urgency, severity
created, creation, opened, filed, raised, submitted, made, placed, added, posted, uploaded, issued, joined, requested, logged, reported, registered, sent, booked, ordered, signed up, set up, came, written: created, creation | opened, submitted, inserted, added
updated, modified, changed, edited, touched: updated, modified | edited, changed
closed, resolved, completed, finished, done, fixed, solved: closed, resolved, completed, finished | ended, done
start, begin, began, starting, kick off: start, begin | from, effective
left: leave
office: office location
user impact: impact
take effect: effective from, effective, start
check in: check in | start, arrival
check out: check out | end, departure
exchange rate: rate
end, finish, stop, over: end, finish | stop, until
expire, expiry, run out, lapse, end, valid until, good until: expiry, expiration, expire, exp, valid until, valid to, valid through | end
renew, renewal: renewal, period end | next billing
arrived, received, came, got: received | delivered, arrival
signed, logged, sign, log, signin, logon, login: login, sign in, logon, log in
seen, active, check, checked, checkin, activity, online, synced: seen, activity, active, contact, check in, sync
hired, joined, started, start: hire | start
customer, client, buyer, payer: customer, client, buyer, payer | contact, account
vendor, supplier, merchant, seller, payee: vendor, supplier, merchant, seller, payee | contact
company, employer, business, organization: company, organization, business | account
team, group: team, group | department
attendee, participant, guest, invitee, people: attendee, participant, guest, invitee | member
rsvp, response: response status, rsvp
phone, mobile, cell: mobile, cell | phone
work phone, office phone, business phone: work phone, office phone, business phone
work email, business email: work email, business email
city, town: city, town, locality, city locality, admin area 2
state, province, region: state, province, state province, region, administrative district, admin area 1
street: street, address line 1, line 1, address 1
location, place, venue, office, room, site: location, place, venue, office | address, room
folder, directory: folder | parent
duration, long, length, last, took, take: duration, length
size, big, large: size | byte
count, number, total: count, total | quantity, size
quantity, unit: quantity, unit | count
reason, cause: reason, cause, justification
label, tag: label, tag
photo, picture, image, avatar: photo, picture, image, avatar
website, homepage, site: website, homepage | url
link, url: html url, web url, web link, permalink, web view link, permalink url, web | src
active, enabled, on: active, enabled
deleted, removed, deactivated: deleted, removed, deactivated
verified, confirmed, valid: verified, confirmed, valid
read, unread: read, unread
done, complete, finished: completed, done
private, public: private, public | visibility
recurring, repeat: recurring, recurrence
star: stargazer
brand, network: brand
manufacturer, make, brand: manufacturer, make | vendor
memory, ram: memory, ram
disk, storage: disk, storage
carrier, courier: carrier, tracking company
error, failure: error, failure
number, key, reference: number, key | id
id: key, number
shipping, delivery, ship: shipping, delivery
currency: currency code, iso code | unit
rating, score: rating, score
probability, likelihood, chance: probability
source, origin: source, origin
branch: ref
born: birthday, birth, birthplace
salary, pay, compensation: salary, pay rate, compensation
approval status, request status, processing status, account status, employment status, delivery status, workflow status, verification status, validation status, shipment status: status, state
""".strip()

# Each line: what someone did, after "who", then what a reply may call them.
_ROLES = """
assigned, working, responsible, handling, handled: assignee, assigned | owner, agent
own, owned: owner, owned | assignee
created, opened, filed, raised, submitted, made, wrote, written, posted, uploaded, reported, requested, asked, sent, triggered, performed, started, placed, booked: creator, author, created by, opened by, reporter, requester, requestor, submitter, actor | caller, user, user name
sent: from, sender
recipient: to | customer, contact
beneficiary: requested for, recipient | customer, contact
organized, hosting, running: organizer, host
approved: approver
called: caller
manage: manager, supervisor, reports to
attending, invited, coming: attendee, participant, guest, invitee
""".strip()

# Names for the record that a reply is about.
_RECORDS = """
ticket, issue, incident, case, request, task
booking, appointment, reservation, meeting, event
user, person, employee, member, worker, account, profile, people, staff, colleague
invoice, bill
leave, time off, pto, absence, vacation
file, document, attachment, asset, artifact
message, sms, text, email
payment, transaction, charge
order, purchase
item, line, line item, product
channel, conversation
pull request, pr, pull
merge request, mr
opportunity, deal, opp
computer, device, laptop, machine, asset
repository, repo
movie, film
bank, institution
expense, report, claim
envelope, agreement, contract
""".strip()

SPELLING_COST = 0.12
MEANING_COST = 0.4

_RUN_TOGETHER = re.compile(
    r"(?!(?:candi|vali|man|consoli|accommo|proto|sur|over|life|tele|head|sub|en)(?:date|type|name|time|phone|title))([a-z]{3,})(date|time|name|type|count|code|number|phone|email|title)(?<!account)(?<!discount)"
)


@lru_cache(maxsize=8192)
def terms(text: str) -> Words:
    """Singular words, with those that APIs run together (`duedate`) taken apart."""
    parts = (_RUN_TOGETHER.fullmatch(word) or (word, word, "") for word in nouns(text))
    return tuple(word for part in parts for word in (part[1], part[2]) if word)


def is_akin(one: str, other: str) -> bool:
    """Forms of one word, also where the stemmer parts them: `settled` and `settlement`."""
    short, long = sorted((stem(one), stem(other)), key=len)
    return short == long or (
        len(short) > 4 and long.startswith(short) and long[len(short) :] in ("ement", "eri", "at", "ion")
    )


def stems(words: Words) -> Words:
    return tuple(map(stem, words))


def _names(text: str) -> list[Words]:
    return [terms(name) for name in text.split(",")]


@cache
def substitutes(for_people: bool) -> dict[Words, dict[Words, float]]:
    """For the stems of a name, the other names that it may stand for, each with its cost."""
    table: dict[Words, dict[Words, float]] = defaultdict(dict)
    for line in [*_MEANINGS.splitlines(), *_ROLES.splitlines() * for_people]:
        said, called = line.split(":")
        for name in _names(said):
            for rank, others in reversed(list(enumerate(called.split("|")))):
                known = table[stems(name)]
                known.update(
                    (other, min(known.get(other, 9.0), MEANING_COST + 0.35 * rank))
                    for other in _names(others)
                )
    for names in map(_names, _SPELLINGS.splitlines()):
        for name in names:
            table[stems(name)].update(dict.fromkeys(names, SPELLING_COST))
    return dict(table)


def other_names_for_record(words: frozenset[str]) -> frozenset[str]:
    groups = ({word for name in _names(line) for word in name} for line in _RECORDS.splitlines())
    return frozenset(word for group in groups if group & words for word in group)
