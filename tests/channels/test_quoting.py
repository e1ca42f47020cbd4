"""Finding the new words in the layouts of well-known mail programs, as imitated here."""

import pytest

from clara.channels.mail.reading import read_file

WHO = "Clara <clara@maple.example>"
OLD = "Is parking $75 a month?"
NEW = "On the 5th it goes up to $80"

ATTRIBUTIONS = [
    f"On Mon, Jan 4, 2027 at 3:05\u202fPM {WHO} wrote:",
    "On Mon, Jan 4, 2027 at 3:05 PM Clara at Maple Court Apartments <\nclara@maple.example> wrote:",
    f"On Mon, Jan 4, 2027 at 3:05 PM {WHO}\nwrote:",
    "On Monday, January 4, 2027, 3:05 PM, Clara at Maple\nCourt <clara@maple.example> wrote:",
    "On 1/4/27 3:05 PM, Clara wrote:",
    f"On Jan 4, 2027, at 3:05 p.m.,\n{WHO} wrote:",
    "On January 4, 2027 at 3:05:00 PM, Clara (clara@maple.example) wrote:",
    f"On Jan 4 2027, at 3:05 pm, {WHO} wrote:",
    "In a message dated 1/4/2027 3:05:00 P.M. Central Standard Time,\nclara@maple.example writes:",
    f"{WHO} wrote on 01/04/2027 03:05:00 PM:",
    f"{WHO} writes:",
    f"Quoting {WHO}:",
    f"--- On Mon, 1/4/27, {WHO} wrote:",
    f"---- On Mon, 04 Jan 2027 15:05:00 -0600 {WHO} wrote ---",
    "---- Clara wrote ----",
    f">>> {WHO} 1/4/2027 3:05 PM >>>",
    f"2027-01-04 15:05 GMT-06:00 {WHO}:",
    "Jan 4, 2027, 15:05 by clara@maple.example:",
    "El lun, 4 ene 2027 a las 15:05, Clara (<clara@maple.example>) escribió:",
    "El lun., 4 de enero de 2027 3:05 p. m., Clara <\nclara@maple.example> escribió:",
    f"Em seg., 4 de jan. de 2027 às 15:05, {WHO}\nescreveu:",
    f"Le lun. 4 janv. 2027 à 15:05, {WHO} a\nécrit\xa0:",
    "Am 04.01.2027 um 15:05 schrieb Clara\n<clara@maple.example>:",
    f"{WHO} schrieb am Mo., 4. Jan. 2027,\n15:05:",
    f"Il giorno lun 4 gen 2027 alle ore 15:05 {WHO} ha\nscritto:",
    f"Op 4 jan. 2027 om 15:05 heeft {WHO} het volgende geschreven:",
    f"Den mån 4 jan. 2027 kl 15:05 skrev {WHO}:",
    f"pon., 4 sty 2027 o 15:05 {WHO} napisał(a):",
    f"пн, 4 янв. 2027 г. в 15:05, {WHO}:",
    f"Vào Th 2, 4 thg 1, 2027 vào lúc 15:05 {WHO} đã viết:",
    f"{WHO} 于2027年1月4日周一 15:05写道：",
    f"2027年1月4日(月) 15:05 {WHO}:",
    f"2027년 1월 4일 (월) 오후 3:05, {WHO}님이 작성:",
    f"Noong Lun, Ene 4, 2027 nang 3:05 PM, sinulat ni {WHO} ang:",
    f"------- Original Message -------\nOn Monday, January 4th, 2027 at 3:05 PM, {WHO} wrote:",
]
HEADERS = [
    f"{'_' * 32}\nFrom: {WHO}\nSent: Monday, January 4, 2027 3:05 PM\nTo: Dana\nSubject: Parking",
    "From: Clara [mailto:clara@maple.example]\n\nSent: Monday\n\nTo: Dana\n\nSubject: Parking",
    f"*From:* {WHO}\n*Date:* January 4, 2027 at 3:05 PM\n*To:* Dana",
    "Date: Mon, 4 Jan 2027 15:05:00 -0600\nSubject: Parking\n"
    "From: clara@maple.example\nTo: dana@maple.example",
    "Subject: Parking\nTo: dana@maple.example\nFrom: clara@maple.example",
    f"From: {WHO}Sent: Monday, January 4, 2027 3:05 PMTo: DanaSubject: Parking",
    f"De: {WHO}\nEnviado el: lunes, 4 de enero de 2027 15:05\nPara: Dana\nAsunto: Parking",
    f"De\xa0: {WHO}\nEnvoyé\xa0: lundi 4 janvier 2027 15:05\nÀ\xa0: Dana\nObjet\xa0: Parking",
    f"Gesendet: Montag, 04. Januar 2027 um 15:05 Uhr\nVon: {WHO}\nAn: Dana\nBetreff: Parking",
    f"发件人：{WHO}\n发送时间：2027年1月4日 15:05\n收件人：Dana\n主题：Parking",
    f"Saatja: {WHO}\nSaadetud: 4. jaanuar 2027 15:05\nAdressaat: Dana\nTeema: Parking",
    f"---------- Forwarded message ---------\nFrom: {WHO}\nDate: Mon, Jan 4, 2027 at 3:05 PM",
    f"Begin forwarded message:\n\nFrom: {WHO}\nSubject: Parking",
    "----- Forwarded by Dana Reyes/Maple on 01/04/2027 03:05 PM -----",
    "-----Ursprüngliche Nachricht-----",
    "-------- Ursprüngliche E-Mail --------",
    "------------------ 原始邮件 ------------------",
    "##- Please type your reply above this line -##",
]


