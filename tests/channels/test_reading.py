"""Reading whole mails: charsets, parts, ids, who vouches for them, machines, leads and limits."""

import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.channels.mail import limits
from clara.channels.mail.reading import Lead, SetAside, read_file, read_mail
from tests.standins.mail import bounce_of, compose

DANA = "Dana Reyes <Dana@Maple.example>"


def raw(headers="", body="It's $80.", sender=DANA):
    body = body if isinstance(body, bytes) else body.encode()
    return f"{headers}\nFrom: {sender}\n\n".lstrip().encode() + body


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ("iso-8859-1", "cp1252", "It’s 80 € – señor"),
        ("us-ascii", "utf-8", "Sí 👍"),
        ("no-such-charset", "utf-8", "Sí"),
        ("gb2312", "gb18030", "停车费是八十元 镕"),
        ("ks_c_5601-1987", "cp949", "주차 가능"),
        ("iso-2022-jp", "iso-2022-jp", "駐車場"),
        ("koi8-r", "koi8-r", "Парковка"),
        ("utf-16", "utf-16", "Sí"),
    ],
)
@pytest.mark.parametrize("kind", ["plain", "html"])
def test_any_charset_is_read(declared, actual, text, kind):
    headers = f"Content-Type: text/{kind}; charset={declared}\nContent-Transfer-Encoding: base64"
    assert read_mail(raw(headers, base64.encodebytes(text.encode(actual)))).text == text


def test_people_and_threads_are_read_from_untidy_headers():
    mail = read_mail(
        raw(
            "Subject: =?utf-8?q?Re:_Jos=C3=A9?=\n y Peña\nTo: "
            "undisclosed-recipients:;\nCc: A@x.example, b@x.example\n"
            "Delivered-To: a@x.example\nIn-Reply-To: =?utf-8?q?=3Clong?=\n =?utf-8?q?id=40x=3E?=\n"
            "References: <1@x>,<2@\n x> <longid@x>\n"
            "X-Microsoft-Original-Message-ID: <0@x>\nMessage-ID: bare@x",
            sender="=?utf-8?q?Pe=C3=B1a=2C_boss=40maple=2Eexample?= <Jose@Home.example>",
        )
    )
    assert (mail.sender_name, mail.sender) == ("Peña, boss@maple.example", "jose@home.example")
    assert (mail.subject, mail.recipients) == ("Re: José y Peña", ("a@x.example", "b@x.example"))
    assert (mail.message_id, mail.replies_to) == ("<bare@x>", ("<longid@x>", "<2@x>", "<1@x>", "<0@x>"))


def test_a_mail_without_an_id_gets_the_same_one_on_each_delivery():
    first, again, other = (read_mail(one) for one in (raw(), raw("Received: again"), raw(body="$85")))
    assert first.message_id == again.message_id != other.message_id


def test_attachments_are_named_and_never_read():
    mail = compose(DANA, "Before the photo")
    mail.add_attachment(b"\xff\xd8", "image", "jpeg", filename="baño.jpg", disposition="inline")
    mail.add_attachment("after it", disposition="inline")
    mail.add_attachment("Rent is $1", filename="notes.txt")
    mail.add_attachment(
        compose("lee@maple.example", "Rent is $2", headers={"Auto-Submitted": "auto-replied"})
    )
    read = read_mail(mail.as_bytes())
    assert (read.kind, read.text) == ("human", "Before the photo\nafter it")
    assert read.attachments == ("baño.jpg", "notes.txt", "unnamed message/rfc822")


def test_an_empty_plain_part_gives_way_to_the_html():
    mail = compose(DANA, " ")
    mail.add_alternative("<p>It's $80.</p>", subtype="html")
    assert read_mail(mail.as_bytes()).text == "It's $80."


