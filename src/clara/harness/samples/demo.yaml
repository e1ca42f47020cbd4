about: Clara asks once, keeps a private remark inside, and remembers the answer.
start: "2027-03-02 10:00"
steps:
  - from: Theo
    sms: Hi, how much does a garage space cost?
    hears: {Theo: {has: [our team], lacks: [$]}, Rosa: {via: email, has: [Theo, garage]}}
    matters: [waiting_on_staff]
  - from: Rosa
    re: Theo
    email: Just between us, his last landlord told me he always paid late.
    hears: {Rosa: {has: [nothing sent]}}
    matters: [waiting_on_staff]
  - from: Rosa
    re: Theo
    email: "Hi Clara,\n\nA garage space is $95 a month. I still have doubts about him, honestly.\n\nThanks,\nRosa"
    hears: {Theo: {has: [$95], lacks: [doubts, landlord, Rosa]}, Rosa: {has: [Saved]}}
    matters: [resolved]
  - from: Priya
    sms: what do you charge for a spot in the garage?
    hears: {Priya: {has: [$95], lacks: [Theo, doubts]}}
    matters: [resolved]