@pytest.fixture
def read(tmp_path):
    def read(body, suffix=".txt"):
        path = tmp_path / f"mail{suffix}"
        path.write_text(body, encoding="utf-8")
        return read_file(path).text

    return read


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_an_answer_above_or_below_an_attributed_quote(read, attribution):
    assert read(f"{NEW}\n{attribution}\n\n{OLD}") == NEW
    if not attribution.startswith(">>>"):
        assert read(f"{NEW}\n\n{attribution}\n> {OLD}") == NEW
        assert read(f"{attribution}\n> {OLD}\n\n{NEW}") == NEW


@pytest.mark.parametrize("headers", HEADERS)
def test_an_answer_above_copied_headers(read, headers):
    assert read(f"{NEW}\n\n{headers}\n\n{OLD}") == NEW


@pytest.mark.parametrize(
    "body",
    [
        f"{NEW}\n\n> On Jan 4, 2027, at 3:05 PM, {WHO} wrote:\n>\n> {OLD}",
        f"{NEW}\n\nSent from my iPhone\n\nBegin forwarded message:\n\n> From: {WHO}\n> {OLD}",
        f"{NEW}Sent from my Galaxy-------- Original message --------From: {WHO} Date: 1/4/27 {OLD}",
        f"{NEW} On Monday, January 4, 2027, 3:05 PM, {WHO} wrote: {OLD}",
        f"{NEW}\n\nGet Outlook for iOS<https://outlook.example/ios>\n{HEADERS[0]}\n\n{OLD}",
        f"{NEW}\n-- \nDana Reyes, 512-555-0177",
        f"On 1/4/27, 3:05 PM, {WHO} wrote:\n\n    {OLD}\n\n    Thanks\n\n{NEW}",
        f"{NEW}\n\n> {'The covered spaces behind the north building are the ones he is asking'}\n"
        f"about\n> {OLD}",
    ],
)
def test_other_plain_layouts(read, body):
    assert read(body).removesuffix("Sent from my Galaxy") == NEW


def test_inline_answers_are_kept_in_order(read):
    body = f"See below.\n\n{ATTRIBUTIONS[0]}\n> {OLD}\nno, $80\n> Cats?\n\nYes\n\n> Thanks\n\n--\nDana"
    assert read(body).split() == ["See", "below.", "no,", "$80", "Yes"]


@pytest.mark.parametrize(
    "body",
    [
        "The office is closed\nFrom: Monday\nTo: Friday\nso book after that",
        "Her tour:\nDate: Jan 4\nFrom: 3:00\nTo: 3:30",
        "On Monday the owner wrote:\nno dogs over 40 pounds",
        "On 1/4/2027 we inspected.\nThe plumber wrote: all clear",
        "Here is what I wrote:\nparking is $80",
        "Send these to owner@maple.example by 1/4/2027:\n- the lease\n- the deposit",
        "We need\n>650 credit score\nand 3x the rent",
        "Prices\n------\n4B $1,450\n--\n5A $1,600\n________________________________\nboth from March",
        "Sent from the wrong account, sorry. It is $80",
        "The original message was wrong",
        "Plan | Rent\n| 1 bed | $1,450 |\n| 2 bed | $1,900 |",
        "1/4/2027 works, and please copy Lee <lee@maple.example>\nThen book it",
    ],
)
def test_words_that_only_look_like_history_are_kept(read, body):
    assert read(body) == body


@pytest.mark.parametrize(
    "html",
    [
        f'<div>{NEW}</div><div class="gmail_quote"><div class="gmail_attr">On Mon, Jan 4, 2027 at 3:05 PM '
        f'Clara &lt;<a href="mailto:c@maple.example">c@maple.example</a>&gt; wrote:<br></div>'
        f'<blockquote class="gmail_quote">{OLD}</blockquote></div>',
        f'<blockquote type="cite">{OLD}<blockquote>older</blockquote></blockquote><p>{NEW}</p>',
        f"<head><style>p {{margin: 0}}</style><title>Re</title></head><p class=MsoNormal>{NEW}<o:p></o:p></p>"
        f'<div style="border:none;border-top:solid 1pt"><p><b>From:</b> Clara<br><b>Sent:</b> Monday'
        f"<br><b>To:</b> Dana</p></div><p>{OLD}</p>",
        f'{NEW}<hr><div id="x_divRplyFwdMsg">Saatja Clara</div><div>{OLD}</div>',
        f'{NEW}<div class="yahoo_quoted"><div>{OLD}</div></div>',
        f"{NEW}<table><tr><th>From:</th><td>Clara</td></tr><tr><th>Subject:</th><td>Parking</td></table>{OLD}",
        f'<div style="display: none">preview</div><blockquote style="margin:0 0 0 40px;border:none">{NEW}',
        "<html><body>On the&nbsp;5th it\n goes <b>u</b>p to <s>$75</s></body></html>&#36;80<!-- note -->",
        f"<pre>{NEW}\n\n&gt; {OLD}</pre>",
    ],
)
def test_html_layouts(read, html):
    assert read(html, ".html") == NEW