@pytest.mark.parametrize(
    ("receiver", "results", "authenticated"),
    [
        ("mx", ["mx; dmarc=pass (p=NONE) header.from=maple.example"], True),
        ("mx", ["MX 1;\n dkim=pass header.i=@maple.example; dmarc=none"], True),
        ("mx", ['mx; spf=pass (ok; really) smtp.mailfrom="dana@maple.example"'], True),
        ("mx", ["filter; none", "mx; dmarc=pass header.from=maple.example"], True),
        ("", ["mx; dmarc=pass header.from=maple.example"], False),
        ("mx", [], False),
        ("mx", ["mx.other; dmarc=pass header.from=maple.example"], False),
        ("mx", ["mx; dmarc=fail", "mx; dmarc=pass header.from=maple.example"], False),
        ("mx", ["mx; dkim=pass header.d=notmaple.example; dmarc=pass header.from=other.example"], False),
        ("mx", ["mx; spf=pass smtp.mailfrom=maple.example; dmarc=fail header.from=maple.example"], False),
        ("mx", ["mx; spf=fail (x; dmarc=pass header.from=maple.example )"], False),
        (
            "mx",
            ['mx; spf=fail smtp.mailfrom="x; dmarc=pass header.from=maple.example "@other.example'],
            False,
        ),
        ("microsoft", ["spf=pass smtp.mailfrom=x; dmarc=pass action=none header.from=maple.example;"], True),
        ("microsoft", ["spf=pass smtp.mailfrom=maple.example; dmarc=none header.from=maple.example"], False),
        ("microsoft", ["dmarc=none", "dmarc=pass header.from=maple.example"], False),
        ("microsoft", ["mx; dmarc=pass header.from=maple.example"], False),
        ("mx", ["dmarc=pass header.from=maple.example"], False),
    ],
)
def test_only_the_configured_receiver_can_vouch_for_a_sender(receiver, results, authenticated):
    headers = "\n".join(f"Authentication-Results: {result}" for result in results)
    assert read_mail(raw(headers), receiver).authenticated is authenticated


def test_nobody_vouches_for_a_mail_with_two_senders():
    headers = "Authentication-Results: mx; dmarc=pass header.from=maple.example\nFrom: lee@maple.example"
    assert not read_mail(raw(headers), "mx").authenticated


@pytest.mark.parametrize(
    ("headers", "kind", "bulk"),
    [
        ("Auto-Submitted: auto-replied (vacation)", "auto_reply", True),
        ("Subject: Respuesta automática: 4B", "auto_reply", True),
        ("X-MS-Exchange-Inbox-Rules-Loop: dana@maple.example\nSubject: Away", "auto_reply", True),
        ("X-Autoreply: yes", "auto_reply", True),
        ("Subject: Read: 4B\nReturn-Path: <>", "receipt", True),
        ("Content-Type: text/calendar; method=REPLY\nAuto-Submitted: auto-generated", "receipt", True),
        ("List-Unsubscribe: <mailto:leave@x.example>", "human", True),
        ("Precedence: bulk", "human", True),
        ("Precedence: list\nList-Id: <leasing.maple.example>\nX-Google-Group-Id: 1", "human", False),
        ("Auto-Submitted: no\nX-Auto-Response-Suppress: All", "human", False),
        ("Subject: Out of office: Monday and Tuesday", "human", False),
        ("Subject: RE: Automatic reply: 4B", "human", False),
        ("Subject: Undeliverable package in the lobby", "human", False),
        ("Subject: Read: the new pet policy", "human", False),
        (
            "X-MS-Exchange-Inbox-Rules-Loop: leasing@maple.example\nAuto-Submitted: auto-generated",
            "human",
            False,
        ),
    ],
)
def test_machines_are_told_from_people(headers, kind, bulk):
    mail = read_mail(raw(headers))
    assert (mail.kind, mail.bulk) == (kind, bulk)


@pytest.mark.parametrize(
    ("action", "kind", "failed"),
    [("failed", "bounce", ("lee@maple.example",)), ("delayed", "bounce", ()), ("delivered", "receipt", ())],
)
def test_a_report_names_the_mail_and_only_a_failure_names_the_address(action, kind, failed):
    original = compose("clara@maple.example", "4B?", to="Lee@maple.example")
    mail = read_mail(bounce_of(original, action))
    assert (mail.kind, mail.failed, mail.replies_to) == (kind, failed, (original["Message-ID"],))


def test_a_read_receipt_names_the_mail_that_was_read():
    headers = 'Content-Type: multipart/report; report-type=disposition-notification; boundary="b"'
    body = "--b\nContent-Type: message/disposition-notification\n\nOriginal-Message-ID: <1@x>\n\n--b--"
    mail = read_mail(raw(headers, body))
    assert (mail.kind, mail.replies_to) == ("receipt", ("<1@x>",))


def test_an_unstructured_bounce_blames_nobody_in_the_returned_mail():
    body = (
        "This message was created automatically by mail delivery software.\n"
        "\nlee@maple.example 550 unknown\n\n"
        "Received: by mx\nMessage-ID: <1@x.example>\nFrom: clara@maple.example\n\nomar@home.example is asking"
    )
    mail = read_mail(raw("Subject: failure notice", body, "MAILER-DAEMON@mx.example"))
    assert (mail.kind, mail.failed, mail.replies_to) == ("bounce", ("lee@maple.example",), ("<1@x.example>",))


