BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE alerts (
	id TEXT NOT NULL, 
	company_id TEXT, 
	at DATETIME NOT NULL, 
	text TEXT NOT NULL, 
	matter_id TEXT, 
	reported BOOLEAN NOT NULL, 
	CONSTRAINT pk_alerts PRIMARY KEY (id)
);
CREATE TABLE bookmarks (
	id TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_bookmarks PRIMARY KEY (id)
);
INSERT INTO "bookmarks" VALUES('import:16f2f117bd6131cf956212da:company','{"16f2f117bd6131cf956212da": {"name": "2f0d50", "sms_number": "75505b", "email": "336b5e", "default": "9be231"}, "hours": {"timezone": "8aaa0e", "week": "3cc1cf", "holidays": "3308a9"}, "settings": {"quiet_from": "762f07", "quiet_until": "762f07"}, "routing": {}, "cc7ea2220c639b1b0508606a": {"name": "391b54", "role": "6cc672", "email": "085e09", "mobile": "68c94c", "work_phone": "8f55a9", "position": "71d248"}, "5e6962a12bf0d603e4e29cab": {"name": "2dd1c9", "role": "6cc672", "email": "6e6ca0", "mobile": "945c0d", "position": "ea02a9"}, "ba015b861c3a57e479f63477": {"name": "419d48", "office_phone": "9101ef"}, "32cf9551fa3b43ce886c31fb": {"name": "0549f5", "mobile": "57cc32", "property_id": "12f531"}, "e2a208e0cd4f7b43ccef579a": {"name": "a8f700", "mobile": "eac397", "property_id": "12f531"}, "ca274f54354d8db0663c6de2": {"name": "5244aa", "mobile": "f14ad4", "email": "781008", "property_id": "12f531"}}');
CREATE TABLE companies (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	hours JSON NOT NULL, 
	settings JSON NOT NULL, 
	routing JSON NOT NULL, 
	default_member_id TEXT NOT NULL, 
	sms_number TEXT, 
	email TEXT, 
	CONSTRAINT pk_companies PRIMARY KEY (id), 
	CONSTRAINT uq_companies_email UNIQUE (email), 
	CONSTRAINT uq_companies_name UNIQUE (name), 
	CONSTRAINT uq_companies_sms_number UNIQUE (sms_number)
);
INSERT INTO "companies" VALUES('16f2f117bd6131cf956212da','Maple Homes','{"holidays": [], "timezone": "America/Chicago", "week": [{"weekday": 0, "opens": "00:00:00", "closes": "23:59:00"}, {"weekday": 1, "opens": "00:00:00", "closes": "23:59:00"}, {"weekday": 2, "opens": "00:00:00", "closes": "23:59:00"}, {"weekday": 3, "opens": "00:00:00", "closes": "23:59:00"}, {"weekday": 4, "opens": "00:00:00", "closes": "23:59:00"}, {"weekday": 5, "opens": "00:00:00", "closes": "23:59:00"}, {"weekday": 6, "opens": "00:00:00", "closes": "23:59:00"}]}','{"quiet_from": "00:00:00", "quiet_until": "00:00:00"}','{}','cc7ea2220c639b1b0508606a','+15125550100','clara@maple.example');
CREATE TABLE customers (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	property_id TEXT, 
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	mobile TEXT, 
	email TEXT, 
	bad_addresses JSON NOT NULL, 
	channel TEXT NOT NULL, 
	language TEXT NOT NULL, 
	introduced BOOLEAN NOT NULL, 
	last_message_at DATETIME, 
	unit TEXT, 
	rent BIGINT, 
	lease_ends DATE, 
	offer JSON NOT NULL, 
	offer_expires DATE, 
	offer_as_of DATETIME, 
	accepted_months INTEGER, 
	accepted_rent BIGINT, 
	accepted_at DATETIME, 
	appfolio_id TEXT, 
	guest_card_id TEXT, 
	CONSTRAINT pk_customers PRIMARY KEY (id), 
	CONSTRAINT fk_customers_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT fk_customers_property_id FOREIGN KEY(property_id) REFERENCES properties (id)
);
INSERT INTO "customers" VALUES('32cf9551fa3b43ce886c31fb','16f2f117bd6131cf956212da','ba015b861c3a57e479f63477','Priya Nair','prospect','+15125550143',NULL,'[]','sms','en',1,'2026-12-01 16:00:00.000000',NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "customers" VALUES('e2a208e0cd4f7b43ccef579a','16f2f117bd6131cf956212da','ba015b861c3a57e479f63477','Omar Haddad','prospect','+15125550142',NULL,'[]','sms','en',1,'2026-12-01 16:00:00.000000',NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "customers" VALUES('ca274f54354d8db0663c6de2','16f2f117bd6131cf956212da','ba015b861c3a57e479f63477','Theo Lang','applicant','+15125550144','theo@mail.example','[]','sms','en',1,'2026-12-01 16:00:00.000000',NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE inbox (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	address TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	text TEXT NOT NULL, 
	data JSON NOT NULL, 
	matter_id TEXT, 
	at DATETIME NOT NULL, 
	arrival BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	CONSTRAINT pk_inbox PRIMARY KEY (id), 
	CONSTRAINT fk_inbox_company_id FOREIGN KEY(company_id) REFERENCES companies (id)
);
INSERT INTO "inbox" VALUES('5bf901584b49cc2fd7d122ff','16f2f117bd6131cf956212da','customer:e2a208e0cd4f7b43ccef579a','message','sms','+15125550142','','How much is storage?','{"pictures": 0}',NULL,'2026-12-01 16:00:00.000000',1798375887033566412,'done',0);
INSERT INTO "inbox" VALUES('a6cf784ea820506d2378d65e','16f2f117bd6131cf956212da','staff:cc7ea2220c639b1b0508606a','message','email','rosa@staff.example','Re: Omar Haddad: How much is storage? [#55E650D0]','Storage is $40 a month.','{"message_id": "<5bcd29c64eec4c60a7d91e3147a70a70@staff.example>", "references": ["<1f2d3a00501ba207af5e1ea2@maple.example>"], "authenticated": true, "read": {"message": {"matter": {"id": "55e650d0f117802056b57dc4", "customer": "Omar", "customer_role": "prospect", "asked": "How much is storage?", "path": "ask", "said": "Hi Omar! I''m Clara, the AI assistant for Maple Court. I''ve asked our team and will get back to you as soon as I hear."}, "author": "Rosa Delgado", "channel": "email", "text": "Storage is $40 a month.", "turns": [{"speaker": "clara", "text": "Hi Rosa,\n\nOmar has a question that I can''t answer.\n\nWho: Omar Haddad, (512) 555-0142; prospect at Maple Court\nWants: \"How much is storage?\"\nSo far: I found nothing on it in the property''s knowledge or their record.\n\nReply with the answer, and I''ll pass it on.\n\nhttp://localhost:8000/matters/55e650d0f117802056b57dc4\n\nClara"}]}, "reading": {"outcome": "answer", "facts": [{"id": "a", "text": "Storage is $40 a month.", "scope": "policy", "leans": false, "temporary": false}], "still_open": "", "relaying": false, "sets_tour": false, "handled": null, "away": false, "passes_on": false, "bare_thanks": false, "why": ""}}}','55e650d0f117802056b57dc4','2026-12-01 16:00:00.000000',1798375888874660507,'done',0);
INSERT INTO "inbox" VALUES('0a8e865b414bce196415b307','16f2f117bd6131cf956212da','customer:ca274f54354d8db0663c6de2','message','sms','+15125550144','','Please ring me about my lease.','{"pictures": 0}',NULL,'2026-12-01 16:00:00.000000',1798375889692303385,'done',0);
INSERT INTO "inbox" VALUES('1eba82fcbda27ded04edcd70','16f2f117bd6131cf956212da','customer:32cf9551fa3b43ce886c31fb','message','sms','+15125550143','','How much is the garage?','{"pictures": 0}',NULL,'2026-12-01 16:00:00.000000',1798375890442485356,'done',0);
CREATE TABLE matter_events (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	matter_id TEXT NOT NULL, 
	event_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	kind TEXT NOT NULL, 
	data JSON NOT NULL, 
	effects JSON NOT NULL, 
	state TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	arrival BIGINT NOT NULL, 
	CONSTRAINT pk_matter_events PRIMARY KEY (id), 
	CONSTRAINT fk_matter_events_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT fk_matter_events_matter_id FOREIGN KEY(matter_id) REFERENCES matters (id), 
	CONSTRAINT uq_matter_events_matter_id_event_id UNIQUE (matter_id, event_id)
);
INSERT INTO "matter_events" VALUES('517c328fe9b34cc644610b8f','16f2f117bd6131cf956212da','55e650d0f117802056b57dc4','36ad96b484f04729c818a0b6',1,'2026-12-01 16:00:00.000000','Opened','{"at": "2026-12-01T16:00:00Z", "question": {"company_id": "16f2f117bd6131cf956212da", "property_id": "ba015b861c3a57e479f63477", "customer_id": "e2a208e0cd4f7b43ccef579a", "module": "leasing", "path": "ask", "task": "knowledge", "asked": "How much is storage?", "tried": "I found nothing on it in the property''s knowledge or their record.", "origin": "message", "personal": false, "accommodation": false, "about_tour_time": false}, "tour_id": null, "appointment": null, "joined_to": null, "joined_owner_id": null, "joined_overdue": false, "held": null}','[{"effect": "AskTeam", "member_id": "cc7ea2220c639b1b0508606a", "occasion": "first", "latest": ""}]','waiting_on_staff','cc7ea2220c639b1b0508606a',1798375888066298762);
INSERT INTO "matter_events" VALUES('f4442dbfe73952b7b47c24a2','16f2f117bd6131cf956212da','55e650d0f117802056b57dc4','266df2c03fe5ce2ee0b44379',2,'2026-12-01 16:00:00.000000','StaffAnswered','{"at": "2026-12-01T16:00:00Z", "author_id": "cc7ea2220c639b1b0508606a", "inbox_id": "a6cf784ea820506d2378d65e", "answer": {"draft_id": "a6cf784ea820506d2378d65e:answer", "gist": "Storage is $40 a month.", "lessons": [{"id": "c0d3fd71fde404fef77be210", "text": "Storage is $40 a month.", "question": "How much is storage?", "for_everyone": true, "replaces": [], "ends_on": null, "needs_end_date": false}], "author_id": "cc7ea2220c639b1b0508606a", "inbox_id": "a6cf784ea820506d2378d65e", "still_open": "", "relaying": false, "corrects": false}, "customer_reachable": true, "appointment": null}','[{"effect": "Learn", "answer": {"draft_id": "a6cf784ea820506d2378d65e:answer", "gist": "Storage is $40 a month.", "lessons": [{"id": "c0d3fd71fde404fef77be210", "text": "Storage is $40 a month.", "question": "How much is storage?", "for_everyone": true, "replaces": [], "ends_on": null, "needs_end_date": false}], "author_id": "cc7ea2220c639b1b0508606a", "inbox_id": "a6cf784ea820506d2378d65e", "still_open": "", "relaying": false, "corrects": false}}, {"effect": "SendAnswer", "answer": {"draft_id": "a6cf784ea820506d2378d65e:answer", "gist": "Storage is $40 a month.", "lessons": [{"id": "c0d3fd71fde404fef77be210", "text": "Storage is $40 a month.", "question": "How much is storage?", "for_everyone": true, "replaces": [], "ends_on": null, "needs_end_date": false}], "author_id": "cc7ea2220c639b1b0508606a", "inbox_id": "a6cf784ea820506d2378d65e", "still_open": "", "relaying": false, "corrects": false}}, {"effect": "TellStaff", "member_id": "cc7ea2220c639b1b0508606a", "notice": "queued", "words": "", "other_id": null, "answer": {"draft_id": "a6cf784ea820506d2378d65e:answer", "gist": "Storage is $40 a month.", "lessons": [{"id": "c0d3fd71fde404fef77be210", "text": "Storage is $40 a month.", "question": "How much is storage?", "for_everyone": true, "replaces": [], "ends_on": null, "needs_end_date": false}], "author_id": "cc7ea2220c639b1b0508606a", "inbox_id": "a6cf784ea820506d2378d65e", "still_open": "", "relaying": false, "corrects": false}, "reply_to": "a6cf784ea820506d2378d65e"}, {"effect": "ReleaseJoiners", "policy_ids": ["c0d3fd71fde404fef77be210"]}]','resolved','cc7ea2220c639b1b0508606a',1798375889321021192);
INSERT INTO "matter_events" VALUES('54707dfdc335979aed6fb163','16f2f117bd6131cf956212da','377ec67e231acc76afcb8210','900d90654c5d8a3d8a1bdac0',1,'2026-12-01 16:00:00.000000','Opened','{"at": "2026-12-01T16:00:00Z", "question": {"company_id": "16f2f117bd6131cf956212da", "property_id": "ba015b861c3a57e479f63477", "customer_id": "ca274f54354d8db0663c6de2", "module": "leasing", "path": "handoff", "task": "paperwork", "asked": "Please ring me about my lease.", "tried": "It needs a person, so I have not answered it.", "origin": "message", "personal": true, "accommodation": false, "about_tour_time": false}, "tour_id": null, "appointment": null, "joined_to": null, "joined_owner_id": null, "joined_overdue": false, "held": null}','[{"effect": "AssignGuestCard", "member_id": "cc7ea2220c639b1b0508606a"}, {"effect": "AskTeam", "member_id": "cc7ea2220c639b1b0508606a", "occasion": "first", "latest": ""}]','human_owned','cc7ea2220c639b1b0508606a',1798375890074318284);
INSERT INTO "matter_events" VALUES('55734ca2df6bc55d71be58c6','16f2f117bd6131cf956212da','b3cbb455be0c55848c4faaca','a1caa6312afc7284847f7d94',1,'2026-12-01 16:00:00.000000','Opened','{"at": "2026-12-01T16:00:00Z", "question": {"company_id": "16f2f117bd6131cf956212da", "property_id": "ba015b861c3a57e479f63477", "customer_id": "32cf9551fa3b43ce886c31fb", "module": "leasing", "path": "ask", "task": "knowledge", "asked": "How much is the garage?", "tried": "I found nothing on it in the property''s knowledge or their record.", "origin": "message", "personal": false, "accommodation": false, "about_tour_time": false}, "tour_id": null, "appointment": null, "joined_to": null, "joined_owner_id": null, "joined_overdue": false, "held": null}','[{"effect": "AskTeam", "member_id": "cc7ea2220c639b1b0508606a", "occasion": "first", "latest": ""}]','waiting_on_staff','cc7ea2220c639b1b0508606a',1798375890939641559);
CREATE TABLE matters (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	property_id TEXT, 
	customer_id TEXT NOT NULL, 
	token TEXT NOT NULL, 
	state TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	path TEXT NOT NULL, 
	asked TEXT NOT NULL, 
	joined_to TEXT, 
	opened_at DATETIME NOT NULL, 
	answered_at DATETIME, 
	closed_at DATETIME, 
	due_at DATETIME, 
	version INTEGER NOT NULL, 
	arrival BIGINT NOT NULL, 
	body JSON NOT NULL, 
	CONSTRAINT pk_matters PRIMARY KEY (id), 
	CONSTRAINT fk_matters_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT fk_matters_customer_id FOREIGN KEY(customer_id) REFERENCES customers (id)
);
INSERT INTO "matters" VALUES('55e650d0f117802056b57dc4','16f2f117bd6131cf956212da','ba015b861c3a57e479f63477','e2a208e0cd4f7b43ccef579a','55E650D0','resolved','cc7ea2220c639b1b0508606a','ask','How much is storage?',NULL,'2026-12-01 16:00:00.000000','2026-12-01 16:00:00.000000','2026-12-01 16:00:00.000000',NULL,2,1798375888058600476,'{"id": "55e650d0f117802056b57dc4", "question": {"company_id": "16f2f117bd6131cf956212da", "property_id": "ba015b861c3a57e479f63477", "customer_id": "e2a208e0cd4f7b43ccef579a", "module": "leasing", "path": "ask", "task": "knowledge", "asked": "How much is storage?", "tried": "I found nothing on it in the property''s knowledge or their record.", "origin": "message", "personal": false, "accommodation": false, "about_tour_time": false}, "state": "resolved", "owner_id": "cc7ea2220c639b1b0508606a", "opened_at": "2026-12-01T16:00:00Z", "active_at": "2026-12-01T16:00:00Z", "closed_at": "2026-12-01T16:00:00Z", "ending": "answered", "tour_id": null, "appointment": null, "joined_to": null, "deadline": null, "waiting_since": "2026-12-01T16:00:00Z", "asked_ids": ["cc7ea2220c639b1b0508606a"], "reminded": false, "asked_unclear": false, "honest_line_sent": false, "taken": false, "chases": 0, "pages": 0, "operator_alerted": false, "manager_told": false, "held": null, "answer": {"draft_id": "a6cf784ea820506d2378d65e:answer", "gist": "Storage is $40 a month.", "lessons": [{"id": "c0d3fd71fde404fef77be210", "text": "Storage is $40 a month.", "question": "How much is storage?", "for_everyone": true, "replaces": [], "ends_on": null, "needs_end_date": false}], "author_id": "cc7ea2220c639b1b0508606a", "inbox_id": "a6cf784ea820506d2378d65e", "still_open": "", "relaying": false, "corrects": false}, "answer_withdrawn": false, "draft_ids": ["a6cf784ea820506d2378d65e:answer"]}');
INSERT INTO "matters" VALUES('377ec67e231acc76afcb8210','16f2f117bd6131cf956212da','ba015b861c3a57e479f63477','ca274f54354d8db0663c6de2','377EC67E','human_owned','cc7ea2220c639b1b0508606a','handoff','Please ring me about my lease.',NULL,'2026-12-01 16:00:00.000000',NULL,NULL,'2026-12-15 16:00:00.000000',1,1798375890065646523,'{"id": "377ec67e231acc76afcb8210", "question": {"company_id": "16f2f117bd6131cf956212da", "property_id": "ba015b861c3a57e479f63477", "customer_id": "ca274f54354d8db0663c6de2", "module": "leasing", "path": "handoff", "task": "paperwork", "asked": "Please ring me about my lease.", "tried": "It needs a person, so I have not answered it.", "origin": "message", "personal": true, "accommodation": false, "about_tour_time": false}, "state": "human_owned", "owner_id": "cc7ea2220c639b1b0508606a", "opened_at": "2026-12-01T16:00:00Z", "active_at": "2026-12-01T16:00:00Z", "closed_at": null, "ending": null, "tour_id": null, "appointment": null, "joined_to": null, "deadline": null, "waiting_since": null, "asked_ids": ["cc7ea2220c639b1b0508606a"], "reminded": false, "asked_unclear": false, "honest_line_sent": false, "taken": false, "chases": 0, "pages": 0, "operator_alerted": false, "manager_told": false, "held": null, "answer": null, "answer_withdrawn": false, "draft_ids": []}');
INSERT INTO "matters" VALUES('b3cbb455be0c55848c4faaca','16f2f117bd6131cf956212da','ba015b861c3a57e479f63477','32cf9551fa3b43ce886c31fb','B3CBB455','waiting_on_staff','cc7ea2220c639b1b0508606a','ask','How much is the garage?',NULL,'2026-12-01 16:00:00.000000',NULL,NULL,'2026-12-01 20:00:00.000000',1,1798375890933929909,'{"id": "b3cbb455be0c55848c4faaca", "question": {"company_id": "16f2f117bd6131cf956212da", "property_id": "ba015b861c3a57e479f63477", "customer_id": "32cf9551fa3b43ce886c31fb", "module": "leasing", "path": "ask", "task": "knowledge", "asked": "How much is the garage?", "tried": "I found nothing on it in the property''s knowledge or their record.", "origin": "message", "personal": false, "accommodation": false, "about_tour_time": false}, "state": "waiting_on_staff", "owner_id": "cc7ea2220c639b1b0508606a", "opened_at": "2026-12-01T16:00:00Z", "active_at": "2026-12-01T16:00:00Z", "closed_at": null, "ending": null, "tour_id": null, "appointment": null, "joined_to": null, "deadline": "2026-12-01T20:00:00Z", "waiting_since": "2026-12-01T16:00:00Z", "asked_ids": ["cc7ea2220c639b1b0508606a"], "reminded": false, "asked_unclear": false, "honest_line_sent": false, "taken": false, "chases": 0, "pages": 0, "operator_alerted": false, "manager_told": false, "held": null, "answer": null, "answer_withdrawn": false, "draft_ids": []}');
CREATE TABLE members (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	admin BOOLEAN NOT NULL, 
	email TEXT, 
	aliases JSON NOT NULL, 
	mobile TEXT, 
	work_phone TEXT, 
	prefers TEXT NOT NULL, 
	days_off JSON NOT NULL, 
	away_from DATETIME, 
	away_until DATETIME, 
	bad_addresses JSON NOT NULL, 
	retired_numbers JSON NOT NULL, 
	removed BOOLEAN NOT NULL, 
	appfolio_id TEXT, 
	CONSTRAINT pk_members PRIMARY KEY (id), 
	CONSTRAINT fk_members_company_id FOREIGN KEY(company_id) REFERENCES companies (id)
);
INSERT INTO "members" VALUES('cc7ea2220c639b1b0508606a','16f2f117bd6131cf956212da','Rosa Delgado','leasing_agent',0,0,'rosa@staff.example','[]','+15125550101','+15125550111','email','[]',NULL,NULL,'[]','[]',0,NULL);
INSERT INTO "members" VALUES('5e6962a12bf0d603e4e29cab','16f2f117bd6131cf956212da','Ben Okafor','leasing_agent',1,0,'ben@staff.example','[]','+15125550102',NULL,'email','[]',NULL,NULL,'[]','[]',0,NULL);
CREATE TABLE model_use (
	day DATE NOT NULL, 
	calls INTEGER NOT NULL, 
	tokens BIGINT NOT NULL, 
	CONSTRAINT pk_model_use PRIMARY KEY (day)
);
CREATE TABLE opt_outs (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_opt_outs PRIMARY KEY (id), 
	CONSTRAINT fk_opt_outs_company_id FOREIGN KEY(company_id) REFERENCES companies (id)
);
CREATE TABLE outbox (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	audience TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	address TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	text TEXT NOT NULL, 
	facts JSON NOT NULL, 
	data JSON NOT NULL, 
	matter_id TEXT, 
	inbox_id TEXT, 
	urgent BOOLEAN NOT NULL, 
	seal TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	arrival BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	why TEXT NOT NULL, 
	not_before DATETIME NOT NULL, 
	attempts INTEGER NOT NULL, 
	tried_at DATETIME, 
	retry_at DATETIME, 
	sent_at DATETIME, 
	provider_id TEXT, 
	message_id TEXT, 
	CONSTRAINT pk_outbox PRIMARY KEY (id), 
	CONSTRAINT fk_outbox_company_id FOREIGN KEY(company_id) REFERENCES companies (id)
);
INSERT INTO "outbox" VALUES('1f2d3a00501ba207af5e1ea2','16f2f117bd6131cf956212da','933da5ea6a4bff6623486310:0','staff:cc7ea2220c639b1b0508606a','staff','ask','email','rosa@staff.example','Omar Haddad: How much is storage? [#55E650D0]','Hi Rosa,

Omar has a question that I can''t answer.

Who: Omar Haddad, (512) 555-0142; prospect at Maple Court
Wants: "How much is storage?"
So far: I found nothing on it in the property''s knowledge or their record.

Reply with the answer, and I''ll pass it on.

http://localhost:8000/matters/55e650d0f117802056b57dc4

Clara','[]','{}','55e650d0f117802056b57dc4',NULL,0,'','2026-12-01 16:00:00.000000',1798375888120719518,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:28.250506','2026-12-27 12:53:28.250513','2026-12-01 16:00:00.000000','local:1f2d3a00501ba207af5e1ea2','<1f2d3a00501ba207af5e1ea2@maple.example>');
INSERT INTO "outbox" VALUES('a5cc9e06597a63aace0b3182','16f2f117bd6131cf956212da','5bf901584b49cc2fd7d122ff:reply','customer:e2a208e0cd4f7b43ccef579a','customer','reply','sms','+15125550142','','Hi Omar! I''m Clara, the AI assistant for Maple Court. I''ve asked our team and will get back to you as soon as I hear.','[]','{"asked": "How much is storage?", "said": "Hi Omar! I''m Clara, the AI assistant for Maple Court. I''ve asked our team and will get back to you as soon as I hear.", "last_word": false}',NULL,NULL,0,'029040ac7e3197c6aad90197','2026-12-01 16:00:00.000000',1798375888315040455,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:28.762519','2026-12-27 12:53:28.762524','2026-12-01 16:00:00.000000','local:a5cc9e06597a63aace0b3182',NULL);
INSERT INTO "outbox" VALUES('b3e6fd904cc529e1b3ac6558','16f2f117bd6131cf956212da','a6cf784ea820506d2378d65e:answer','customer:e2a208e0cd4f7b43ccef579a','customer','answer','sms','+15125550142','','I heard back from our team. Storage is $40 a month.','[{"id": "c0d3fd71fde404fef77be210", "kind": "taught", "text": "Storage is $40 a month.", "question": ""}]','{"said": "I heard back from our team. Storage is $40 a month.", "last_word": false}','55e650d0f117802056b57dc4',NULL,0,'62b701bbe510eeae8db6f06e','2026-12-01 16:00:00.000000',1798375889208052010,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:29.494188','2026-12-27 12:53:29.494193','2026-12-01 16:00:00.000000','local:b3e6fd904cc529e1b3ac6558',NULL);
INSERT INTO "outbox" VALUES('add19be2f8a9c2c93131dcd5','16f2f117bd6131cf956212da','cccaa6d972d5ab9af1834762:2','staff:cc7ea2220c639b1b0508606a','staff','notice','email','rosa@staff.example','Re: Omar Haddad: How much is storage? [#55E650D0]','Hi Rosa,

Thanks. Queued for Omar: "I heard back from our team. Storage is $40 a month."
Saved for everyone at Maple Court: "Storage is $40 a month."

http://localhost:8000/matters/55e650d0f117802056b57dc4

Clara','[]','{}','55e650d0f117802056b57dc4','a6cf784ea820506d2378d65e',0,'','2026-12-01 16:00:00.000000',1798375889363465350,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:29.583531','2026-12-27 12:53:29.583539','2026-12-01 16:00:00.000000','local:add19be2f8a9c2c93131dcd5','<add19be2f8a9c2c93131dcd5@maple.example>');
INSERT INTO "outbox" VALUES('f4a1642ce2c4138aa4da0802','16f2f117bd6131cf956212da','6991214640ad752520fd74f4:1','staff:cc7ea2220c639b1b0508606a','staff','ask','email','rosa@staff.example','Theo Lang: Please ring me about my lease. [#377EC67E]','Hi Rosa,

Theo has something that needs a person, so I''m handing it to you.

Who: Theo Lang, (512) 555-0144, theo@mail.example; applicant at Maple Court
Wants: "Please ring me about my lease."
So far: It needs a person, so I have not answered it.

Please get back to Theo and tell me when it''s done, or reply with what I should say.

http://localhost:8000/matters/377ec67e231acc76afcb8210

Clara','[]','{}','377ec67e231acc76afcb8210',NULL,0,'','2026-12-01 16:00:00.000000',1798375890096852278,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:30.126801','2026-12-27 12:53:30.126809','2026-12-01 16:00:00.000000','local:f4a1642ce2c4138aa4da0802','<f4a1642ce2c4138aa4da0802@maple.example>');
INSERT INTO "outbox" VALUES('8eb0316863d0515a023232b7','16f2f117bd6131cf956212da','0a8e865b414bce196415b307:reply','customer:ca274f54354d8db0663c6de2','customer','reply','sms','+15125550144','','Hi Theo! I''m Clara, the AI assistant for Maple Court. I''ve passed this to our team, and someone will get back to you.','[]','{"asked": "Please ring me about my lease.", "said": "Hi Theo! I''m Clara, the AI assistant for Maple Court. I''ve passed this to our team, and someone will get back to you.", "last_word": false}',NULL,NULL,0,'9d4074052ed850c1192b3c26','2026-12-01 16:00:00.000000',1798375890260528713,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:30.341137','2026-12-27 12:53:30.341141','2026-12-01 16:00:00.000000','local:8eb0316863d0515a023232b7',NULL);
INSERT INTO "outbox" VALUES('ac29a04002b1d501cfb2119b','16f2f117bd6131cf956212da','79ce1792cca13ff8aa244719:0','staff:cc7ea2220c639b1b0508606a','staff','ask','email','rosa@staff.example','Priya Nair: How much is the garage? [#B3CBB455]','Hi Rosa,

Priya has a question that I can''t answer.

Who: Priya Nair, (512) 555-0143; prospect at Maple Court
Wants: "How much is the garage?"
So far: I found nothing on it in the property''s knowledge or their record.

Reply with the answer, and I''ll pass it on.

http://localhost:8000/matters/b3cbb455be0c55848c4faaca

Clara','[]','{}','b3cbb455be0c55848c4faaca',NULL,0,'','2026-12-01 16:00:00.000000',1798375890945259764,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:30.990897','2026-12-27 12:53:30.990903','2026-12-01 16:00:00.000000','local:ac29a04002b1d501cfb2119b','<ac29a04002b1d501cfb2119b@maple.example>');
INSERT INTO "outbox" VALUES('5d8c910a26abc0257d11ae63','16f2f117bd6131cf956212da','1eba82fcbda27ded04edcd70:reply','customer:32cf9551fa3b43ce886c31fb','customer','reply','sms','+15125550143','','Hi Priya! I''m Clara, the AI assistant for Maple Court. I''ve asked our team and will get back to you as soon as I hear.','[]','{"asked": "How much is the garage?", "said": "Hi Priya! I''m Clara, the AI assistant for Maple Court. I''ve asked our team and will get back to you as soon as I hear.", "last_word": false}',NULL,NULL,0,'5af1b2c7dfe37a1d2fe1bad1','2026-12-01 16:00:00.000000',1798375891031472665,'sent','','2026-12-01 16:00:00.000000',1,'2026-12-27 12:51:31.177059','2026-12-27 12:53:31.177064','2026-12-01 16:00:00.000000','local:5d8c910a26abc0257d11ae63',NULL);
CREATE TABLE pending (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	data JSON NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_pending PRIMARY KEY (id), 
	CONSTRAINT fk_pending_company_id FOREIGN KEY(company_id) REFERENCES companies (id)
);
CREATE TABLE policies (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	property_id TEXT, 
	customer_id TEXT, 
	text TEXT NOT NULL, 
	question TEXT NOT NULL, 
	status TEXT NOT NULL, 
	replaced_by TEXT, 
	ends_on DATE, 
	source TEXT NOT NULL, 
	taught_by TEXT, 
	taught_at DATETIME NOT NULL, 
	inbox_id TEXT, 
	matter_id TEXT, 
	uses INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	vector BLOB, 
	embedder TEXT, 
	arrival BIGINT NOT NULL, 
	CONSTRAINT pk_policies PRIMARY KEY (id), 
	CONSTRAINT fk_policies_company_id FOREIGN KEY(company_id) REFERENCES companies (id)
);
INSERT INTO "policies" VALUES('c0d3fd71fde404fef77be210','16f2f117bd6131cf956212da','ba015b861c3a57e479f63477',NULL,'Storage is $40 a month.','How much is storage?','active',NULL,NULL,'staff','cc7ea2220c639b1b0508606a','2026-12-01 16:00:00.000000','a6cf784ea820506d2378d65e','55e650d0f117802056b57dc4',1,1,X'771E5D3CD96D07BDA61D24BD0A9213BB28F2153D6263213D807221BBE48393BDBB8FE43D15ECDABD4AA9C13C150912BD7D396EBD884E153A6E150FBD9A0418BD6A4E203BDD6AADBBA171073D2C2DF1BC2B35F33C5DDDB8BCB9C6AA3CA5BFB7BCA953613D38508B3C70D6973D80DA51BD7B9AE73C9D722ABD2EAFB4BD27911BBDD1B249BD4E34163D015A12BDC87A2DBDFFD6033C1CF589BD130D4DBDBCF0A53DB146863C26DA003D163B97BCF267463DB0B3BEBDC58F76BDC5527FBD8B3FEFBD30D8D1BD220E223C7BCB29BBCD08043CA5CFD5BCE6B2A6BDCE37A5BBE6ED90BCEA3D0E3E20522C3BEDCD97BB99E371BB6F5C1D3D94D044BC6684123D28CF9A3D03EF15BDB6E88CBD32E853BD978AA2BB69B098BD8EAC65BDA994CBBC7701EA3D75364F3D3F78123D3F1F103D0C785FBCD58488BC8872813D2C1D0CBDC6AFEA3D690820BDE3E680BCDD317FBC8F4CF93C435E583D103BFD3CD30A0BBD675F76BDD88DDF3BFAEF843DD5CBCBBB2EE9FDBB96BE92BD40AA933B64F195BD94278E3C72C9803C5AE04DBDF2171FBCE0F3B7BC183829BD5DEEBA3D8803A4BCA0A5A3BC38A2143CB947AE3CE717D7BC48BD52BDADAFCC3A7FDFBFBD3AE5303DD76BD6BC05A9A5BD364B84BDBB3B673C70448EBCEA1620BDD7660E3CDCB943BD3D71D3BCB45D0CBDFD9EE9BD5041A5BC4F9C87BD070E01BCE6A1BA3DDF0579BDECD3B0BC6640173DE21B9E3BD339413D0B87D03C5AE6FABDD7C0083D476F0E3BE85C493CF5619CBD6E0BA13D11DBC7BC8161E0BDFA9D54BDC62F253A53993E3CF1B2CA3A09A87FBD68313CBC696DD3B9AA9D0E3D13F9AEBCBC057DBC8A56AEBC30B7CCBC77D8A23C76E6033CEA4230BC247715BDDB51A9BD5416E43CF25A3E3CF41D75BC5B4E3ABD66158EBC21DDCCBCC4B7A93C098C913D644D36BD56796D3D2D59A23CF282A8BC6BA5863CC4ED153D887E263A699DACBD7D558BBD33E1FCBB86E2A7BDC50B023DCDB7363B55473B3D0A7177BDF98F95BC2D79B33A5ABAB0BCD7B715BD08547B3D0C65E03C4EF1AA3BB11228BB48EF89BC130159BD4F249BBCD87B67BDBA910E3D515A21BDD249C53CCD0BED3CAD89ADBC091D283C42FA9A3D1C10D23C56DE12BDCE356A3D34DB28BC8ACC9ABCCBA2AEBDEAB10D3DAB249A3DDC240ABC630D07BD181A9FBDCC78A93D1788F4BCE9562EBC1CEB61BA0FAB363CD71EA4BC11B0FCBC87D5123DE2EEBBBD79E918BD127F69BD751215BD84FEAEBCB08731BD2BBB803D4998D33CEF3B003D78025F3CEE36B6BDE844BD3D2B9FB8B9766A163D39D324BDF1E4193DA9CCB0BD8E315D3D23106CBDDE5F1A3EFDA0FCBC1937BABC59E57A3D260945BDC54341BDDAFB7D3CAE4A00BD29DE743DF4F885BD129780BD6A69743CA4D3AD3C75A7E3BC81B71F3A3BC380BD792D383D48E17D3D8A6698BD5C1DC13D843C1EBCF9BE80BD947A013D5C2BA33D6A97CABD0F92D7BACD7C21BC8303EA39DDC6C5BCA6A0823B60BF813C267D1FBE20B6853CFB7D7CBBAFDC9EBCEB036FBD899D46BD5207C73C0887AB3D45A5A73CE58CC83CE091543D5C7F933C9AE2C93C3198EE3C64CCC43C060D363B6DBB1FBD3EB0813C2BA343BC87AA383D7E5B5BBD27EEEA3D0E4C87BBF91A2DBD797C4B3C7AECBEBD972E893DF21CB03D6815853D42A5D1BC79FE58BDB6560BBD757B5ABD3B21B5BDAB3DCABD85B4F83DBB4DFC3B65721B3C8A833DBD21C9AF3C0BE975BA9C7354BC46E001BDEB37943B1B65A03D506E343D65F460BDCE38B0BC80D4EF3CE813E33DAC6A56BDF2B37FBD864BBE3DEE3283BB162179BB25B0ECBCE783CABC4AC2933DFBCD2ABD033908BE33F7273DABEE893D3C46F23C8A60C33D5C881B3DBA263EBCECB4A6BC22FBC23D02D7BC3C71A3C33C28FB9ABC89E38CBB2FA733BCAFF2A33D403F83BD846C64BC6838DB3C592AE73C72FF5D3DFE240DBD3EF8EFBC6A0917BC77C70ABE42F2943C70E268BD8BB8393DB94B10BDD5EB953C0C13A53D27A58FBC3FF598BC7502EDBD8679283C2E92B93D54E46EBC53CDB13D2C1D0C3DE6D2213DE624AF3D26323D3D6586D33C1CB1A23A07B9983C8FE312BD916832BD0903363D5E025BBD5AA152BDBA2E863DE30B54BD3FC9D03C6F547ABD28DE463D9371273D5F8E7B3DD044C63C','embedded-f8b5594796ea',1798375889343111003);
CREATE TABLE properties (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	address TEXT NOT NULL, 
	office_phone TEXT, 
	timezone TEXT, 
	sms_number TEXT, 
	knowledge_version INTEGER NOT NULL, 
	appfolio_id TEXT, 
	CONSTRAINT pk_properties PRIMARY KEY (id), 
	CONSTRAINT fk_properties_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT uq_properties_sms_number UNIQUE (sms_number)
);
INSERT INTO "properties" VALUES('ba015b861c3a57e479f63477','16f2f117bd6131cf956212da','Maple Court','','+15125550199',NULL,NULL,1,NULL);
CREATE TABLE sign_ins (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	member_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_sign_ins PRIMARY KEY (id), 
	CONSTRAINT fk_sign_ins_company_id FOREIGN KEY(company_id) REFERENCES companies (id)
);
CREATE TABLE steps (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	inbox_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_steps PRIMARY KEY (id), 
	CONSTRAINT fk_steps_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT fk_steps_inbox_id FOREIGN KEY(inbox_id) REFERENCES inbox (id)
);
CREATE TABLE tour_blocks (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	property_id TEXT NOT NULL, 
	starts_at DATETIME NOT NULL, 
	ends_at DATETIME NOT NULL, 
	member_id TEXT NOT NULL, 
	CONSTRAINT pk_tour_blocks PRIMARY KEY (id), 
	CONSTRAINT fk_tour_blocks_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT fk_tour_blocks_property_id FOREIGN KEY(property_id) REFERENCES properties (id)
);
CREATE TABLE tours (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	property_id TEXT NOT NULL, 
	customer_id TEXT NOT NULL, 
	starts_at DATETIME NOT NULL, 
	ends_at DATETIME NOT NULL, 
	status TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	unit_id TEXT, 
	appfolio_id TEXT, 
	CONSTRAINT pk_tours PRIMARY KEY (id), 
	CONSTRAINT fk_tours_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT fk_tours_customer_id FOREIGN KEY(customer_id) REFERENCES customers (id), 
	CONSTRAINT fk_tours_property_id FOREIGN KEY(property_id) REFERENCES properties (id)
);
CREATE TABLE units (
	id TEXT NOT NULL, 
	company_id TEXT NOT NULL, 
	property_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	bedrooms INTEGER, 
	bathrooms DOUBLE, 
	rent BIGINT, 
	available_on DATE, 
	as_of DATETIME NOT NULL, 
	appfolio_id TEXT, 
	CONSTRAINT pk_units PRIMARY KEY (id), 
	CONSTRAINT fk_units_company_id FOREIGN KEY(company_id) REFERENCES companies (id), 
	CONSTRAINT fk_units_property_id FOREIGN KEY(property_id) REFERENCES properties (id)
);
CREATE INDEX ix_alerts_reported ON alerts (reported);
CREATE INDEX ix_inbox_company_id_at_kind_thread ON inbox (company_id, at, kind, thread);
CREATE INDEX ix_inbox_matter_id ON inbox (matter_id);
CREATE INDEX ix_inbox_state_thread ON inbox (state, thread);
CREATE INDEX ix_inbox_thread_arrival ON inbox (thread, arrival);
CREATE INDEX ix_members_company_id_position ON members (company_id, position);
CREATE INDEX ix_outbox_company_id_state_at ON outbox (company_id, state, at);
CREATE INDEX ix_outbox_key ON outbox ("key");
CREATE INDEX ix_outbox_matter_id ON outbox (matter_id);
CREATE INDEX ix_outbox_message_id ON outbox (message_id);
CREATE INDEX ix_outbox_provider_id ON outbox (provider_id);
CREATE INDEX ix_outbox_state_not_before ON outbox (state, not_before);
CREATE INDEX ix_outbox_thread_arrival ON outbox (thread, arrival);
CREATE INDEX ix_policies_company_id_taught_at ON policies (company_id, taught_at);
CREATE INDEX ix_policies_customer_id ON policies (customer_id);
CREATE INDEX ix_policies_matter_id ON policies (matter_id);
CREATE INDEX ix_policies_property_id_version ON policies (property_id, version);
CREATE INDEX ix_policies_replaced_by ON policies (replaced_by);
CREATE INDEX ix_policies_taught_by ON policies (taught_by);
CREATE INDEX ix_properties_company_id ON properties (company_id);
CREATE INDEX ix_sign_ins_member_id ON sign_ins (member_id);
CREATE INDEX ix_customers_company_id_appfolio_id ON customers (company_id, appfolio_id);
CREATE INDEX ix_customers_company_id_email ON customers (company_id, email);
CREATE INDEX ix_customers_search ON customers (company_id, last_message_at, id, name, email, unit, mobile);
CREATE INDEX ix_customers_company_id_mobile ON customers (company_id, mobile);
CREATE INDEX ix_steps_inbox_id ON steps (inbox_id);
CREATE INDEX ix_tour_blocks_property_id ON tour_blocks (property_id);
CREATE INDEX ix_units_property_id ON units (property_id);
CREATE INDEX ix_matters_company_id_closed_at ON matters (company_id, closed_at);
CREATE INDEX ix_matters_overview ON matters (company_id, opened_at, answered_at, customer_id);
CREATE INDEX ix_matters_company_id_state_opened_at ON matters (company_id, state, opened_at);
CREATE INDEX ix_matters_customer_id ON matters (customer_id);
CREATE INDEX ix_matters_due_at ON matters (due_at);
CREATE INDEX ix_matters_joined_to ON matters (joined_to);
CREATE INDEX ix_matters_owner_id_state ON matters (owner_id, state);
CREATE INDEX ix_matters_property_id_state ON matters (property_id, state);
CREATE INDEX ix_matters_token ON matters (token);
CREATE INDEX ix_tours_appfolio_id ON tours (appfolio_id);
CREATE INDEX ix_tours_company_id_starts_at ON tours (company_id, starts_at);
CREATE INDEX ix_tours_customer_id ON tours (customer_id);
CREATE INDEX ix_tours_property_id_starts_at ON tours (property_id, starts_at);
CREATE INDEX ix_matter_events_company_id_kind_at ON matter_events (company_id, kind, at);
COMMIT;
