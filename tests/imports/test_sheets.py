import pytest

from clara.imports.sheets import sheet_from_text
from clara.store.tables import Company, Policy, Property


def facts(text):
    return [fact.text for fact in sheet_from_text("faq.md", text).facts]


@pytest.mark.parametrize(
    "text",
    [
        "## Is there a gym?\n\nYes.",
        "Q: Is there a gym?\nA: Yes.",
        "**Q: Is there a gym?**\r\n\r\n**A:** Yes",
        "1. Is there a gym? Yes.",
        "• Is there a gym?\n  - Yes.",
        "Is there a gym?\nYes.",
        "| Question | Answer |\n|--|--|\n| Is there a gym? | Yes. |",
    ],
)
def test_a_bare_yes_keeps_its_question(text):
    (fact,) = sheet_from_text("faq.md", text).facts
    assert fact.question == "Is there a gym?"
    assert "gym" in fact.text
    assert "Yes" in fact.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Elm Court FAQ\n## Pets\n- $300 deposit\n- Pets must be leashed.",
            ["Pets: $300 deposit.", "Pets must be leashed."],
        ),
        ("## Rules\nNO SMOKING", ["Rules: NO SMOKING."]),
        ("PARKING\n$60 a month", ["Parking: $60 a month."]),
        ("Rent includes:\n\n* water\n* trash", ["Rent includes: water, trash."]),
        ("- Dogs are welcome, except:\n  - wolf hybrids", ["Dogs are welcome, except: wolf hybrids."]),
        ("The gym is free.\nThe pool opens in May.", ["The gym is free.", "The pool opens in May."]),
        (
            "The gym is free for residents and\nfor one guest.",
            ["The gym is free for residents and for one guest."],
        ),
        ("Parking is ~~$50~~ **$60**. <!-- ask Nora -->", ["Parking is $60."]),
        (
            "Apply [online](https://elm.example/apply) today.",
            ["Apply online (https://elm.example/apply) today."],
        ),
        (
            "| Pet | Deposit | Monthly |\n|-|-|-|\n| Dogs | $300 | $35 |",
            ["Dogs, deposit: $300; monthly: $35."],
        ),
        ("---\nowner: Nora\n---\nNo smoking", ["No smoking."]),
    ],
)
def test_each_fact_stands_alone(text, expected):
    assert facts(text) == expected


def test_what_cannot_be_used_is_named_by_line():
    sheet = sheet_from_text(
        "faq.md", f"## Is there a gym?\n\n## Pool\n\n{'Very long. ' * 100}\n\n```\ncode\n```"
    )
    assert sorted(rejection[:7] for rejection in sheet.rejections) == ["line 1:", "line 5:", "line 7:"]
    assert sheet.facts == []


def test_the_samples_are_read_whole(alder):
    reports = [alder.load(name, only="Alder Flats") for name in ("faq.md", "faq.csv", "policies.txt")]
    assert [(len(report.learned), report.rejections) for report in reports] == [(7, []), (3, []), (3, [])]


def test_a_newer_sheet_replaces_only_the_sheet_of_that_name_at_that_property(alder):
    alder.load("faq.md", "Parking is $50.\n\nThe gym is free.", only="Alder Flats")
    alder.load("faq.md", "Parking is $20.", only="Mill House")
    alder.load("pets.md", "Cats are welcome.", only="Alder Flats")
    report = alder.load("FAQ.md", "Parking is $60.\n\nThe gym is free.", only="Alder Flats")
    assert report.counts == {"policies": {"added": 1, "retracted": 1, "unchanged": 1}}
    assert alder.one(Policy, status="retracted").text == "Parking is $50."


def test_an_unlawful_line_is_rejected_and_income_follows_the_setting(alder):
    text = "The gym is free.\n\nThe top floor is adults only.\n\nWe take no vouchers."
    report = alder.load("faq.md", text, only="Mill House")
    assert [rejection[:7] for rejection in report.rejections] == ["line 3:", "line 5:"]
    assert alder.one(Policy).text == "The gym is free."
    alder.change(alder.one(Company), settings={"protect_source_of_income": False})
    assert len(alder.load("faq.md", text, only="Mill House").rejections) == 1


def test_a_csv_can_name_the_property_of_each_row(alder):
    alder.load("policies.csv", "Property,Topic,Policy\nMill House,Parking,$20 a month")
    assert (
        alder.one(Policy, text="Parking: $20 a month.").property_id
        == alder.one(Property, name="Mill House").id
    )