OMAR = Lead("Omar Haddad", "omar@home.example", "(512) 555-0142", "Is 4B free?")
FIELDS = "Name: Omar Haddad\nEmail: Omar@home.example\nPhone: (512) 555-0142\nMessage: Is 4B free?"
SITE = "Listings <no-reply@listings.example>"


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("", FIELDS + "\n\n© Listings. Unsubscribe"),
        ("Auto-Submitted: auto-generated\nList-Unsubscribe: <mailto:x@listings.example>", FIELDS),
        ("", FIELDS.replace(": ", "\n").replace("Name\nOmar ", "First Name\nOmar\nLast Name\n")),
        ("Reply-To: Omar Haddad <omar@home.example>", "Phone: (512) 555-0142\nIs 4B free?"),
        ("", "From: Omar Haddad <omar@home.example>\nTel: (512) 555-0142\nMessage Body:\nIs 4B free?"),
        (
            "Content-Type: text/html",
            "<table><tr><td>" + FIELDS.replace(": ", "<td>").replace("\n", "<tr><td>"),
        ),
    ],
)
def test_a_listing_sites_lead_names_the_prospect(headers, body):
    mail = read_mail(raw(headers, body, SITE))
    assert (mail.kind, mail.bulk, mail.lead) == ("human", False, OMAR)


def test_a_lead_keeps_the_sites_other_details_and_may_have_only_a_phone():
    lead = read_mail(raw("", "Name: Omar\nPhone: 512-555-0142\nComments: A tour?\nUnit: 4B", SITE)).lead
    assert lead == Lead("Omar", "", "512-555-0142", "A tour?\n\nUnit: 4B")


@pytest.mark.parametrize(
    ("headers", "body", "sender"),
    [
        (
            "",
            "My roommate:\nName: Lee Park\nEmail: lee@home.example\nPhone: 512-555-0143",
            "omar@home.example",
        ),
        ("", FIELDS, "omar@home.example"),
        ("Reply-To: omar.h@home.example", "Is 4B free?", "omar@home.example"),
        ("Reply-To: help@listings.example", "Your invoice is ready.", SITE),
        ("Reply-To: sales@carpets.example\nList-Id: <carpets>", "Big sale!", "carpets@mailer.example"),
        ("Reply-To: lee@home.example\nAuto-Submitted: auto-replied", FIELDS, DANA),
        ("Reply-To: help@desk.example\nAuto-Submitted: auto-generated\nSubject: Re: 4B", "Noted.", SITE),
    ],
)
def test_other_mail_is_no_lead(headers, body, sender):
    assert read_mail(raw(headers, body, sender)).lead is None


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: bytes(limits.MAX_BYTES + 1), "40,000,000 bytes"),
        (lambda: raw(body="\n" * 1_000_001), "1,000,000 lines"),
        (lambda: b"Content-Type: message/rfc822\n\n" * 5_000, "20 levels of nesting"),
        (lambda: raw("Content-Type: multipart/mixed; boundary=b", "--b\n\nx\n" * 501), "500 parts"),
        (lambda: raw("To: " + "a@x, " * 7_000), "characters in one header"),
        (lambda: raw("X: y\n" * 5_001), "5,000 headers"),
        (lambda: raw(f"X: {'y' * 30_000}\n" * 11), "characters of headers"),
        (lambda: raw(body="x" * 2_000_001), "bytes of text"),
        (lambda: raw(body="x\n" * 20_002), "lines of text"),
        (lambda: raw(body="word " * 20_001), "characters of new text"),
        (lambda: raw("Content-Type: text/html", "<div>" * 5_000), "levels of HTML nesting"),
        (lambda: b"\xd0\xcf\x11\xe0 a Word file", "not an email"),
        (lambda: b"", "not an email"),
    ],
)
def test_mail_past_a_limit_is_set_aside_with_the_reason(make, reason):
    with pytest.raises(SetAside, match=reason):
        read_mail(make())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SetAside, match=r"cannot read .*gone\.eml"):
        read_file(tmp_path / "gone.eml")


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.booleans(), st.lists(st.tuples(st.integers(0, 700), st.binary(max_size=6)), max_size=6))
def test_damaged_mail_is_read_into_storable_text_or_set_aside(is_bounce, damage):
    original = {"From": "clara@maple.example", "To": "lee@maple.example", "Message-ID": "<1@x>"}
    lead = raw("Subject: =?utf-8?b?U8Ot?=\nContent-Type: text/html; charset=utf-8", f"<p>{FIELDS}", SITE)
    data = bytearray(bounce_of(original) if is_bounce else lead)
    for at, noise in damage:
        data[at % len(data) : at % len(data) + 2] = noise
    try:
        mail = read_mail(bytes(data), "mx")
    except SetAside as aside:
        assert aside.reason
    else:
        assert (
            b"\0"
            not in " ".join([mail.text, mail.subject, mail.sender, mail.message_id, *mail.failed]).encode()
        )
